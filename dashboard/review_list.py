"""A sorted, paged list of reviews, with its export."""

from functools import partial
from typing import get_args

import streamlit as st
from markupsafe import Markup

from dashboard import downloads, errors, session, ui
from dashboard.filters import no_match
from dashboard.highlight import Mark, Weight, marked
from dashboard.review_card import review_card, shows_reasons
from dashboard.strings import t
from engine.writers import MEDIA_TYPES
from guandian.services import items
from guandian.services.items import Filter, Item

PAGE_SIZE = 10
_SORTS = ("newest", "oldest", "most_negative", "most_positive", "least_sure", "lowest_rating")


def export_menu(chosen: Filter, key: str) -> None:
    """Every row of the filter, not only the page's. A file is made only when it is asked for."""
    with st.popover(t("reviews.export.title"), icon=":material/download:"):
        ui.caption(t("reviews.export.note"))
        for kind in MEDIA_TYPES:
            label, stem = t(f"reviews.export.format.{kind}"), t("reviews.export.file")
            downloads.items_link(label, stem, chosen, kind, f"{key}-export-{kind}", width="stretch")


def _legend(by: Weight) -> Markup:
    tones = ("warning",) if by == "attention" else ("positive", "negative")
    names = {tone: t(f"reviews.legend.{tone}") for tone in tones}
    return Markup().join(marked(name, [Mark(0, len(name), tone, 0.6)]) for tone, name in names.items())


def _controls(chosen: Filter, key: str, total: int) -> tuple[str, Weight]:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"gd-tools-{key}"):
        by: Weight = st.session_state.get(f"{key}-by", "contribution")
        line = Markup('<p class="gd-meta"><strong class="gd-count">{}</strong>{}</p>')
        ui.html(line.format(t("reviews.count", n=total), _legend(by) if shows_reasons(chosen) else ""))
        if shows_reasons(chosen):
            names = {weight: t(f"reviews.weight.{weight}") for weight in get_args(Weight)}
            ui.switch(t("reviews.highlight"), names, f"{key}-by", label_visibility="collapsed")
        sort = st.selectbox(
            t("reviews.sort_by"),
            _SORTS,
            format_func=lambda name: t(f"reviews.sort.{name}"),
            key=f"{key}-sort",
            label_visibility="collapsed",
            filter_mode=None,
            width=160,
        )
        export_menu(chosen, key)
    return sort, by


def _again(chosen: Filter, ids: tuple[int, ...]) -> list[Item]:
    page = items.list_items(*session.acting(), Filter(chosen.datasets, ids=ids), size=len(ids))
    return sorted(page.items, key=lambda item: ids.index(item.id))


def review_list(chosen: Filter, key: str) -> None:
    """`key` is letters, digits and hyphens, and tells lists on one page apart."""
    # A review that a correction takes out of the filter stays for one more draw, so that it can be undone.
    held: tuple[int, ...] = st.session_state.pop(f"{key}-held", ())
    total = session.cached(items.count_items, chosen)
    if not total and not held:
        no_match()
        return
    sort, by = _controls(chosen, key, total)
    with ui.paged(total, PAGE_SIZE, f"{key}-page-{hash((chosen, sort))}") as page, errors.shown():
        if held:
            shown = _again(chosen, held)
        else:
            shown = list(
                session.cached(items.list_items, chosen, sort, page.start // PAGE_SIZE, PAGE_SIZE).items
            )
        hold = partial(st.session_state.update, {f"{key}-held": tuple(item.id for item in shown)})
        for item in shown:
            review_card(item, key, why=chosen, by=by, on_change=hold)
