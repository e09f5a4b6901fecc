"""How shoppers feel, at a glance. Every figure and every mark opens its reviews."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from dashboard import insight_charts, overview_charts, session, theme, ui
from dashboard.drill import linked_chart, linked_stats, open_reviews, word_reviews
from dashboard.insight_frame import answer, listed, open_page, sentences
from dashboard.navigation import link
from dashboard.strings import say, t
from engine.insights.shares import FEWEST_REVIEWS
from engine.labels import SENTIMENTS
from guandian.services import overview
from guandian.services.insights import priorities
from guandian.services.insights.selection import Field
from guandian.services.items import Filter
from guandian.services.overview import Overview, Tally


def _show(figure: go.Figure, key: str, tallies: Sequence[Tally[Any]]) -> None:
    def behind(position: int, series: int) -> tuple[str, Filter]:
        group, label = tallies[position].group, SENTIMENTS[series]
        return f"{group.name} · {t(f'common.label.{label}')}", replace(group.reviews, labels=(label,))

    linked_chart(figure, key, behind)


def _headline(found: Overview, chosen: Filter) -> None:
    note = t("overview.placeholders", n=found.placeholders) if found.placeholders else ""
    figures = [(ui.Stat(t("overview.reviews"), f"{found.reviews:,}", note), chosen)]
    basis = "shop" if found.basis.weighted else "upload"
    for label in SENTIMENTS[::-1]:
        count = found.sentiment.counts[label]
        share = f"{found.sentiment.share(label):.1%}" if found.sentiment.total else "–"
        note = t(f"overview.share_of.{basis}", n=count, total=found.sentiment.total)
        stat = ui.Stat(t(f"common.label.{label}"), share, note, label)
        figures.append((stat, replace(chosen, labels=(label,), ids=None if count else ())))
    if found.mean_rating is not None:
        stat = ui.Stat(t("overview.mean_rating"), f"{found.mean_rating:.2f}", t(f"overview.mean_of.{basis}"))
        figures.append((stat, replace(chosen, ratings=chosen.ratings or (1, 2, 3, 4, 5))))
    linked_stats(figures, "headline")


def _trend(found: Overview) -> None:
    with ui.panel(t("overview.trend.title"), t(f"overview.trend.step.{found.step}"), key="gd-trend"):
        if not found.periods:
            ui.caption(t("overview.missing.dates"))
            return
        units = {unit: t(f"overview.trend.unit.{unit}") for unit in ("counts", "shares")}
        unit = ui.switch(t("overview.trend.show"), units, "trend-unit")
        _show(overview_charts.trend(found.periods, unit == "shares"), "trend", found.periods)


def _trend_of_a_scrape(found: Overview) -> None:
    """Counts and plain shares would show only where the scraper's tabs ran out."""
    note = sentences(t("overview.trend.scraped"), t("insights.trend_note", n=FEWEST_REVIEWS))
    with ui.panel(t("overview.trend.same_mix"), note):
        if len(found.periods) < 2:
            ui.caption(t("insights.few_periods"))
            return
        shares = [tally.shares["negative"] for tally in found.periods]
        series = insight_charts.Series(t("common.label.negative"), theme.COLOURS["negative"], shares)
        _show(
            insight_charts.lines([tally.group for tally in found.periods], [series]), "trend", found.periods
        )


def _groups(found: Overview, field: Field) -> None:
    tallies, everyone = getattr(found, field), found.groups[field]
    notes = [t("overview.split")]
    if len(tallies) < everyone:
        notes.append(t("overview.most_reviewed", shown=len(tallies), n=everyone))
    if everyone > 1 and found.basis.within_bands(field):
        notes.append(t("insights.same_mix"))
    with ui.panel(t(f"overview.by.{field}"), sentences(*notes) if tallies else None):
        if tallies:
            _show(overview_charts.shares(tallies), field, tallies)
        else:
            ui.caption(
                t("aspects.heat.few", n=FEWEST_REVIEWS) if everyone else t(f"overview.missing.{field}")
            )


def _stars(found: Overview, chosen: Filter) -> None:
    with ui.panel(t("overview.stars.title"), t("overview.stars.note")):
        if not found.ratings:
            ui.caption(t("overview.missing.ratings"))
            return
        tallies = found.ratings[::-1]
        _show(overview_charts.shares(tallies), "stars", tallies)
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
        linked_chart(
            overview_charts.words(words),
            "words",
            lambda position, _: word_reviews(words[position].word, "negative", chosen),
        )


def render() -> None:
    scope = open_page("overview")
    if scope is None:
        return
    found = session.cached(overview.overview, scope.filter)
    if top := session.cached(priorities.top_issues, scope.filter):
        with st.container(key="gd-top-issues"):
            answer(t("fix_first.answer", names=listed(list(map(say, top)))))
            link("fix_first", t("overview.see_why"))
    _headline(found, scope.filter)
    if found.basis.scraped and scope.facets.first_day:
        _trend_of_a_scrape(found)
    else:
        _trend(found)
    with st.grid(2, min_column_width=380):
        _words(scope.filter)
        _stars(found, scope.filter)
        _groups(found, "products")
        _groups(found, "skus")
