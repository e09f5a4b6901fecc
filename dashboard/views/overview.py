"""How shoppers feel, at a glance. Every figure and every mark opens its reviews."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from dashboard import charts, overview_charts, session, ui
from dashboard.drill import linked_stats, open_reviews
from dashboard.filters import filter_bar, no_match
from dashboard.strings import t
from engine.labels import SENTIMENTS
from guandian.services import overview
from guandian.services.items import Filter
from guandian.services.overview import Overview

_MOST_GROUPS = 8


def _show(figure: go.Figure, key: str, behind: Callable[[int], tuple[str, Filter]]) -> None:
    """`behind` gives the name and the filter of the chart's row at a position."""

    def clicked(mark: Any) -> None:
        position, label = mark
        name, chosen = behind(position)
        open_reviews(f"{name} · {t(f'common.label.{label}')}", replace(chosen, labels=(label,)))

    charts.show(figure, key, on_click=clicked)


def _headline(found: Overview, chosen: Filter) -> None:
    note = t("overview.placeholders", n=found.placeholders) if found.placeholders else ""
    figures = [(ui.Stat(t("overview.reviews"), f"{found.reviews:,}", note), chosen)]
    for label in SENTIMENTS[::-1]:
        count = found.sentiment.counts[label]
        share = f"{found.sentiment.share(label):.1%}" if found.sentiment.total else "–"
        note = t("overview.of_upload", n=count, total=found.sentiment.total)
        stat = ui.Stat(t(f"common.label.{label}"), share, note, label)
        figures.append((stat, replace(chosen, labels=(label,), ids=None if count else ())))
    if found.mean_rating is not None:
        stat = ui.Stat(t("overview.mean_rating"), f"{found.mean_rating:.2f}", t("overview.in_upload"))
        figures.append((stat, replace(chosen, ratings=chosen.ratings or (1, 2, 3, 4, 5))))
    linked_stats(figures, "headline")
    ui.caption(t("overview.not_the_shop"))


def _trend(found: Overview, chosen: Filter) -> None:
    def behind(position: int) -> tuple[str, Filter]:
        period = found.periods[position].key
        since = max(period.first, chosen.since or period.first)
        until = min(period.last, chosen.until or period.last)
        return overview_charts.period_name(period, found.step), replace(chosen, since=since, until=until)

    with ui.panel(t("overview.trend.title"), t(f"overview.trend.step.{found.step}"), key="gd-trend"):
        if not found.periods:
            ui.caption(t("overview.missing.dates"))
            return
        unit = st.segmented_control(
            t("overview.trend.show"),
            ("counts", "shares"),
            default="counts",
            required=True,
            format_func=lambda unit: t(f"overview.trend.unit.{unit}"),
            key="trend-unit",
            label_visibility="collapsed",
            size="small",
        )
        _show(overview_charts.trend(found.periods, found.step, unit == "shares"), "trend", behind)


def _groups(found: Overview, chosen: Filter, field: str) -> None:
    everyone = getattr(found, field)
    tallies = everyone[:_MOST_GROUPS]
    some = t("overview.most_reviewed", shown=len(tallies), n=len(everyone))
    with ui.panel(t(f"overview.by.{field}"), some if tallies != everyone else t("overview.split")):
        if not tallies:
            ui.caption(t(f"overview.missing.{field}"))
            return
        names = [tally.key for tally in tallies]
        behind = partial(_narrowed, chosen, field, names, names)
        _show(overview_charts.shares(tallies, names), field, behind)


def _narrowed(
    chosen: Filter, field: str, names: list[str], keys: list[Any], position: int
) -> tuple[str, Filter]:
    only: dict[str, Any] = {field: (keys[position],)}
    return names[position], replace(chosen, **only)


def _stars(found: Overview, chosen: Filter) -> None:
    with ui.panel(t("overview.stars.title"), t("overview.stars.note")):
        if not found.ratings:
            ui.caption(t("overview.missing.ratings"))
            return
        tallies = found.ratings[::-1]
        names = [f"{tally.key}★" for tally in tallies]
        behind = partial(_narrowed, chosen, "ratings", names, [tally.key for tally in tallies])
        _show(overview_charts.shares(tallies, names), "stars", behind)
        high = [tally for tally in tallies if tally.key >= 4 and tally.counts["negative"]]
        if high:
            text = t("overview.stars.hidden", n=sum(tally.counts["negative"] for tally in high))
            hidden = replace(chosen, ratings=tuple(tally.key for tally in high), labels=("negative",))
            st.button(text, icon=":material/visibility:", on_click=open_reviews, args=(text, hidden))


def _words(chosen: Filter) -> None:
    with ui.panel(t("overview.words.title"), t("overview.words.note")):
        words = session.cached(overview.negative_words, chosen)
        if not words:
            ui.caption(t("overview.words.none"))
            return

        def behind(position: int) -> tuple[str, Filter]:
            word = words[position].word
            return f"“{word}”", replace(chosen, search=f"{chosen.search} {word}".strip())

        _show(overview_charts.words(words), "words", behind)


def render() -> None:
    ui.header(t("nav.overview"), t("overview.lead"))
    scope = filter_bar()
    if scope is None:
        return
    found = session.cached(overview.overview, scope.filter)
    if not found.reviews:
        no_match()
        return
    _headline(found, scope.filter)
    _trend(found, scope.filter)
    with st.grid(2, min_column_width=380):
        _words(scope.filter)
        _stars(found, scope.filter)
        _groups(found, scope.filter, "products")
        _groups(found, scope.filter, "skus")
