"""The merchant's main job, from a file to charts, corrections and exports."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from tests.browser.harness import reviews_csv

HEADER = ("评论内容", "评分", "评论时间", "商品名称", "商品规格")
ROWS = [
    ("橙子很甜，水分很足，非常满意", 5, "2026-01-05 10:00", "脐橙", "5斤"),
    ("很新鲜，物流也快，好评", 5, "2026-02-11 10:00", "脐橙", "10斤"),
    ("茶叶很香，非常好喝，会回购", 5, "2026-06-20 10:00", "绿茶", "罐装"),
    ("全是烂的，太差了，垃圾，电话13812345678", 1, "2026-11-02 10:00", "脐橙", "10斤"),
    ("此用户未填写评价内容", 5, "2026-11-03 10:00", "绿茶", "罐装"),
]


def upload(app, *files):
    payloads = [{"name": name, "mimeType": "text/csv", "buffer": data} for name, data in files]
    app.page.locator('input[type="file"]').set_input_files(payloads)
    app.settle()


def figure(app, name):
    return app.page.locator(".gd-stat").filter(has=app.page.locator("dt", has_text=name)).locator("dd")


def card(app, words):
    return app.page.locator('[class*="st-key-gd-card-"]').filter(has_text=words)


def click_in_the_bin(app, dataset, button):
    app.open("datasets")
    app.page.get_by_text("Deleted datasets").click()
    card(app, dataset).get_by_role("button", name=button).click()
    app.settle()


def download(app, name):
    with app.page.expect_download() as started:
        app.page.get_by_role("link", name=name).first.click()
    return started.value.path().read_bytes()


@pytest.fixture(scope="module")
def shop(server, tmp_path_factory):
    """A dataset on the shared server, which no test changes for good."""
    file = tmp_path_factory.mktemp("shop") / "shop.csv"
    more = [
        (f"第{n}次买了，很好吃，很满意", 5, f"2026-03-{n:02} 08:00", "苹果", "12枚") for n in range(1, 21)
    ]
    file.write_bytes(reviews_csv(HEADER, ROWS + more))
    server.cli("import", file, "--dataset", "orchard")
    return "orchard"


def test_a_correction_changes_the_charts_and_outlives_the_server(own_app):
    app = own_app
    app.open("datasets")
    upload(app, ("十一月.csv", reviews_csv(HEADER, ROWS, "gbk")))
    app.click("Import 5 reviews")
    app.click("See the charts")
    expect(figure(app, "Negative")).to_have_text("25.0%")
    expect(app.page.locator(".js-plotly-plot")).to_have_count(4)

    app.click("Reviews", role="link")
    expect(card(app, "全是烂的").locator("mark.gd-negative").first).to_be_visible()
    card(app, "茶叶很香").get_by_role("button", name="Negative").click()
    expect(card(app, "茶叶很香")).to_contain_text("Corrected; the model said Positive")

    app.server.restart()
    app.open("reviews")
    expect(card(app, "茶叶很香")).to_contain_text("Corrected")
    app.click("Overview", role="link")
    expect(figure(app, "Negative")).to_have_text("50.0%")


def test_the_sample_shop_is_one_click_from_the_first_screen(app):
    app.open()
    app.click("Try the sample shop")
    expect(figure(app, "Reviews")).to_have_text("930")
    expect(app.page.locator(".js-plotly-plot")).to_have_count(5)
    expect(app.page.get_by_role("combobox", name="Dataset")).to_have_value("虚构示例 Invented sample")


def test_a_bar_opens_its_reviews_and_a_correction_there_can_be_undone(app, shop):
    app.open("overview")
    app.choose("Dataset", shop)
    app.click_mark("stars", trace=0, point=-1)
    drawer = app.page.get_by_role("dialog")
    expect(drawer).to_contain_text("1★ · Negative")
    expect(drawer.locator(".gd-review")).to_have_count(1)

    card(app, "全是烂的").get_by_role("button", name="Neutral").click()
    expect(drawer).to_contain_text("0 reviews")
    app.click("Undo")
    expect(drawer).to_contain_text("1 review")


def test_filters_follow_from_page_to_page_and_into_the_export(app, shop):
    app.open("overview")
    app.choose("Dataset", shop)
    app.page.get_by_role("textbox", name="Search").fill("烂")
    app.page.keyboard.press("Enter")
    expect(figure(app, "Reviews")).to_have_text("1")
    app.click("Reviews", role="link")
    expect(app.page.locator(".gd-review")).to_have_count(1)

    app.click("Export")
    (row,) = [json.loads(line) for line in download(app, "JSON Lines").splitlines()]
    assert row["label"] == "negative" and "13812345678" not in row["text"]
    assert len(list(csv.reader(io.StringIO(download(app, "CSV").decode("utf-8-sig"))))) == 2
    app.page.keyboard.press("Escape")
    app.click("Clear filters")
    expect(app.page.locator(".gd-count")).to_have_text("25 reviews")


def test_reviews_are_sorted_and_paged(app, shop):
    app.open("reviews")
    app.choose("Dataset", shop)
    app.choose("Sort by", "Oldest first")
    expect(app.page.locator(".gd-review").first).to_contain_text("橙子很甜")
    app.click("Page 3")
    expect(app.page.locator(".gd-review")).to_have_count(5)
    expect(app.page.locator(".gd-review").last).to_contain_text("此用户未填写评价内容")


def test_the_preview_follows_a_change_of_column_and_a_bad_file_only_gets_a_message(app):
    app.open("datasets")
    rows = [("这箱橙子很甜很好吃", "谢谢惠顾，欢迎再来"), ("太酸了，不好吃", "")]
    upload(app, ("replies.csv", reviews_csv(("评论内容", "留言"), rows)))
    app.choose("Review text", "留言")
    upload(app, ("empty.csv", b"\n"))
    expect(app.page.get_by_role("alert").filter(has_text="empty.csv")).to_have_count(1)
    app.click("Import 1 review")
    expect(app.page.get_by_text("Import finished")).to_be_visible()
    assert [row["text"] for row in app.server.json("export", "--dataset", "replies")] == [
        "谢谢惠顾，欢迎再来"
    ]
    assert "no text" in download(app, "Rejected rows").decode("utf-8-sig")


def test_a_text_column_that_is_not_recognised_can_be_chosen(app):
    app.open("datasets")
    rows = [("1", "ok", "2025-02-05"), ("2", "bad", "2025-02-06"), ("3", "good", "某日")]
    upload(app, ("terse.csv", reviews_csv(("编号", "甲", "评论时间"), rows)))
    expect(app.page.get_by_text("terse.csv: the column with the reviews was not recognised")).to_be_visible()
    app.choose("Review text", "甲")
    expect(app.page.get_by_text("could not be read as a date in 1 of its rows")).to_be_visible()
    app.click("Import 3 reviews")
    expect(app.page.get_by_text("Import finished")).to_be_visible()
    exported = app.server.json("export", "--dataset", "terse")
    assert [row["text"] for row in exported] == ["ok", "bad", "good"]


def test_a_second_file_of_the_same_name_gets_a_dataset_of_its_own_and_its_outcome_is_in_view(visit, server):
    app = visit(server, height=600)
    app.open("datasets")
    for rows, name in ((ROWS[:2], "comments"), (ROWS[2:], "comments (2)")):
        upload(app, ("comments.csv", reviews_csv(HEADER, rows)))
        expect(app.page.get_by_role("textbox", name="Dataset name")).to_have_value(name)
        app.click(f"Import {len(rows)} reviews")
        expect(app.page.get_by_text(f"comments.csv: {len(rows)} rows").first).to_be_in_viewport()
        assert len(server.json("export", "--dataset", name)) == len(rows)


def test_pasted_reviews_can_be_renamed_deleted_restored_and_purged(app):
    app.open("datasets")
    app.click("Paste text", role="tab")
    app.page.get_by_role("textbox", name="One review a line").fill("很好吃\n很好吃\n太难吃了")
    app.click("Preview")
    app.click("Import 3 reviews")
    expect(app.page.get_by_text("Import finished")).to_be_visible()

    card(app, "Pasted reviews").get_by_role("button", name="Manage").click()
    app.page.get_by_role("textbox", name="Dataset name").fill("Tasting")
    app.click("Rename")
    app.click("Delete")
    click_in_the_bin(app, "Tasting", "Restore")
    expect(card(app, "Tasting")).to_contain_text("3 rows")

    card(app, "Tasting").get_by_role("button", name="Manage").click()
    app.click("Delete")
    click_in_the_bin(app, "Tasting", "Purge")
    app.click("Purge for good")
    expect(app.page.get_by_text("Tasting")).to_have_count(0)
