"""Two merchants, an official and an administrator on one server."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.harness import Server, reviews_csv
from tests.teams.clients import PASSWORD

REVIEW = "梅家的橙子很甜，非常满意"


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("office")) as server:
        people = {
            "root": "admin",
            "mei": "merchant",
            "lin": "merchant",
            "zhao": "official",
            "sun": "official",
        }
        for name, role in people.items():
            server.cli("users", "add", name, "--role", role, "--password-stdin", input=PASSWORD)
        yield server


@pytest.fixture
def enter(visit, office):
    def log_in(name, path="", password=PASSWORD):
        app = visit(office)
        app.page.goto(f"{office.url}/{path}")
        app.page.get_by_label("Name").fill(name)
        app.page.get_by_label("Password").fill(password)
        app.page.get_by_role("button", name="Log in").click()
        expect(app.page.get_by_role("button", name="Log out")).to_be_visible()
        app.settle()
        return app

    return log_in


def main(app):
    return app.page.get_by_test_id("stMain")


def test_a_merchants_reviews_and_download_reach_another_only_when_shared(enter):
    mei = enter("mei", "datasets")
    file = {"name": "梅家.csv", "mimeType": "text/csv", "buffer": reviews_csv(["评论内容"], [[REVIEW]])}
    mei.page.locator("input[type=file]").set_input_files(file)
    mei.click("Import 1 review")
    expect(main(mei)).to_contain_text("1 row")
    expect(mei.page.get_by_role("progressbar")).to_have_count(0)
    mei.open("reviews")
    expect(main(mei)).to_contain_text(REVIEW)
    mei.click("Export")
    with mei.page.expect_download() as download:
        mei.page.get_by_role("link", name="CSV").click()
    link = download.value.url
    assert REVIEW in download.value.path().read_text("utf-8")

    lin = enter("lin", "reviews?dataset=1")
    assert "梅家" not in main(lin).inner_text()
    assert "not yours" in lin.context.request.get(link).text()
    assert httpx.get(link, trust_env=False).status_code == 401

    mei.open("datasets")
    mei.click("Manage")
    mei.choose("Shared with", "lin")
    lin.open("reviews")
    expect(main(lin)).to_contain_text(REVIEW)


def test_an_officials_draft_reaches_another_only_when_shared(enter):
    zhao, sun = enter("zhao", "check"), enter("sun", "check")
    assert zhao.page.get_by_role("link", name="Overview").count() == 0
    zhao.page.get_by_role("textbox").first.fill("赵家村禁止焚烧秸秆。")
    zhao.page.keyboard.press("Tab")
    zhao.settle()
    zhao.click("Check the draft")
    sun.open("check")
    assert "赵家村" not in main(sun).inner_text()
    zhao.click("Basis and history", role="tab")
    zhao.choose("Shared with", "sun")
    sun.open("check")
    expect(main(sun)).to_contain_text("赵家村")


def test_a_link_to_a_page_of_another_role_says_why_it_does_not_open(enter):
    zhao = enter("zhao", "overview")
    expect(main(zhao)).to_contain_text("does not allow this")
    expect(zhao.page.get_by_role("dialog")).to_have_count(0)


def test_a_login_survives_a_reload_and_ends_in_every_tab_at_logout(enter):
    mei = enter("mei", "try_it")
    mei.page.reload()
    mei.settle()
    assert mei.page.url.endswith("/try_it") and "guandian_session" not in mei.page.evaluate("document.cookie")
    other_tab = mei.context.new_page()
    other_tab.goto(mei.server.url)
    other_tab.get_by_role("button", name="Log out").click()
    expect(other_tab.get_by_role("button", name="Log in")).to_be_visible()
    expect(mei.page.get_by_role("button", name="Log in")).to_be_visible()


def test_an_open_page_does_nothing_more_once_its_account_is_disabled(enter, office):
    office.cli("users", "add", "leaver", "--role", "merchant", "--password-stdin", input=PASSWORD)
    leaver = enter("leaver", "account")
    leaver.page.route("**/_stcore/host-config", lambda route: route.abort())  # the page cannot tell
    leaver.page.get_by_label("What it is for").fill("parting gift")
    office.cli("users", "disable", "leaver")
    leaver.page.get_by_role("button", name="Create token").click()
    expect(leaver.page.get_by_role("button", name="Log in")).to_be_visible()
    assert "parting gift" not in office.cli("users", "token", "list")


def test_an_administrator_adds_an_account_whose_token_works_until_revoked(enter, office):
    root = enter("root", "admin")
    root.page.get_by_label("Name", exact=True).fill("**新人**")
    root.page.get_by_label("Password", exact=True).fill("first password")
    root.click("Add")
    expect(root.page.locator(".gd-name").last).to_have_text("**新人**")
    root.click("Audit log", role="tab")
    expect(root.page.get_by_role("cell", name="**新人**: Merchant", exact=True)).to_be_visible()
    root.page.set_viewport_size({"width": 1366, "height": 768})
    root.page.get_by_role("link", name="Administration").click(trial=True)
    assert root.page.get_by_test_id("stSidebarContent").evaluate("menu => menu.scrollTop") == 0
    root.click("Backup", role="tab")
    with root.page.expect_download() as download:
        root.page.get_by_role("link", name="Download a backup").click()
    assert download.value.path().read_bytes().startswith(b"SQLite format 3")

    new = enter("**新人**", "account", "first password")
    new.page.get_by_label("What it is for").fill("scraper")
    new.click("Create token")
    headers = {"Authorization": f"Bearer {new.page.locator('code').inner_text()}"}
    assert httpx.get(f"{office.url}/api/me", headers=headers, trust_env=False).json()["name"] == "**新人**"
    new.click("Revoke")
    assert httpx.get(f"{office.url}/api/me", headers=headers, trust_env=False).status_code == 401

    new.page.get_by_label("Current password").fill("first password")
    new.page.get_by_label("New password", exact=True).fill("second password")
    new.page.get_by_label("New password again").fill("second password")
    new.page.get_by_role("button", name="Change password").click()
    expect(new.page.get_by_role("button", name="Log in")).to_be_visible()
    enter("**新人**", password="second password")


def test_the_api_reference_draws_with_nothing_from_outside(visit, office):
    app = visit(office)
    app.page.goto(f"{office.url}/api")
    expect(app.page.get_by_text("/score", exact=True)).to_be_visible()
