"""What users wrote is shown as they wrote it, on every page, and fetches nothing."""

from datetime import date, timedelta

from playwright.sync_api import expect

from dashboard.navigation import PAGES
from tests.browser.harness import reviews_csv

# No slash, so that it can name a file. Every tag and link in it, once parsed, leaves an element naming "zq".
AWKWARD = """<img src=zq>![a](zq)**b**=HYPERLINK("zq")%{x}'"""
# Charts cut longer names.
PRODUCT, RIVAL, SKU = '<a href="zq">%{x}', "**橙**$a$ :smile:", "=A1&[s](zq)<br>'%"
_PARSED = '[src*="zq"], [href*="zq"]'


def shop():
    rows = []
    for number in range(120):
        text = ("苹果发霉了，太差了，很失望", "很甜很好吃，非常满意")[number % 3 > 0]
        day = date(2025, 1, 1) + timedelta(number)
        product = (PRODUCT, RIVAL)[number % 2]
        rows.append((f"{text}{AWKWARD}{number}", 5 if number % 3 else 1, day, product, SKU))
    return reviews_csv(("评论内容", "评分", "评论时间", "商品名称", "规格"), rows)


def upload(app, content, suffix):
    file = {"name": AWKWARD + suffix, "mimeType": "text/plain", "buffer": content}
    app.page.locator('[data-testid="stFileUploader"]:visible input').first.set_input_files(file)


def fill(app, label, text):
    app.page.get_by_role("textbox", name=label).first.fill(text)
    app.page.keyboard.press("Tab")
    app.settle()


def shows(app, *texts, within='[data-testid="stMain"]'):
    """A box's value counts as shown. Escaped Markdown may hold word joiners, which have no width."""
    app.settle()
    shown = app.page.locator(within).first.evaluate(
        "part => part.textContent + [...part.querySelectorAll('input')].map(box => box.value)"
    )
    assert [text for text in texts if text not in shown.replace("\u2060", "")] == [], app.page.url
    assert app.page.locator(_PARSED).count() == 0, app.page.url
    assert not app.failures(), app.page.url


def as_merchant(app, go):
    go("datasets")
    upload(app, shop(), ".csv")
    expect(app.page.get_by_role("button", name="Import 120 reviews")).to_be_visible()
    shows(app, f"{AWKWARD}.csv · 120 reviews")
    app.page.get_by_role("button", name="Import 120 reviews").click()
    expect(app.page.get_by_text("Import finished")).to_be_visible()
    shows(app, f"{AWKWARD}.csv: 120 rows")
    go("overview", AWKWARD, PRODUCT, RIVAL, SKU)
    app.click_mark("skus", trace=0, point=0)
    shows(app, f"{SKU} · Negative", f"很失望{AWKWARD}", within='[role="dialog"]')
    app.page.keyboard.press("Escape")
    go("reviews", f"非常满意{AWKWARD}119", PRODUCT, RIVAL, SKU)
    fill(app, "Search", AWKWARD)
    shows(app, f"非常满意{AWKWARD}119")
    go("aspects", PRODUCT, RIVAL)
    go("fix_first", "很失望<img src=zq>")
    go("changes", AWKWARD)
    go("compare", PRODUCT, RIVAL)
    go("attention", f"很失望{AWKWARD}", SKU)


def as_official(app, go):
    go("library")
    upload(
        app,
        f"{AWKWARD}保护法\n（2020年1月1日公布）\n第一条　禁止在水源保护区内从事网箱养殖。".encode(),
        ".txt",
    )
    expect(app.page.get_by_test_id("stFileChipName")).to_be_visible()
    app.settle()
    app.click("Add to the library")
    shows(app, f"{AWKWARD}保护法", within='[data-testid="stAlertContentSuccess"]')
    app.page.locator('[class*="st-key-open-document-"] button').click()
    shows(app, f"{AWKWARD}保护法", within='[role="dialog"] h2')
    app.page.keyboard.press("Escape")

    go("check")
    fill(
        app,
        "Draft text",
        f"杭州市{AWKWARD}条例\n第一条　允许在水源保护区内从事网箱养殖。\n第二条　设立{AWKWARD}。",
    )
    app.click("Check the draft")
    shows(app, f"杭州市{AWKWARD}条例", f"《{AWKWARD}保护法》第一条", f"设立{AWKWARD}")

    go("stance")
    app.click("From a table", "tab")
    upload(app, reviews_csv(("sentence", "target"), [(f"禁止{AWKWARD}。", AWKWARD)]), ".stance.csv")
    app.page.get_by_role("button", name="Analyse the table").click()
    expect(app.page.locator(".gd-grid th").last).to_have_text(AWKWARD)
    shows(app, f"{AWKWARD}.stance", f"禁止{AWKWARD}。")


def as_annotator(app, go):
    go("label")
    fill(app, "Your name", AWKWARD)
    app.click("Start")
    expect(app.page.locator(".gd-deck-target b")).to_have_text(AWKWARD)
    app.page.keyboard.press("3")
    expect(app.page.get_by_text("1 saved in this sitting")).to_be_visible()
    go("team")
    shows(app, AWKWARD, within='[data-testid="stMain"] table')
    app.click("History", "tab")
    shows(app, f"禁止{AWKWARD}。")
    go("retrain")

    go("try_it")
    fill(app, "Text", f"禁止{AWKWARD}")
    fill(app, "Target", AWKWARD)
    app.click("Analyse")
    shows(app, f"禁止{AWKWARD}", within=".gd-tried")
    go("models")
    app.click("Evaluate", "tab")
    upload(app, reviews_csv(("text", "label"), [("很好吃", 1), ("太差了", 0)]), ".csv")
    expect(app.page.get_by_text(f"{AWKWARD}.csv: ")).to_be_visible()


def as_administrator(app, go):
    go("account")
    app.page.get_by_role("textbox").fill(AWKWARD)
    app.page.keyboard.press("Enter")
    shows(app, AWKWARD, within=".gd-name")
    go("admin")
    app.page.get_by_role("tab").nth(1).click()
    shows(app, AWKWARD)
    go("home")


def test_markup_formulas_and_quotes_stay_text_on_every_page(own_app):
    app, visited, fetched = own_app, set(), []
    app.page.on("request", lambda request: fetched.append(request.url.partition("?")[0]))

    def go(page, *texts):
        visited.add(page)
        app.page.get_by_test_id("stSidebarNavLink").nth(list(PAGES).index(page)).click()
        shows(app, *texts)

    app.open()
    for work in (as_merchant, as_official, as_annotator, as_administrator):
        work(app, go)
    assert visited == set(PAGES)
    assert [url for url in fetched if url.endswith("/zq")] == []
    assert app.outside_requests == []
