"""One label for a page of items, or for all that a filter finds, with an undo."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from dashboard import errors, session, ui
from dashboard.annotator import annotator
from dashboard.filters import no_match
from dashboard.label_cards import answer_badges
from dashboard.model_names import label_name
from dashboard.strings import t
from dashboard.tables import table
from guandian.services import items, labels
from guandian.services.items import Filter, Item

_PAGE_SIZE = 20
_LAST = "bulk-last"


@errors.callback
def _label(name: str | None, chosen: Filter, label: str) -> None:
    st.session_state[_LAST] = labels.label_filter(session.workspace(), annotator(name), chosen, label), label


@errors.callback
def _undo(name: str | None, batch_id: int) -> None:
    count = labels.withdraw_batch(session.workspace(), annotator(name), batch_id)
    st.session_state.pop(_LAST, None)
    ui.toast(t("team.batches.withdrawn", n=count), "undo")


def item_words(item: Item) -> Markup:
    target = ui.badge(item.target, "accent") if item.target else ""
    return Markup('<span class="gd-words">{} {}</span>').format(target, item.text)


def _row(item: Item) -> list[str]:
    given_by = t("label.bulk.by_person" if item.corrected else "label.bulk.by_model")
    return [item_words(item), answer_badges(item.label) if item.label else "", given_by if item.label else ""]


def bulk_labelling(name: str | None, chosen: Filter, task: str) -> None:
    if _LAST in st.session_state:
        batch, label = st.session_state[_LAST]
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            ui.notice(t("label.bulk.done", n=batch.count, label=label_name(label)), "success")
            st.button(t("label.key.undo"), icon=":material/undo:", on_click=_undo, args=(name, batch.id))
    chosen = replace(chosen, placeholder=False)
    total = session.cached(items.count_items, chosen)
    if not total:
        no_match()
        return
    with ui.panel(None), ui.paged(total, _PAGE_SIZE, f"bulk-page-{hash(chosen)}") as page:
        shown = session.cached(
            items.list_items, chosen, "imported", page.start // _PAGE_SIZE, _PAGE_SIZE
        ).items
        with st.container(horizontal=True, vertical_alignment="center"):
            label = st.segmented_control(
                t("label.bulk.label"),
                labels.CHOICES[task][::-1],
                format_func=label_name,
                key=f"bulk-label-{task}",
                label_visibility="collapsed",
            )
            this_page = Filter(chosen.datasets, ids=tuple(item.id for item in shown))
            scopes = {t("label.bulk.page", n=len(shown)): this_page, t("label.bulk.all", n=total): chosen}
            for words, scope in scopes.items():
                st.button(words, disabled=label is None, on_click=_label, args=(name, scope, label))
        table([t("label.bulk.text"), t("label.bulk.label"), t("label.bulk.by")], map(_row, shown))
