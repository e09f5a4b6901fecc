"""Charts about a model: where it looked, and where it errs."""

from collections.abc import Sequence

import plotly.graph_objects as go

from dashboard import charts, theme
from engine.explanation import AttentionMap

MOST_TOKENS = 36
_CELL = 16


def attention_heat_map(text: str, attention: AttentionMap) -> go.Figure:
    """A row for each word that looks, or one for the whole text, and a column for each word looked at."""
    words = [text[start:end] for start, end in attention.offsets[:MOST_TOKENS]]
    tokens = [charts.label(word, 6) for word in words]
    upright = ["<br>".join(map(charts.label, word[:4])) for word in words]  # Chinese reads down a column
    weights = attention.weights[:MOST_TOKENS, :MOST_TOKENS]
    pooled = len(weights) == 1
    lookers = [""] if pooled else [f"{token} → " for token in tokens]
    # Words repeat, so the axes are numbered and only labelled with them.
    axis = {
        "tickvals": list(range(len(tokens))),
        "tickfont": {"size": 11},
        "showgrid": False,
        "ticks": "",
        "ticklabelstandoff": 2,
    }
    chart = charts.figure(height=110 if pooled else max(220, 70 + _CELL * len(tokens)))
    chart.add_heatmap(
        z=weights.round(4).tolist(),
        text=[[looker + token for token in tokens] for looker in lookers],
        hovertemplate="%{text}: %{z:.0%}<extra></extra>",
        colorscale=theme.SEQUENTIAL,
        zmin=0,
        showscale=False,
        xgap=1,
        ygap=1,
    )
    chart.update_xaxes(**axis, ticktext=upright, tickangle=0, side="top")
    return chart.update_yaxes(**axis, ticktext=tokens, autorange="reversed", visible=not pooled)


def chances_bar(chances: Sequence[tuple[str, str, float]]) -> go.Figure:
    """Each class as its label, its name and its probability."""
    labels, names, shares = zip(*chances, strict=True)
    chart = charts.figure(height=34 * len(chances) + 12)
    chart.add_bar(
        x=shares,
        y=names,
        orientation="h",
        marker_color=[theme.COLOURS[label] for label in labels],
        texttemplate="%{x:.1%}",
        textposition="outside",
        hoverinfo="skip",
    )
    return chart.update_xaxes(range=[0, 1.25], visible=False).update_yaxes(showgrid=False)
