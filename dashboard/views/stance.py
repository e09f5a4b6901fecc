"""Stance: which sentences support a target, and which oppose it."""

from pathlib import PurePath

import streamlit as st

from dashboard import errors, policy_widgets, session, ui
from dashboard.check_form import text_or_file
from dashboard.dataset_list import dataset_list
from dashboard.stance_results import show_results
from dashboard.strings import say, t
from engine.policy.reading import File
from guandian.services import datasets, policy_samples, stance
from guandian.services.datasets import Dataset

_TEXT = "stance-text"
_PRESELECTED = 4


def render() -> None:
    ui.header(t("nav.stance"), t("stance.lead"))
    kept = {each.id: each for each in datasets.list_datasets(*session.acting(), "stance")}
    opened = session.chosen_dataset()
    policy_widgets.start_at_top(opened or 0)
    with st.expander(t("stance.new"), opened not in kept, key=f"stance-new-{opened}", icon=":material/add:"):
        from_text, from_table = st.tabs([t("stance.from_text"), t("stance.from_table")])
        for tab, form in ((from_text, _text_form), (from_table, _table_form)):
            with tab, errors.shown():
                if made := form():
                    session.choose_dataset(made.id)
                    st.rerun()
    for refusal in st.session_state.pop("stance-rejected", ()):
        ui.notice(refusal, "warning")
    if opened in kept:
        show_results(kept[opened])
    dataset_list("stance", "stance")


def _text_form() -> Dataset | None:
    text = text_or_file(t("stance.text"), t("stance.text_hint"), _TEXT)
    suggested = session.cached(stance.suggested_targets, text)
    # Targets that a person typed are kept when an edit of the text changes the suggestions.
    typed = st.session_state.get("stance-typed", [])
    key = f"stance-targets-{hash(tuple(suggested))}"
    targets = st.multiselect(
        t("stance.targets"),
        list(dict.fromkeys((*typed, *suggested))),
        typed or suggested[:_PRESELECTED],
        key=key,
        placeholder=t("stance.targets_hint"),
        accept_new_options=True,
        on_change=lambda: st.session_state.update(
            {"stance-typed": [each for each in st.session_state[key] if each not in suggested]}
        ),
    )
    ui.caption(t("stance.targets_help"))
    with st.container(horizontal=True):
        run = st.button(t("stance.run"), type="primary", icon=":material/balance:")
        sample = st.button(t("stance.try_sample"), icon=":material/science:")
    if not (run or sample):
        return None
    with st.spinner(t("stance.running")):
        if sample:
            return policy_samples.analyse_sample(*session.acting())
        return stance.analyse_text(*session.acting(), text, targets)


def _table_form() -> Dataset | None:
    upload = st.file_uploader(t("stance.table_hint"), key="stance-table")
    if not st.button(t("stance.run_table"), type="primary", disabled=upload is None) or upload is None:
        return None
    with st.spinner(t("stance.running")):
        table = stance.read_pairs(*session.acting(), File(ui.file_name(upload), upload.getvalue()))
        pairs = list(zip(table.examples["text"], table.examples["target"], strict=True))
        made = stance.analyse_pairs(*session.acting(), PurePath(ui.file_name(upload)).stem, pairs)
    if table.rejected:
        first = table.rejected[0]
        refusal = t("stance.rejected", n=len(table.rejected), row=first.row, reason=say(first.reason))
        st.session_state["stance-rejected"] = [refusal]
    return made
