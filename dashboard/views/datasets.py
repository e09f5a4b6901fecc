"""Import reviews, and look after the datasets."""

import streamlit as st

from dashboard import navigation, session, ui
from dashboard.dataset_list import dataset_list, import_lines
from dashboard.import_form import import_form
from dashboard.jobs import job_progress
from dashboard.strings import t
from guandian.services import importing, jobs


def _imports() -> None:
    """Those under way, whoever's page started them, and the outcome of the last that this page saw."""
    recent = jobs.list_jobs(*session.acting(), kind="import")
    for job in recent:
        if not job.finished:
            st.session_state.setdefault("last-import", job.id)
        elif job.id != st.session_state.get("last-import"):
            continue
        done = job.state == "done"
        with ui.panel(t("datasets.done") if done else t("datasets.under_way"), key=f"gd-job-{job.id}"):
            ui.scroll_to(f"gd-job-{job.id}")  # the button that starts it is a screen further down
            job_progress(job.id)
            if done:
                import_lines(importing.import_reports(*session.acting(), job_id=job.id), "last")
                if st.button(t("datasets.see_charts"), type="primary", icon=":material/monitoring:"):
                    session.choose_dataset(job.dataset_id)
                    navigation.go("overview")


def render() -> None:
    ui.header(t("nav.datasets"), t("datasets.lead"))
    with st.container():
        _imports()
    with ui.panel(t("datasets.add"), t("datasets.privacy")):
        import_form()
    dataset_list("reviews", "overview")
