"""Search, read, correct and export the reviews."""

from dashboard import ui
from dashboard.filters import filter_bar
from dashboard.review_list import review_list
from dashboard.strings import t


def render() -> None:
    ui.header(t("nav.reviews"), t("reviews.lead"))
    if scope := filter_bar():
        review_list(scope.filter, "reviews")
