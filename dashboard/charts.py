"""What every chart shares: its look, safe labels, and clicks on its marks."""

import html
import re
from collections.abc import Callable, Sequence
from os.path import commonprefix
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from dashboard import errors, theme

_AXIS = {
    "automargin": True,
    "fixedrange": True,
    "gridcolor": "#EDF0F3",
    "linecolor": theme.LINE,
    "zeroline": False,
    "ticklabelstandoff": 6,
    "tickfont": {"color": theme.MUTED},
    "title": {"font": {"color": theme.MUTED, "size": 12}},
}
_TEMPLATE = go.layout.Template(
    layout={
        "font": {"family": theme.FONT, "size": 13, "color": theme.INK},
        "colorway": theme.CATEGORICAL,
        "xaxis": _AXIS | {"showgrid": False},
        "yaxis": _AXIS,
        "bargap": 0.3,
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1.02, "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": theme.SURFACE, "bordercolor": theme.LINE, "font": {"color": theme.INK}},
        "hovermode": "closest",
    }
)


def figure(height: int = 300) -> go.Figure:
    # Streamlit paints its own background and margins over those of a template.
    clear, margin = "rgba(0,0,0,0)", {"l": 0, "r": 8, "t": 8, "b": 0}
    layout = {"height": height, "paper_bgcolor": clear, "plot_bgcolor": clear, "margin": margin}
    return go.Figure(layout=layout | {"template": _TEMPLATE})


def _cut(text: str, width: int) -> str:
    # Products and SKUs of one shop tend to differ at their ends.
    tail = width // 3
    return f"{text[: width - tail - 1]}…{text[len(text) - tail :]}" if len(text) > width else text


def shortened(names: Sequence[str], width: int) -> list[str]:
    """Names that would be cut to the same lose instead the start that they share, up to a word or number."""
    short = []
    for name in names:
        twins = {each for each in names if _cut(each, width) == _cut(name, width)}
        start = commonprefix(list(twins)) if len(twins) > 1 else ""  # noqa: RUF071 - these are not paths
        shared = re.sub(r"[A-Za-z0-9.]+$", "", start)
        short.append(_cut(f"…{name.removeprefix(shared)}" if shared else name, width))
    return short


def label(text: str, width: int = 24) -> str:
    """A user's words, cut to `width` characters. Plotly reads tags and `%{fields}` in its labels."""
    return html.escape(_cut(text, width), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def rows(figure: go.Figure, ticks: Sequence[str]) -> go.Figure:
    """Rows are placed by number: two long names may be cut to the same label."""
    axis = {"tickvals": list(range(len(ticks))), "ticktext": ticks, "range": (len(ticks) - 0.5, -0.5)}
    return figure.update_yaxes(**axis, showgrid=False, tickfont_color=theme.INK)


def show(chart: go.Figure, key: str, on_click: Callable[[Any], None] | None = None) -> None:
    """Draws the chart. A click on a mark calls `on_click` with that mark's `customdata`."""
    options: dict[str, Any] = {"theme": None, "config": {"displayModeBar": False}}
    if on_click is None:
        st.plotly_chart(chart, key=key, **options)
        return

    # A new key after each click clears the selection, so that the same mark can be clicked again.
    clicks = st.session_state.setdefault(f"{key}-clicks", 0)
    widget = f"{key}-{clicks}"

    @errors.callback
    def clicked() -> None:
        st.session_state[f"{key}-clicks"] = clicks + 1
        for point in st.session_state[widget].selection.points[:1]:
            on_click(point.get("customdata"))

    st.plotly_chart(chart, key=widget, on_select=clicked, selection_mode="points", **options)
