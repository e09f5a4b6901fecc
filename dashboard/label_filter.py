"""The annotator's filter, for reviews and for stance sentences. It is kept apart from the merchant's."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from dashboard import session
from dashboard.filters import search_box
from dashboard.model_names import label_name
from dashboard.strings import t
from engine.labels import ASPECTS
from guandian.services import items, labels
from guandian.services.access import Dataset
from guandian.services.items import Filter


def dataset_filter(dataset: Dataset) -> Filter:
    facets = session.cached(items.facets, (dataset.id,))
    kept: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}

    def several(name: str, options: Sequence[Any], name_of: Callable[[Any], str] = str) -> tuple[Any, ...]:
        if len(options) < 2:
            return ()
        words, key = t(f"label.filter.{name}"), f"label-filter-{dataset.id}-{name}"
        return tuple(
            st.multiselect(words, options, None, name_of, key, placeholder=words, select_all=False, **kept)
        )

    with st.container(horizontal=True, gap="xsmall"):
        search = search_box(t("label.filter.search"), f"label-filter-{dataset.id}-search")
        predicted = several("predicted", labels.CHOICES[dataset.task][::-1], label_name)
        ratings, products = (
            several("ratings", facets.ratings, "{}★".format),
            several("products", facets.products),
        )
        aspect = None
        if dataset.kind == "reviews":
            words, key = t("label.filter.aspect"), f"label-filter-{dataset.id}-aspect"
            aspect = st.selectbox(
                words, ASPECTS, None, lambda each: t(f"common.aspect.{each}"), key, placeholder=words, **kept
            )
    return Filter(
        (dataset.id,),
        ratings=ratings,
        products=products,
        search=search,
        aspect=aspect,
        predicted=predicted,
    )
