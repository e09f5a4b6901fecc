"""The real server, started by the Procfile's lines, as a browser and a scraper reach it."""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from guandian.passwords import digest
from guandian.services import accounts
from guandian.settings import Settings
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace
from tests.browser.harness import free_port
from tests.conftest import POSTGRES, postgres_database
from tests.teams.clients import PASSWORD, bearer, log_in

ROOT = Path(__file__).parents[2]
PROCFILE = dict(line.split(": ", 1) for line in (ROOT / "Procfile").read_text("utf-8").splitlines())
COMMANDS = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

pytestmark = pytest.mark.skipif(os.name == "nt", reason="a Procfile's lines are for a POSIX shell")


@contextmanager
def running(name, environment):
    with subprocess.Popen(["sh", "-c", f"exec {PROCFILE[name]}"], env=environment) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(answer):
    for _ in range(1200):
        with suppress(httpx.ConnectError):
            if found := answer():
                return found
        time.sleep(0.1)
    raise AssertionError("no answer")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """`web` alone. With PostgreSQL at hand it runs as on Heroku."""
    with ExitStack() as stack:
        url = stack.enter_context(postgres_database()) if POSTGRES else None
        settings = Settings(home=tmp_path_factory.mktemp("site"), database_url=url)
        workspace = stack.enter_context(Workspace.open(settings))
        for name, role in (("root", "admin"), ("mei", "merchant"), ("lin", "merchant")):
            accounts.add_account(workspace, LOCAL_USER, name, role, PASSWORD)
        port = free_port()
        environment = os.environ | COMMANDS | settings.environment()
        environment |= {"PORT": str(port), "GUANDIAN_ALLOWED_HOSTS": "Shop.test, other.test"}
        if url:
            environment |= {"DYNO": "web.1", "DATABASE_URL": url.replace("postgresql://", "postgres://")}
        stack.enter_context(running("web", environment))
        eventually(lambda: httpx.get(f"http://127.0.0.1:{port}/api/health", trust_env=False).is_success)
        yield workspace, environment


@pytest.fixture
def client(site):
    with httpx.Client(base_url=f"http://127.0.0.1:{site[1]['PORT']}", trust_env=False, timeout=120) as client:
        yield client


def websocket_opens(client, **headers):
    cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
    address = str(client.base_url.copy_with(scheme="ws", path="/_stcore/stream"))
    with (
        suppress(InvalidStatus),
        connect(address, additional_headers={"Cookie": cookies} | headers, proxy=None),
    ):
        return True
    return False


def run_the_docs_scraper(client):
    script = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.S)[1]
    command = [sys.executable, "-c", script.replace(":8501", f":{client.base_url.port}")]
    given = {"TOKEN": client.headers["authorization"].split()[1], "NO_PROXY": "127.0.0.1"}
    return subprocess.check_output(command, env=os.environ | given, text=True, timeout=120)


def test_the_worker_line_does_the_job_that_the_web_line_takes(site, client):
    workspace, environment = site
    client.headers.update(bearer(workspace, LOCAL_USER))
    job = client.post("/api/import?dataset=first", json={"reviews": [{"text": "很甜，非常满意"}]}).json()
    assert job["state"] == "queued"
    with running("worker", environment):
        eventually(lambda: client.get(f"/api/jobs/{job['id']}").json()["state"] == "done")
        assert "done" in run_the_docs_scraper(client)
    (item,) = client.get(f"/api/items?dataset_id={job['dataset_id']}").json()["items"]
    assert item["label"] == "positive"


