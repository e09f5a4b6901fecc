"""Every page, filter and drawer in Chromium, and the API's listings. Each step goes on from the last."""

from benchmarks.timing.desk import Desk
from benchmarks.timing.steps import Action, Step
from dashboard.navigation import PAGES

# A word for each page, since the server keeps what a search has found.
_SEARCHES = {
    "aspects": "包装",
    "fix_first": "味道",
    "changes": "质量",
    "compare": "效果",
    "attention": "京东",
    "reviews": "物流",
    "overview": "客服",
}


def opened(page: str) -> Action:
    return lambda desk: desk.app.open(f"{page}?dataset={desk.shop}")


def _visiting(page: str) -> Action:
    def visit(desk: Desk) -> None:
        path = "" if page == "home" else page
        desk.app.page.locator(f'a[data-testid="stSidebarNavLink"][href$="/{path}"]').click()
        desk.app.settle()

    return visit


def _searching(page: str) -> Step:
    def search(desk: Desk) -> None:
        desk.app.enter("Search", _SEARCHES[page])

    return Step(f"Search on /{page}", "browser", search, _visiting(page))


def _open_filters(desk: Desk) -> None:
    desk.app.enter("Search", "")
    desk.app.page.get_by_test_id("stPopoverButton").filter(has_text="Filters").click()


def _choosing(text: str) -> Action:
    def choose(desk: Desk) -> None:
        desk.app.page.get_by_test_id("stPopoverBody").get_by_text(text).first.click()
        desk.app.settle()

    return choose


def _from_a_day(desk: Desk) -> None:
    page = desk.app.page
    page.locator('[class*="-since"]').get_by_role("spinbutton").first.click()
    page.keyboard.type(desk.inputs.reviews["time"].iloc[0][:10].replace("-", ""))
    page.keyboard.press("Enter")
    page.get_by_role("heading").first.click()
    page.locator(".gd-chips", has_text="~").wait_for()
    desk.app.settle()


def _one_product(desk: Desk) -> None:
    desk.app.choose("Product", "")  # the first, which has the most reviews


def _correct(desk: Desk) -> None:
    desk.app.page.get_by_role("dialog").get_by_role("button", name="Neutral").first.click()
    desk.app.settle()


def _close(desk: Desk) -> None:
    desk.app.page.keyboard.press("Escape")
    desk.app.settle()


def _asking(feature: str, path: str, **query: object) -> Step:
    return Step(feature, "API", lambda desk: desk.get(path, dataset_id=desk.shop, **query))


STEPS = [
    Step("/reviews, loading the model and the segmenter", "browser", _visiting("reviews"), opened("account")),
    *(Step(f"/{page}", "browser", _visiting(page)) for page in PAGES if page != "reviews"),
    *map(_searching, _SEARCHES),
    Step("Filter /overview by sentiment", "browser", _choosing("Negative"), _open_filters),
    Step("and by stars", "browser", _choosing("1★")),
    Step("and without copies", "browser", _choosing("near-identical")),
    Step("and by date", "browser", _from_a_day),
    Step("Filter /overview by product", "browser", _one_product, opened("overview")),
    Step(
        "Sort /reviews", "browser", lambda desk: desk.app.choose("Sort by", "Least sure"), opened("reviews")
    ),
    Step("The next page of /reviews", "browser", lambda desk: desk.app.click("Page 2")),
    Step(
        "From an issue to its reviews", "browser", lambda desk: desk.app.click("Read "), opened("fix_first")
    ),
    Step(
        "From a bar to its reviews",
        "browser",
        lambda desk: desk.app.click_mark("aspects", 0, 0),
        opened("aspects"),
    ),
    Step("Correct a review", "browser", _correct),
    Step("/aspects, after the correction", "browser", _close),
    _asking("A page of items", "/items", sort="newest"),
    _asking("Search", "/items", search="快递"),
    _asking("Alerts", "/alerts"),
]
