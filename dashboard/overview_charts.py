"""The overview's charts. A mark's `customdata` is its row's position and its label's."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from dashboard import charts, theme
from dashboard.insight_charts import time_axis
from dashboard.strings import t
from engine.distinctive import DistinctiveWord
from engine.insights.periods import Period
from engine.labels import SENTIMENTS
from guandian.services.overview import Tally

_SHORT_NAME = 4
_DAY_MS = 86_400_000


def _bars(tallies: Sequence[Tally[Any]], label: str, **geometry: Any) -> go.Bar:
    name = t(f"common.label.{label}")
    return go.Bar(
        name=name,
        marker={"color": theme.COLOURS[label], "line": {"color": theme.SURFACE, "width": 0.5}},
        customdata=[(position, SENTIMENTS.index(label)) for position in range(len(tallies))],
        hovertext=[
            f"{charts.label(tally.group.name, 48)}<br><b>{name} {tally.counts[label]:,}</b> / {tally.total:,}"
            f"<br>{tally.share(label):.1%} ({tally.shares[label].low:.1%}–{tally.shares[label].high:.1%})"
            for tally in tallies
        ],
        hoverinfo="text",
        **geometry,
    )


def trend(periods: Sequence[Tally[Period]], as_shares: bool) -> go.Figure:
    figure = charts.figure(290)
    days = min((tally.key.last - tally.key.first).days + 1 for tally in periods)
    starts = [tally.key.first for tally in periods]
    for label in SENTIMENTS:
        heights = [tally.share(label) if as_shares else tally.counts[label] for tally in periods]
        figure.add_trace(_bars(periods, label, x=starts, y=heights, width=0.75 * days * _DAY_MS))
    time_axis(figure, [tally.group for tally in periods])
    return figure.update_layout(
        barmode="stack", legend_traceorder="normal", yaxis_tickformat=".0%" if as_shares else ",~r"
    )


def shares(tallies: Sequence[Tally[Any]]) -> go.Figure:
    """A bar for each group, split by sentiment, with the number of reviews that it rests on."""
    names = charts.shortened([tally.group.name for tally in tallies], 20)
    # Beside its bar, a product's name would leave the bar no room on a phone.
    above = max(map(len, names)) > _SHORT_NAME
    figure = charts.figure(38 + (52 if above else 40) * len(tallies))
    figure.update_layout(margin_t=36, minreducedheight=2)
    for label in SENTIMENTS:
        parts = [tally.share(label) for tally in tallies]
        inside = {
            "text": [f"{part:.0%}" if part >= 0.1 else "" for part in parts],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": theme.INK if label == "neutral" else theme.SURFACE, "size": 12},
        }
        figure.add_trace(_bars(tallies, label, x=parts, orientation="h", **inside))
    for position, (tally, name) in enumerate(zip(tallies, names, strict=True)):
        row = {"y": position, "xref": "paper", "xanchor": "left", "showarrow": False}
        size = {"text": f"{tally.total:,}", "font": {"color": theme.MUTED, "size": 12}}
        figure.add_annotation(x=1, xshift=4, **row, **size)
        if above:
            figure.add_annotation(x=0, yshift=21, text=charts.label(name), **row)
    figure.update_layout(barmode="stack", legend_traceorder="normal", margin_r=52)
    figure.update_xaxes(visible=False, range=(0, 1))
    if above:
        return figure.update_layout(bargap=0.6).update_yaxes(visible=False, range=(len(tallies) - 0.7, -0.7))
    return charts.rows(figure, [charts.label(name) for name in names])


def words(found: Sequence[DistinctiveWord]) -> go.Figure:
    figure = charts.figure(8 + 28 * len(found))
    figure.add_bar(
        x=[word.inside for word in found],
        orientation="h",
        marker_color=theme.COLOURS["negative"],
        customdata=[(position, 0) for position in range(len(found))],
        text=[f"{word.inside:.0%}" for word in found],
        textposition="outside",
        textfont={"color": theme.MUTED, "size": 12},
        cliponaxis=False,
        hovertext=[t("overview.words.hover", inside=word.inside, outside=word.outside) for word in found],
        hoverinfo="text",
    )
    figure.update_layout(margin_r=40).update_xaxes(visible=False)
    return charts.rows(figure, [charts.label(word.word, 10) for word in found])
