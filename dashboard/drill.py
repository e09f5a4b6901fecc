"""The reviews behind a number, in a drawer beside the page."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import plotly.graph_objects as go
import streamlit as st

from dashboard import charts, ui
from dashboard.filters import describe
from dashboard.review_list import review_list
from dashboard.strings import t
from guandian.services.items import Filter


def open_reviews(title: str, chosen: Filter) -> None:
    """Closing the drawer draws the page again, so that its charts follow any correction made there."""

    @st.dialog(ui.md(title), width=820, position="right", on_dismiss="rerun")
    def drawer() -> None:
        if phrases := [phrase for phrase in describe(chosen) if phrase not in title]:
            ui.caption(" · ".join(phrases))
        review_list(chosen, "drawer")

    drawer()


def linked_chart(figure: go.Figure, key: str, behind: Callable[[int, int], tuple[str, Filter]]) -> None:
    """A mark's `customdata` is its position and its series. `behind` gives their title and their reviews."""
    charts.show(figure, key, on_click=lambda mark: open_reviews(*behind(*mark)) if mark else None)


def word_reviews(word: str, label: str, chosen: Filter) -> tuple[str, Filter]:
    return f"“{word}”", replace(chosen, labels=(label,), search=f"{chosen.search} {word}".strip())


def reviews_button(label: str, title: str, chosen: Filter, key: str, quiet: bool = False) -> None:
    st.button(
        ui.md(label),
        key=f"gd-quiet-{key}" if quiet else key,
        type="tertiary" if quiet else "secondary",
        size="small",
        on_click=open_reviews,
        args=(title, chosen),
    )


def linked_stats(figures: Sequence[tuple[ui.Stat, Filter]], key: str) -> None:
    """A row of figures, each of which opens its reviews. The style sheet lays the button over the tile."""
    with st.grid(len(figures), min_column_width=150, key=f"gd-linked-{key}"):
        for position, (stat, chosen) in enumerate(figures):
            with st.container(gap=None, height="stretch", key=f"gd-tile-{key}-{position}"):
                ui.stats([stat])
                label = ui.md(t("reviews.behind", name=stat.label))
                st.button(label, key=f"{key}-{position}", on_click=open_reviews, args=(stat.label, chosen))
