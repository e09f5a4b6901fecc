"""Team: progress and agreement, settling disagreements, history, batches, the plan, and files of labels."""

import streamlit as st

from dashboard import session, ui
from dashboard.annotator import ask_for_name, has_datasets, name_button, pick_work, picked_name
from dashboard.label_deck import deck
from dashboard.strings import t
from dashboard.team_progress import plan_tab, progress_tab
from dashboard.team_records import batches_tab, files_tab, history_tab, import_form
from engine.labels import Task
from guandian.services.access import Dataset
from guandian.services.queues import Queue
from guandian.users import Permission


def _disputes_tab(dataset: Dataset, task: Task) -> None:
    name = picked_name()
    if name is None and not session.logged_in():
        ask_for_name()
        return
    ui.caption(t("label.queue.disputed.about"))
    deck(name, Queue(dataset.id, task, "disputed"))


def render() -> None:
    ui.header(t("nav.team"), t("team.lead"))
    if imported := st.session_state.pop("label-imported", None):
        ui.notice(imported, "success")
    if not has_datasets():
        if session.user().can(Permission.IMPORT):
            import_form(None)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="gd-filters"):
        dataset, task = pick_work()
        name_button(picked_name())
    parts = {
        "progress": progress_tab,
        "disputes": _disputes_tab,
        "history": history_tab,
        "batches": batches_tab,
        "plan": plan_tab,
        "files": files_tab,
    }
    if not session.user().can(Permission.REVIEW):
        del parts["disputes"]
    tabs = st.tabs([t(f"team.tab.{name}") for name in parts], key="team-tabs", on_change="rerun")
    for tab, draw in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab:
                draw(dataset, task)
