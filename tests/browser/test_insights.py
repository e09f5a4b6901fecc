"""From each of the merchant's charts to the reviews behind it."""

import re

import pytest
from playwright.sync_api import expect

from guandian.services.samples import REVIEWS
from tests.browser.harness import reviews_csv


def dataset(server, name, file):
    server.cli("import", file, "--dataset", name)
    return name


@pytest.fixture(scope="module")
def shop(server):
    return dataset(server, "insights shop", REVIEWS)


def open_page(app, page, name):
    app.open(page)
    app.choose("Dataset", name)


def drawer(app):
    return app.page.get_by_role("dialog")


def listed(app):
    return int(re.sub(r"\D", "", drawer(app).locator(".gd-count").inner_text()))


def close(app):
    app.page.keyboard.press("Escape")
    expect(drawer(app)).to_have_count(0)
    app.settle()


def click_point(app, key, selector=".scatterlayer .point"):
    """Clicks a chart's first such mark, and returns what its tooltip said."""
    mark = app.page.locator(f'[class*="st-key-{key}-"] {selector}').first
    mark.scroll_into_view_if_needed()
    mark.hover(force=True)
    tooltip = app.page.locator(".hovertext").text_content()
    mark.click(force=True)
    app.settle()
    return tooltip


def test_each_mark_of_the_aspects_opens_the_reviews_that_it_counts(app, shop):
    open_page(app, "aspects", shop)
    bar = ".barlayer .point"
    for key, selector in (("aspects", bar), ("heat", bar), ("aspect-trend", ".scatterlayer .point")):
        tooltip = click_point(app, key, selector)
        assert f"){listed(app):,} of " in tooltip
        expect(drawer(app).locator("mark").first).to_be_visible()
        close(app)

    word = app.page.locator('[class*="st-key-cloud-negative-"] .textpoint').first.text_content()
    click_point(app, "cloud-negative")
    expect(drawer(app).locator(".gd-review").first).to_contain_text(word)


def test_a_topic_of_ones_own_joins_the_charts_until_it_is_deleted(app, shop):
    open_page(app, "aspects", shop)
    app.click("Your own topics")
    app.page.get_by_role("textbox", name="Topic name").fill("<i>kids</i>")
    app.page.get_by_role("textbox", name="Keywords").fill("孩子 宝宝")
    app.click("Add the topic")
    ticks = app.page.locator('[class*="st-key-aspects-"] .ytick', has_text="#<i>kids</i>")
    expect(ticks).to_have_count(1)
    app.click("Delete")
    expect(ticks).to_have_count(0)


def test_correcting_an_opinion_under_an_issue_changes_its_count(app, shop):
    open_page(app, "fix_first", shop)
    read = app.page.locator(".st-key-gd-card-issue-mould").get_by_role("button", name="Read")
    expect(app.page.locator(".st-key-gd-card-issue-mould .gd-quote")).to_have_count(3)
    read.click()
    app.settle()
    before = listed(app)
    expect(read).to_have_text(f"Read {before} reviews")

    app.click("Opinions")
    while drawer(app).get_by_role("button", name="Remove").count():
        app.click("Remove")
    app.click("Add an opinion")
    words = drawer(app).get_by_role("textbox", name="Words")
    words.fill("not in the review")
    app.click("Save opinions")
    expect(drawer(app).get_by_text("is not in this review")).to_be_visible()
    app.click("Remove")
    app.click("Save with no opinions")
    close(app)
    expect(read).to_have_text(f"Read {before - 1} reviews")


def test_an_alert_a_comparison_and_a_hazard_lead_to_their_reviews(app, shop):
    open_page(app, "changes", shop)
    expect(app.page.locator(".gd-takeaway")).to_contain_text("Mould, since 2026-11-01")
    app.click("Read ")
    expect(drawer(app).locator(".gd-review").first).to_contain_text("脐橙")
    close(app)

    app.click("Compare", role="link")
    tooltip = click_point(app, "compare-negative", ".barlayer .point")
    assert f"){listed(app):,} of " in tooltip
    close(app)

    app.click("Needs attention", role="link")
    expect(app.page.locator(".gd-review").first).to_be_visible()
    expect(app.page.get_by_role("radio", name="Attention")).to_have_count(0)  # it would change no mark
    app.click("Open the reviews: Food safety")
    expect(app.page.locator(".gd-takeaway")).to_contain_text(f"{listed(app)} reviews use food-safety words")


def test_a_scrape_is_named_then_weighted_and_its_copies_are_left_out(app, tmp_path):
    copied = "这款茶叶真的非常不错，汤色清亮，入口回甘，包装精美，值得推荐"
    rows = [(f"很好喝，非常满意{n}", 5) for n in range(47)] + [(copied + "！" * n, 5) for n in range(3)]
    rows += [(f"垃圾，全都发霉了，差评{n}", 1) for n in range(50)]
    (tmp_path / "tabs.csv").write_bytes(reviews_csv(["评论内容", "评分"], rows))
    open_page(app, "overview", dataset(app.server, "insights scrape", tmp_path / "tabs.csv"))
    figures = app.page.locator(".gd-stat dd")
    expect(app.page.locator(".gd-basis")).to_contain_text("tab-by-tab scrape")
    expect(figures.nth(3)).to_have_text("50.0%")

    app.click("JD's totals")
    app.page.get_by_role("spinbutton", name="好评").fill("9840")
    app.page.get_by_role("spinbutton", name="差评").fill("160")
    app.click("Save")
    app.page.keyboard.press("Escape")
    expect(figures.nth(3)).to_have_text("1.6%")

    app.click("Needs attention", role="link")
    app.click("Near-identical", role="radio")
    app.click("Leave these out of every chart")
    app.click("Overview", role="link")
    expect(figures.first).to_have_text("97")

    with app.page.expect_download() as download:
        app.page.get_by_role("link", name="Report").click()
    download.value.save_as(tmp_path / "report.html")
    app.click("What changed", role="link")
    expect(app.page.get_by_text("These reviews have no dates")).to_be_visible()
    app.page.goto((tmp_path / "report.html").as_uri())
    expect(app.page.locator(".answer")).to_contain_text("Mould")
    expect(app.page.locator(".note").first).to_contain_text("Without near-identical reviews")
