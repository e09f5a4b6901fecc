"""Charts of shares with their intervals. A mark's `customdata` is its row's position and its series'."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from dashboard import charts, theme
from dashboard.strings import t
from engine.insights import clouds
from engine.insights.periods import Period
from engine.insights.shares import Share, percent
from guandian.services.insights.selection import Group

_MOST_TICKS = 8
_FIGURE_ROOM = 48  # pixels beyond the longest whisker
_LEGEND_WIDTH = 20  # characters; more push its colours off a phone's screen
_FIGURES = {"color": theme.MUTED, "size": 12}


class Series(NamedTuple):
    name: str
    colour: str
    shares: Sequence[Share]


def side_series(side: str, shares: Sequence[Share]) -> Series:
    return Series(t(f"insights.side.{side}"), theme.COLOURS[side], shares)


def _marks(series: Series, number: int, names: Sequence[str]) -> dict[str, Any]:
    hovers = [
        f"{charts.label(name, 48)} · {charts.label(series.name, 32)}<br><b>{percent(share.value)}</b> "
        + t(
            "insights.hover", low=percent(share.low), high=percent(share.high), n=share.count, size=share.size
        )
        for name, share in zip(names, series.shares, strict=True)
    ]
    places = [(position, number) for position in range(len(names))]
    return {
        "name": charts.label(series.name, 28),
        "hovertext": hovers,
        "hoverinfo": "text",
        "customdata": places,
    }


def _bars(figure: go.Figure, series: Series, names: Sequence[str], sign: int = 1, shift: float = 0) -> None:
    """Bars with whiskers, and each one's figure beyond its whisker."""
    shares, rows = series.shares, [position + shift for position in range(len(names))]
    outward, inward = [each.high - each.value for each in shares], [each.value - each.low for each in shares]
    whiskers = dict(zip(("array", "arrayminus"), (outward, inward)[::sign], strict=True))
    figure.add_bar(
        x=[sign * share.value for share in shares],
        y=rows,
        orientation="h",
        width=0.36 if shift else 0.62,
        marker_color=series.colour,
        error_x=whiskers | {"color": "rgba(27,39,51,0.45)", "thickness": 1, "width": 2},
        **_marks(series, sum(trace.type == "bar" for trace in figure.data), names),
    )
    figure.add_scatter(
        x=[sign * share.high for share in shares],
        y=rows,
        text=[f"  {percent(share.value)}  " for share in shares],
        mode="text",
        textposition="middle right" if sign > 0 else "middle left",
        textfont=_FIGURES,
        hoverinfo="skip",
        showlegend=False,
        cliponaxis=False,
    )
    figure.update_layout(margin_r=_FIGURE_ROOM)


def _highest(series: Series) -> float:
    return max(share.high for share in series.shares)


def opposed(names: Sequence[str], left: Series, right: Series) -> go.Figure:
    """Two bars for each name, back to back."""
    figure = charts.figure(44 + 32 * len(names))
    _bars(figure, left, names, sign=-1)
    _bars(figure, right, names)
    figure.update_xaxes(visible=False, range=(-_highest(left), _highest(right)))
    figure.update_yaxes(ticklabelstandoff=_FIGURE_ROOM)
    return charts.rows(figure.update_layout(barmode="overlay"), [charts.label(name, 16) for name in names])


def paired(names: Sequence[str], upper: Series, lower: Series, notes: Sequence[str]) -> go.Figure:
    """Two bars for each name, one above the other. A note is about the upper one, and has its colour."""
    figure = charts.figure(44 + 42 * len(names))
    legend = charts.shortened([upper.name, lower.name], _LEGEND_WIDTH)
    _bars(figure, upper._replace(name=legend[0]), names, shift=-0.19)
    _bars(figure, lower._replace(name=legend[1]), names, shift=0.19)
    figure.update_xaxes(visible=False, range=(0, max(_highest(upper), _highest(lower))))
    ticks = [
        charts.label(name, 30) + (f'<br><b style="color:{upper.colour}">{note}</b>' if note else "")
        for name, note in zip(names, notes, strict=True)
    ]
    return charts.rows(figure.update_layout(barmode="overlay"), ticks)


