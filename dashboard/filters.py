"""The choice of dataset and the one set of filters, which follow the user from page to page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from markupsafe import Markup

from dashboard import session, ui
from dashboard.jobs import dataset_jobs
from dashboard.model_names import label_name
from dashboard.sample import sample_button
from dashboard.strings import language, say, t
from engine.labels import SENTIMENTS
from guandian.services import datasets, items
from guandian.services.datasets import Dataset, Kind
from guandian.services.items import Facets, Filter

_KEPT: dict[str, Any] = {"persist_state": "session"}


@dataclass(frozen=True)
class Scope:
    dataset: Dataset
    filter: Filter
    facets: Facets


def pick_dataset(kind: Kind | None = "reviews") -> Dataset | None:
    """A box of this user's datasets, or nothing where there are none."""
    known = {each.id: each for each in session.cached(datasets.list_datasets, kind)}
    if not known:
        return None
    chosen = session.chosen_dataset()
    key = f"dataset-{kind}"
    st.session_state[key] = chosen if chosen in known else max(known)
    several_owners = len({each.owner_id for each in known.values()}) > 1
    st.selectbox(
        t("filters.dataset"),
        known,
        format_func=lambda id: f"{known[id].name} · {known[id].owner}" if several_owners else known[id].name,
        key=key,
        on_change=lambda: session.choose_dataset(st.session_state[key]),
        label_visibility="collapsed",
        icon=":material/database:",
    )
    st.query_params["dataset"] = st.session_state[key]
    return known[st.session_state[key]]


def search_box(hint: str, key: str) -> str:
    look: dict[str, Any] = {"label_visibility": "collapsed", "icon": ":material/search:"} | _KEPT
    return st.text_input(t("common.search"), "", 100, key, placeholder=hint, **look).strip()


def _several(name: str, options: Sequence[str], key: str, **look: Any) -> tuple[str, ...]:
    if len(options) < 2:
        return ()
    label, everything = t(f"filters.{name}.label"), t(f"filters.{name}.all")
    chosen = st.multiselect(
        label, options, key=key, placeholder=everything, select_all=False, **look, **_KEPT
    )
    return tuple(chosen)


def _pills(label: str, options: Sequence[Any], name_of: Callable[[Any], str], key: str) -> tuple[Any, ...]:
    if not options:
        return ()
    return tuple(st.pills(label, options, selection_mode="multi", format_func=name_of, key=key, **_KEPT))


def _more_filters(facets: Facets, key: str) -> dict[str, Any]:
    more: dict[str, Any] = {
        "labels": _pills(t("filters.labels"), SENTIMENTS[::-1], label_name, f"{key}-labels"),
        "ratings": _pills(t("filters.ratings"), sorted(facets.ratings), "{}★".format, f"{key}-ratings"),
        "skus": _several("skus", facets.skus, f"{key}-skus"),
    }
    if facets.first_day and facets.last_day:
        years: dict[str, Any] = {"min_value": facets.first_day.replace(month=1, day=1)} | _KEPT
        years["max_value"] = facets.last_day.replace(month=12, day=31)
        for name, column in zip(("since", "until"), st.columns(2), strict=True):
            label = t(f"filters.dates.{name}")
            more[name] = column.date_input(label, None, key=f"{key}-{name}", format="YYYY-MM-DD", **years)
    more["corrected"] = st.checkbox(say(items.CORRECTED), key=f"{key}-corrected", **_KEPT) or None
    more["copies"] = False if st.checkbox(say(items.WITHOUT_COPIES), key=f"{key}-copies", **_KEPT) else None
    return more


def describe(chosen: Filter) -> list[str]:
    return items.describe(chosen, language())


def _key(dataset: Dataset) -> str:
    """Each dataset keeps filters of its own, and new keys are how widgets are cleared."""
    return f"filter-{dataset.id}-{st.session_state.setdefault('filters-cleared', 0)}"


def leave_out_copies(dataset: Dataset, wanted: bool) -> None:
    st.session_state[f"{_key(dataset)}-copies"] = wanted


def _clear() -> None:
    st.session_state["filters-cleared"] += 1


def _no_datasets() -> None:
    ui.empty(t("filters.none.title"), t("filters.none.hint"), "upload_file", page="datasets")
    with st.container(horizontal_alignment="center"):
        sample_button()


def filter_bar(whole: bool = False) -> Scope | None:
    """Draws the bar, and any job that is still filling the dataset. None if there is nothing to look at.

    `whole` is for a page that would mislead with a part of an import.
    """
    if not session.cached(datasets.list_datasets, "reviews"):
        _no_datasets()
        return None

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="gd-filters"):
        dataset = pick_dataset()
        if dataset is None:
            return None
        facets = session.cached(items.facets, (dataset.id,))
        key = _key(dataset)
        products = _several("products", facets.products, f"{key}-products", label_visibility="collapsed")
        search = search_box(t("filters.search"), f"{key}-search")
        with st.popover(t("filters.more"), icon=":material/tune:"), st.container(width=340):
            more = _more_filters(facets, key)
    chosen = Filter((dataset.id,), products=products, search=search, **more)

    with st.container():
        if phrases := describe(chosen):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                badges = Markup().join(ui.badge(phrase, "accent") for phrase in phrases)
                ui.html(Markup('<p class="gd-meta gd-chips">{}</p>').format(badges))
                st.button(t("filters.clear"), type="tertiary", icon=":material/close:", on_click=_clear)
        incomplete = dataset_jobs(dataset.id)
    # Rows are stored before they are scored, and charts of unscored rows would say that nothing is there.
    scored = Filter((dataset.id,), labels=SENTIMENTS, placeholder=False)
    waiting = whole and any(job.kind == "import" for job in incomplete)
    if waiting or (incomplete and not session.cached(items.count_items, scored)):
        if not incomplete[0].finished:
            ui.empty(t("filters.filling.title"), t("filters.filling.hint"), "hourglass_top")
        return None
    if not dataset.size:
        ui.empty(t("filters.hollow.title"), t("filters.hollow.hint"), page="datasets")
        return None
    return Scope(dataset, chosen, facets)


def no_match() -> None:
    ui.empty(t("filters.no_match.title"), t("filters.no_match.hint"), "search_off")
