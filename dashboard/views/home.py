"""The first screen."""

from dashboard import ui
from dashboard.strings import t


def render() -> None:
    ui.header(t("nav.product"))