@pytest.mark.parametrize(
    ("line", "more", "remedy"),
    [
        (PROCFILE["web"], {}, "guandian users add NAME --role admin"),
        ("guandian serve --port $PORT", {"GUANDIAN_ALLOWED_HOSTS": "shop.test"}, "guandian users add"),
        ("guandian serve --port $PORT", {"GUANDIAN_ALLOWED_HOSTS": "https://a.test/"}, "reviews.example.com"),
        (PROCFILE["web"], {"DYNO": "web.1"}, "heroku addons:create heroku-postgresql"),
        (PROCFILE["worker"], {"DYNO": "worker.1"}, "heroku addons:create heroku-postgresql"),
    ],
)
def test_an_unsafe_start_is_refused_with_its_remedy(line, more, remedy):
    environment = os.environ | COMMANDS | {"PORT": str(free_port()), "LANG": "C.UTF-8"} | more
    done = subprocess.run(
        ["sh", "-c", f"exec {line}"], env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 1 and remedy in done.stderr and "Traceback" not in done.stderr


def test_nothing_of_the_dashboard_is_reached_without_a_login(client):
    assert client.get("/reviews?dataset=1").headers["location"] == "/login?next=%2Freviews%3Fdataset%3D1"
    closed = [client.get(path) for path in ("/media/a.csv", "/_stcore/metrics", "/_stcore/host-config")]
    assert {each.status_code for each in (*closed, client.put("/_stcore/upload_file/a/b"))} == {401}
    assert not websocket_opens(client)


def test_a_login_is_an_httponly_cookie_that_ends_at_logout(client):
    response = log_in(client, "mei", address="/login?next=%2Freviews%3Fdataset%3D1")
    assert response.headers["location"] == "/reviews?dataset=1"
    assert {"HttpOnly", "SameSite=lax", "Max-Age=43200"} <= set(response.headers["set-cookie"].split("; "))
    assert client.get("/").status_code == 200 and websocket_opens(client)
    assert client.get("/api/me").status_code == 401  # a cookie is no token

    secret = client.cookies["guandian_session"]
    assert client.post("/logout", data={"check": "guessed"}).status_code == 403
    assert client.get("/").status_code == 200
    client.post("/logout", data={"check": digest(secret)})
    client.cookies.set("guandian_session", secret)
    assert client.get("/").status_code == 303 and not websocket_opens(client)


def test_behind_tls_the_cookie_is_secure(client):
    check = "x" * 43
    headers = {"Host": "shop.test", "Origin": "https://shop.test", "Cookie": f"guandian_form={check}"}
    response = client.post(
        "/login", data={"check": check, "name": "mei", "password": PASSWORD}, headers=headers
    )
    assert "Secure" in response.headers["set-cookie"].split("; ") and response.status_code == 303


@pytest.mark.parametrize(
    "elsewhere", ["//shop.invalid", "https://shop.invalid", "/\\shop.invalid", "/\t/a.invalid"]
)
def test_the_login_leads_only_to_our_own_pages(client, elsewhere):
    assert log_in(client, "mei", params={"next": elsewhere}).headers["location"] == "/"


def test_a_form_from_another_site_logs_nobody_in(client):
    assert client.post("/login", data={"check": "", "name": "mei", "password": PASSWORD}).status_code == 403
    assert log_in(client, "mei", headers={"Origin": "http://shop.invalid"}).status_code == 403
    assert "guandian_session" not in client.cookies


def test_wrong_passwords_are_limited_and_a_name_stays_text(client):
    assert [log_in(client, "lin", "wrong").status_code for _ in range(6)] == [401] * 5 + [429]
    assert "<b>" not in log_in(client, '"><b>', "wrong").text
    assert log_in(client, "mei", "x" * 20_000).status_code == 413


def test_only_its_own_names_and_pages_are_answered(client):
    log_in(client, "mei")
    assert client.get("/api/health", headers={"Host": "shop.test:8443"}).status_code == 200
    for host in ("shop.invalid", "shop.test.invalid", "shop.invalid@shop.test", "["):
        assert client.get("/", headers={"Host": host}).status_code == 400
    refused = client.get("/api/health", headers={"Host": "shop.invalid"}).json()
    assert "GUANDIAN_ALLOWED_HOSTS" in refused["error"]["message"]
    assert websocket_opens(client, Origin=str(client.base_url).rstrip("/"))
    assert not websocket_opens(client, Origin="http://shop.invalid")


def test_a_line_break_in_a_path_does_not_lead_out_of_the_api(client):
    assert client.get("/api/jobs/a%0Ab").json()["error"]["code"] == "not_found"
