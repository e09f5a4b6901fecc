"""Training a new model on uploaded files of labelled examples."""

from collections.abc import Sequence
from pathlib import PurePath

import streamlit as st

from dashboard import errors, session, ui
from dashboard.jobs import job_progress
from dashboard.model_cards import figures_table
from dashboard.model_names import architecture_name, label_name, model_name
from dashboard.strings import say, t
from engine.labels import Task
from engine.networks import architectures_for
from engine.readers.results import LabelledFile
from guandian.services import jobs, training
from guandian.services.models import ModelVersion

_TASKS: tuple[Task, ...] = ("sentiment", "stance")
_ROUND = "train-round"


def labelled_upload(task: Task, key: str, several: bool) -> list[LabelledFile]:
    """The uploaded files, each with what was found in it. None of them, if one cannot be read."""
    given = st.file_uploader(t(f"models.file.{task}"), accept_multiple_files=several, key=key)
    uploads = given if isinstance(given, list) else [given] if given else []
    earlier, read = st.session_state.get(f"{key}-read", {}), {}
    for upload in uploads:
        with errors.shown():
            which = (upload.file_id, task)
            read[which] = earlier.get(which) or training.read_examples(
                *session.acting(), upload.getvalue(), ui.file_name(upload), task
            )
            _describe(read[which])
    st.session_state[f"{key}-read"] = read
    return list(read.values()) if len(read) == len(uploads) else []


def _describe(file: LabelledFile) -> None:
    counts = file.examples["label"].value_counts().items()
    classes = " · ".join(f"{label_name(str(label))} {count:,}" for label, count in counts)
    ui.caption(t("models.file.found", name=file.name, n=len(file.examples), classes=classes))
    if file.rejected:
        row, _, reason = file.rejected[0]
        ui.notice(t("stance.rejected", n=len(file.rejected), row=row, reason=say(reason)), "warning")


def training_form(known: Sequence[ModelVersion]) -> None:
    _progress(known)
    attempt = st.session_state.setdefault(_ROUND, 0)
    with ui.panel(t("models.train.title"), t("models.train.note")):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            tasks = {each: t(f"models.task.{each}") for each in _TASKS}
            task = ui.switch(t("models.train.task"), tasks, "train-task", label_visibility="visible")
            architecture = st.selectbox(
                t("models.train.architecture"),
                architectures_for(task),
                format_func=architecture_name,
                key=f"train-architecture-{task}",
                width=380,
            )
        files = labelled_upload(task, f"train-files-{attempt}", several=True)
        suggestion = PurePath(files[0].name).stem[:60] if files else ""
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input(
                t("models.train.name"), key=f"train-name-{attempt}", placeholder=suggestion, width=380
            )
            clicked = st.button(
                t("models.train.run"), type="primary", disabled=not files, icon=":material/model_training:"
            )
        if clicked:
            with st.spinner(t("models.train.starting")):
                training.start_training(*session.acting(), files, architecture, name.strip() or suggestion)
            st.session_state[_ROUND] = attempt + 1
            st.rerun()


def _progress(known: Sequence[ModelVersion]) -> None:
    """The trainings under way, and how the latest ended. They come from the store, to survive a reload."""
    for place, job in enumerate(jobs.list_jobs(*session.acting(), kind="train")):
        if place == 0 or not job.finished:
            job_progress(job.id)
        made = next((model for model in known if model.key == job.detail.get("version")), None)
        if place == 0 and job.finished and made:
            with ui.panel(
                t("models.train.done", name=model_name(made)), t("models.train.next"), key="trained"
            ):
                ui.html(figures_table(made))
