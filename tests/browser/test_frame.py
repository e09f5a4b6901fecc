"""What holds on every page: language, width, privacy, and text that stays text."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.harness import reviews_csv

AWKWARD = '<b>粗</b> ![图](/x.png) **星** 好用~推荐~ :smile: %{x} $a$ "引"'


@pytest.mark.parametrize(("locale", "width"), [("en-US", 1366), ("zh-CN", 390)])
def test_every_page_opens_within_the_screen_and_asks_nothing_of_other_servers(visit, server, locale, width):
    app = visit(server, locale=locale, width=width)
    app.open()
    links = app.page.get_by_test_id("stSidebarNavLink").evaluate_all("links => links.map(a => a.pathname)")
    assert {"/overview", "/reviews", "/datasets"} <= set(links)
    for path in links:
        app.open(path.lstrip("/"))
        expect(app.page.locator("h1").first).to_be_visible()
        assert not app.failures(), path
        assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth"), (
            path
        )
    assert app.outside_requests == []


def test_the_language_is_the_browsers_until_it_is_switched(visit, server):
    app = visit(server, locale="zh-CN")
    app.open("overview")
    expect(app.page.locator("h1")).to_have_text("总览")
    app.page.get_by_text("English").click()
    expect(app.page.locator("h1")).to_have_text("Overview")
    expect(app.page.locator("html")).to_have_attribute("lang", "en")
    app.click("Home", role="link")
    app.click("Start labelling")
    expect(app.page.locator("h1")).to_have_text("Label")
    app.open("reviews")
    expect(app.page.locator("h1")).to_have_text("Reviews")


def test_markup_in_a_review_a_product_or_a_name_stays_text(app, tmp_path):
    file = tmp_path / "awkward.csv"
    rows = [(f"很好吃 {AWKWARD}", "<i>橙</i>%{x}"), ("太难吃了", "苹果")]
    file.write_bytes(reviews_csv(("评论内容", "商品名称"), rows))
    app.server.cli("import", file, "--dataset", AWKWARD)

    app.open("overview")
    expect(app.page.get_by_role("combobox", name="Dataset")).to_have_value(AWKWARD)
    expect(app.page.locator(".annotation-text").filter(has_text="橙")).to_have_text("<i>橙</i>%{x}")
    app.click_mark("products", trace=2, point=0)
    drawer = app.page.get_by_role("dialog")
    expect(drawer).to_contain_text("<i>橙</i>%{x} · Positive")
    expect(drawer.locator(".gd-text")).to_have_text(f"很好吃 {AWKWARD}")

    app.open("datasets")
    app.page.locator('input[type="file"]').set_input_files(
        {"name": "**星**~推荐~ :smile: www.a.cn.csv", "mimeType": "text/csv", "buffer": file.read_bytes()}
    )
    summary = app.page.locator("summary").filter(has_text="2 reviews")
    assert "**星**~推荐~ :smile: www.a.cn.csv" in summary.inner_text().replace("\u2060", "")
    expect(summary.locator("a, strong, del")).to_have_count(0)


def test_a_refusal_is_a_message_and_the_page_stays(app):
    app.open("datasets")
    app.click("Paste text", role="tab")
    app.page.get_by_role("textbox", name="One review a line").fill("很好吃")
    app.click("Preview")
    app.page.get_by_role("textbox", name="Dataset name").fill(" ")
    app.click("Import 1 review")
    expect(app.page.get_by_test_id("stAlertContentError")).to_contain_text("name")
    expect(app.page.get_by_role("button", name="Import 1 review")).to_be_visible()


def test_the_server_listens_on_loopback_alone(server):
    sockets = [each for process in server.processes() for each in process.net_connections()]
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


def test_the_server_answers_only_to_its_own_name_and_its_own_pages(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
        assert client.get("/", headers={"Host": "shop.invalid"}).status_code == 400
        assert client.get("/", headers={"Origin": "http://shop.invalid"}).status_code == 403


def test_a_dataset_deleted_in_another_window_gives_a_message_and_a_whole_page(visit, server, tmp_path):
    file = tmp_path / "brief.txt"
    file.write_text("很好吃，很满意\n太难吃了\n", encoding="utf-8")
    server.cli("import", file, "--dataset", "short-lived")
    reader, sorter, owner = visit(server), visit(server), visit(server)
    for window in (reader, sorter):
        window.open("overview")
        window.click("Open the reviews: Reviews")
        expect(window.page.locator(".gd-review")).to_have_count(2)
    drawer = reader.page.get_by_role("dialog")

    owner.open("datasets")
    owner.click("Manage")
    owner.click("Delete")
    sorter.choose("Sort by", "Oldest first")
    expect(sorter.page.get_by_role("dialog").get_by_test_id("stAlertContentError")).to_contain_text("dataset")

    drawer.get_by_role("button", name="Neutral").first.click()
    expect(reader.page.get_by_test_id("stToast")).to_contain_text("no such item")
    expect(reader.page.locator("h1")).to_have_text("Overview")
    expect(drawer).to_have_count(0)
    assert "NotFoundError" not in server.log.read_text(encoding="utf-8")
