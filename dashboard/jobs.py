"""A background job's progress."""

import streamlit as st

from dashboard import errors, session, ui
from dashboard.strings import say, t
from guandian.services import jobs


@errors.callback
def _cancel(job_id: int) -> None:
    jobs.cancel_job(*session.acting(), job_id)


@st.fragment(run_every=0.7)
def _live(job_id: int) -> None:
    job = jobs.get_job(*session.acting(), job_id)
    if job.finished:
        st.rerun()
    doing = say(job.message) if job.message else t(f"common.job.{job.state}")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(job.fraction, ui.md(f"{doing} · {job.fraction:.0%}"))
        st.button(t("common.cancel"), key=f"cancel-job-{job_id}", on_click=_cancel, args=(job_id,))


def job_progress(job_id: int) -> jobs.Job:
    """A bar that follows the job and draws the page again when it ends; or why the job did not finish."""
    job = jobs.get_job(*session.acting(), job_id)
    if not job.finished:
        _live(job_id)
    elif job.state == "failed":
        why = say(job.message) if job.message else t("common.failed")
        ui.notice(t("datasets.broke_off", why=why) if job.kind == "import" else why, "error")
    elif job.state == "cancelled":
        ui.notice(t("common.job.cancelled"), "warning")
    return job


def dataset_jobs(dataset_id: int) -> list[jobs.Job]:
    """Shows and returns those under way, or else the last job or import if it failed.

    Otherwise a part would pass for the whole.
    """
    latest = jobs.list_jobs(*session.acting(), dataset_id=dataset_id)
    unfinished = [job for job in latest if not job.finished]
    imports = [job for job in latest if job.kind == "import"]
    failed = [job for job in imports[:1] + latest[:1] if job.state == "failed"]
    return [job_progress(job.id) for job in unfinished or failed[:1]]