def heat_map(names: Sequence[str], columns: Sequence[Series]) -> go.Figure:
    """Cells are drawn as bars, since those can be clicked."""
    # Plotly keeps 64 pixels for the plot, and would take them from the headings of a single row.
    figure = charts.figure(44 + 36 * max(len(names), 2))
    highest = max(share.enough * share.value for column in columns for share in column.shares) or 1
    for number, column in enumerate(columns):
        depths = [share.enough * share.value / highest for share in column.shares]
        figure.add_bar(
            x=[0.95] * len(names),
            base=number - 0.475,
            orientation="h",
            width=0.9,
            marker_color=sample_colorscale([theme.PAPER, column.colour], depths),
            text=[percent(share.value) if share.count and share.enough else "–" for share in column.shares],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            textfont={
                "size": 12,
                "color": [theme.SURFACE if depth > 0.75 else theme.INK for depth in depths],
            },
            **_marks(column, number, names),
        )
    figure.update_xaxes(
        side="top",
        tickvals=list(range(len(columns))),
        ticktext=[charts.label(column.name, 12) for column in columns],
        range=(-0.5, len(columns) - 0.5),
        tickfont={"color": theme.INK, "size": 12},
        linewidth=0,
    )
    figure.update_layout(barmode="overlay", showlegend=False)
    return charts.rows(figure, [charts.label(name) for name in charts.shortened(names, 18)])


def time_axis(figure: go.Figure, periods: Sequence[Group[Period]]) -> go.Figure:
    """Ticks keep their distance in time, since periods with no reviews leave gaps."""
    gap, kept = (periods[-1].key.first - periods[0].key.first) / _MOST_TICKS, [periods[0]]
    for period in periods:
        if period.key.first - kept[-1].key.first > gap:
            kept.append(period)
    ticks = [period.name[5:10] if len(period.name) >= len("2000-01-01") else period.name for period in kept]
    return figure.update_xaxes(type="date", tickvals=[period.key.first for period in kept], ticktext=ticks)


def lines(periods: Sequence[Group[Period]], series: Sequence[Series], height: int = 280) -> go.Figure:
    """Each line lies in the band of its interval."""
    figure = charts.figure(height)
    starts, names = [period.key.first for period in periods], [period.name for period in periods]
    for number, each in enumerate(series):
        known = [(start, share) for start, share in zip(starts, each.shares, strict=True) if share.enough]
        edge = [(start, share.high) for start, share in known] + [
            (start, share.low) for start, share in known[::-1]
        ]
        band = {"fill": "toself", "fillcolor": each.colour, "opacity": 0.14, "mode": "none"}
        figure.add_scatter(
            x=[x for x, _ in edge], y=[y for _, y in edge], hoverinfo="skip", showlegend=False, **band
        )
        figure.add_scatter(
            x=starts,
            y=[share.value if share.enough else None for share in each.shares],
            mode="lines+markers",
            connectgaps=True,
            line={"color": each.colour, "width": 2},
            marker_size=8,
            cliponaxis=False,
            **_marks(each, number, names),
        )
    figure.update_layout(showlegend=len(series) > 1).update_yaxes(tickformat=".1~%", rangemode="tozero")
    return time_axis(figure, periods)


def cloud(words: Sequence[clouds.PlacedWord], colours: Mapping[bool, str]) -> go.Figure:
    """`colours` are for the large words (True) and the small."""
    figure = charts.figure(clouds.HEIGHT)
    figure.add_scatter(
        x=[word.x for word in words],
        y=[word.y for word in words],
        text=[charts.label(word.word) for word in words],
        mode="markers+text",
        marker={"size": [word.size for word in words], "opacity": 0},
        textfont={
            "size": [word.size for word in words],
            "color": [colours[word.size > 17] for word in words],
        },
        hovertext=[t("aspects.clouds.hover", share=word.share) for word in words],
        hoverinfo="text",
        customdata=[(position, 0) for position in range(len(words))],
    )
    figure.update_xaxes(visible=False, range=(-clouds.WIDTH / 2, clouds.WIDTH / 2))
    figure.update_yaxes(visible=False, range=(-clouds.HEIGHT / 2, clouds.HEIGHT / 2))
    return figure.update_layout(margin={"l": 0, "r": 0, "t": 0, "b": 0})
