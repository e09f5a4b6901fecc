"""A retraining as it goes, and how its model compares with the one that it started from."""

from contextlib import suppress

import plotly.graph_objects as go
import streamlit as st

from dashboard import charts, session, theme, ui
from dashboard.label_bulk import item_words
from dashboard.label_cards import answer_badges
from dashboard.strings import t
from dashboard.tables import table
from engine.errors import NotFoundError
from guandian.services import items
from guandian.services.retraining import Retraining


def _curve(points: list[tuple[float, float]], colour: str, form: str) -> go.Figure:
    chart = charts.figure(height=190)
    chart.add_scatter(
        x=[done for done, _ in points],
        y=[value for _, value in points],
        mode="lines+markers",
        line_color=colour,
        hovertemplate=f"%{{y:{form}}}<extra></extra>",
    )
    return chart.update_xaxes(range=[-0.03, 1.06], tickformat=".0%").update_yaxes(tickformat=form, nticks=5)


def curves(run: Retraining, key: str) -> None:
    if len(run.curve) < 2:
        return
    with st.grid(2, min_column_width=320):
        with ui.panel(t("retrain.curve.loss"), t("retrain.curve.loss_note")):
            losses = [(done, loss) for done, loss, _ in run.curve if loss is not None]
            charts.show(_curve(losses, theme.COLOURS["negative"], ".2f"), f"{key}-loss")
        with ui.panel(t("retrain.curve.accuracy"), t("retrain.curve.accuracy_note")):
            rights = [(done, right) for done, _, right in run.curve]
            charts.show(_curve(rights, theme.COLOURS["positive"], ".1%"), f"{key}-accuracy")


def comparison(run: Retraining) -> None:
    if run.changes is None:
        return
    accuracy, error = run.changes
    ui.stats(
        [
            ui.Stat(
                t("retrain.before"), f"{accuracy.before:.1%}", t("retrain.right_of", n=run.stock["judge"])
            ),
            ui.Stat(
                t("retrain.after"),
                f"{accuracy.after:.1%}",
                t("retrain.points", low=100 * accuracy.low, high=100 * accuracy.high),
            ),
            ui.Stat(
                t("retrain.error"),
                f"{error.before:.2f} → {error.after:.2f}",
                t("retrain.interval", low=error.low, high=error.high),
            ),
            ui.Stat(t("retrain.kept"), f"{run.kept:.0%}", t("retrain.kept_note")),
        ]
    )


def flips(run: Retraining) -> None:
    """Only those items that this user may see."""
    rows = []
    for item_id, truth, old, new in sorted(
        run.flips, key=lambda flip: (flip[1] != flip[2], flip[1] != flip[3])
    ):
        with suppress(NotFoundError):
            outcome = "mended" if new == truth else "broken" if old == truth else "still_wrong"
            verdict = ui.badge(
                t(f"retrain.flip.{outcome}"),
                {"mended": "positive", "broken": "negative"}.get(outcome, "muted"),
            )
            words = item_words(session.cached(items.get_item, item_id))
            rows.append([words, *map(answer_badges, (truth, old, new)), verdict])
    if rows:
        mended, broken = (sum(flip[1] == flip[side] for flip in run.flips) for side in (3, 2))
        with ui.panel(t("retrain.flip.title"), t("retrain.flip.note", mended=mended, broken=broken)):
            heads = (t("label.bulk.text"), t("label.bulk.label"), t("retrain.before"), t("retrain.after"), "")
            table(heads, rows, height=420)
