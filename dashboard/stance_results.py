"""A stance analysis: the grid, what the library says, and each verdict with the words that decided it."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from dashboard import downloads, errors, navigation, policy_widgets, session, ui
from dashboard.highlight import Mark, explained, marked
from dashboard.strings import t
from engine.labels import STANCES
from engine.policy.checking.results import Reference
from engine.policy.review import citation
from guandian.services import labels, scoring, stance
from guandian.services.datasets import Dataset
from guandian.services.items import Filter
from guandian.services.stance import Cell, Column, Grid

_COLUMNS = 5
_SAYINGS = 12


def show_results(dataset: Dataset) -> None:
    st.query_params["dataset"] = str(dataset.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        ui.html(Markup('<p class="gd-document">{}</p>').format(dataset.name))
        _export(dataset)
    grid = session.cached(stance.stance_grid, dataset.id)
    if not grid.columns:
        return
    by_target = {column.target: column for column in grid.columns}
    if disputed := [column.target for column in grid.columns if column.disputed]:
        ui.notice(t("stance.disputed", n=len(disputed), targets="、".join(disputed[:12])), "warning")
    left, right = st.columns([7, 4])
    with right, ui.panel(t("stance.library"), t("stance.library_note")):
        target = st.selectbox(t("stance.target"), list(by_target), key=f"stance-target-{dataset.id}")
        _library(target)
    with left, ui.panel(t("stance.grid"), t("stance.grid_note")):
        _grid(dataset.id, grid, target)
    with ui.panel(t("stance.about", target=target), t("stance.about_note")):
        column = by_target[target]
        # By the model's verdict, so that a corrected sentence stays where it was.
        ordered = sorted(
            column.items.values(), key=lambda item: (target not in item.text, item.predicted == "neutral")
        )
        with ui.paged(len(ordered), 8, f"stance-items-{dataset.id}-{hash(target)}") as page:
            _items(ordered[page])


def _export(dataset: Dataset) -> None:
    chosen, key = Filter(datasets=(dataset.id,)), f"stance-export-{dataset.id}"
    downloads.items_link(t("stance.export"), t("nav.stance"), chosen, "xlsx", key, icon=":material/download:")


def _grid(dataset_id: int, grid: Grid, target: str) -> None:
    """With more targets than fit, shows the group of them that holds the chosen one."""
    start = [column.target for column in grid.columns].index(target) // _COLUMNS * _COLUMNS
    columns = grid.columns[start : start + _COLUMNS]
    if len(columns) < len(grid.columns):
        ui.caption(t("stance.some_targets", shown=len(columns), n=len(grid.columns)))
    only_disputed = any(each.disputed for each in columns) and st.toggle(t("stance.only_disputed"))
    rows = [
        text
        for text in grid.sentences
        if any(
            text in each.items
            and (not only_disputed or (each.disputed and each.takes_a_side(each.items[text])))
            for each in columns
        )
    ]
    head = Markup().join(
        Markup("<th>{}{}</th>").format(
            each.target, ui.badge(t("stance.dispute"), "warning") if each.disputed else ""
        )
        for each in columns
    )
    with ui.paged(len(rows), 10, f"stance-grid-{dataset_id}-{start}-{only_disputed}-{len(rows)}") as page:
        body = Markup().join(
            Markup("<tr><td>{}</td>{}</tr>").format(
                text, Markup().join(_cell(each, text) for each in columns)
            )
            for text in rows[page]
        )
        table = Markup('<div class="gd-grid"><table><tr><th>{}</th>{}</tr>{}</table></div>')
        ui.html(table.format(t("stance.sentence"), head, body))


def _cell(column: Column, text: str) -> Markup:
    item = column.items.get(text)
    if item is None or item.label is None:
        return Markup("<td></td>")
    flags = (" gd-disputed" if column.disputed else "") + (" gd-dissent" if column.dissents(item) else "")
    cell = Markup('<td class="gd-cell gd-{}{}">{}<small>{}</small></td>')
    return cell.format(item.label, flags, t(f"common.label.{item.label}"), _sureness(item))


def _sureness(item: Cell) -> str:
    return t("stance.corrected") if item.corrected else ui.sureness(item.confidence)


def _library(target: str) -> None:
    library = policy_widgets.pick_library("stance")
    if library is None or not library.size:
        ui.caption(t("stance.no_library"))
        navigation.link("library")
        return
    sayings = session.cached(stance.library_stances, library.id, target)
    if not sayings:
        ui.caption(t("stance.library_silent", target=target))
        return
    counts = Counter(saying.label for saying in sayings)
    tally = (ui.badge(f"{t(f'common.label.{label}')} {counts[label]}", label) for label in reversed(STANCES))
    quotes = []
    for saying in sayings[:_SAYINGS]:
        text, place = saying.sentence
        named = marked(text, [Mark(text.find(target), text.find(target) + len(target), "warning", 0.6)])
        quotes.append(
            Markup(
                '<div class="gd-saying"><p class="gd-meta">{}{}</p><p class="gd-quote gd-{}">{}</p></div>'
            ).format(
                ui.badge(t(f"common.label.{saying.label}"), saying.label),
                citation(Reference(saying.document.title, place, text)),
                saying.label,
                named,
            )
        )
    ui.html(
        Markup('<p class="gd-meta">{}</p><div class="gd-sayings">{}</div>').format(
            Markup().join(tally), Markup().join(quotes)
        )
    )


def _items(page: Sequence[Cell]) -> None:
    names = {label: t(f"common.label.{label}") for label in reversed(STANCES)}
    for item in page:
        spans = session.cached(scoring.explain_text, item.text, item.target).highlights
        verdict = t(
            "stance.model_said",
            label=names.get(item.predicted or "", "—"),
            confidence=ui.sureness(item.confidence),
        )
        row = Markup('<p class="gd-text">{}</p><p class="gd-meta"><span>{}</span>{}</p>')
        with st.container(horizontal=True, key=f"document-row-item-{item.id}", vertical_alignment="center"):
            corrected = ui.badge(t("stance.corrected"), "accent") if item.corrected else ""
            ui.html(row.format(explained(item.text, spans), verdict, corrected))
            key = f"stance-label-{item.id}-{item.label}"
            st.segmented_control(
                t("stance.relabel"),
                list(names),
                default=item.label,
                format_func=names.__getitem__,
                required=True,
                key=key,
                label_visibility="collapsed",
                on_change=_relabel,
                args=(item.id, key),
            )


@errors.callback
def _relabel(item_id: int, key: str) -> None:
    labels.record_label(*session.acting(), item_id, st.session_state[key])
