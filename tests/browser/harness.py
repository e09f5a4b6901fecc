"""A real server and a real browser page, as the tests and the benchmarks drive them."""

import csv
import io
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect

PATIENCE_MS = 90_000
IDLE_MS = 400
expect.set_options(timeout=PATIENCE_MS)

# Streamlit is idle between a click and the run that it starts, so idle must last a moment to count.
_SETTLED = """(moment) => {
    const app = document.querySelector('.stApp');
    const idle = app?.dataset.testScriptState === 'notRunning'
        && app.dataset.testConnectionState === 'CONNECTED'
        && document.querySelector('[data-testid="stMain"] [data-testid="stElementContainer"]')
        && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
    if (!idle) window.idleSince = null; else window.idleSince ??= performance.now();
    return idle && performance.now() - window.idleSince > moment;
}"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def reviews_csv(header, rows, encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue().encode(encoding)


def launch_chromium(playwright):
    """The system's Chromium or Chrome, else Playwright's own; None where there is neither."""
    found = [shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome")]
    for path in [*filter(None, found), playwright.chromium.executable_path]:
        if Path(path).exists():
            return playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
    return None


class Server:
    """`guandian serve` on a store of its own."""

    def __init__(self, home, **environment):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.log = self.home / "server.log"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        self.environment = inherited | {"GUANDIAN_HOME": str(self.home)} | environment

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = [sys.executable, "-m", "guandian", "serve", "--port", str(self.port), "--no-browser"]
        with self.log.open("ab") as log:
            self.process = psutil.Popen(command, env=self.environment, stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text(encoding='utf-8')}")

    def processes(self):
        return [self.process, *self.process.children(recursive=True)]

    def stop(self):
        """As abruptly as a power cut: nothing may depend on a tidy end."""
        with suppress(psutil.NoSuchProcess):
            for process in self.processes():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()

    def cli(self, *arguments, **options):
        """Runs a command on this server's store, and returns what it printed."""
        command = [sys.executable, "-m", "guandian", *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments):
        return [json.loads(line) for line in self.cli(*arguments, "--json").split("\n") if line]


class App:
    """One visitor's page. It notes every request that is not for the server."""

    def __init__(self, browser, server, locale="en-US", width=1366, height=900):
        self.server = server
        self.context = browser.new_context(locale=locale, viewport={"width": width, "height": height})
        self.context.set_default_timeout(PATIENCE_MS)
        self.outside_requests = []
        self.context.route(self._is_outside, self._refuse)
        self.page = self.context.new_page()
        self.page.on("console", self._note_blocked)

    def _is_outside(self, url):
        return urlsplit(url).scheme in ("http", "https") and not url.startswith(f"{self.server.url}/")

    def _refuse(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def _note_blocked(self, message):
        if "Content Security Policy" in message.text:
            self.outside_requests.append(message.text)

    def open(self, path=""):
        self.page.goto(f"{self.server.url}/{path}")
        self.settle()

    def settle(self):
        self.page.evaluate("window.idleSince = null")
        self.page.wait_for_function(_SETTLED, arg=IDLE_MS, polling=50)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.settle()

    def choose(self, label, option):
        """Picks an option of a select box."""
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def click_mark(self, key, trace, point):
        """Clicks a bar of the chart that was shown with this key."""
        bar = (
            self.page.locator(f'[class*="st-key-{key}-"] .barlayer .trace')
            .nth(trace)
            .locator(".point")
            .nth(point)
        )
        bar.scroll_into_view_if_needed()
        # Plotly lays a pane over its marks, and takes a click only where the pointer has hovered.
        bar.hover(force=True)
        expect(self.page.locator(".hovertext")).to_be_visible()
        bar.click(force=True)
        self.settle()

    def failures(self):
        return self.page.locator('[class*="st-key-failure-"], [data-testid="stException"]').count()

    def close(self):
        self.context.close()
