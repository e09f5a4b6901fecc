"""Retrain: what there is to learn from, the job and its verdict, and the versions."""

import streamlit as st
from markupsafe import Markup

from dashboard import errors, navigation, session, ui
from dashboard.account_widgets import local_minute
from dashboard.annotator import pick_task
from dashboard.jobs import job_progress
from dashboard.model_cards import finding_badge, use_button
from dashboard.model_names import model_name
from dashboard.retrain_results import comparison, curves, flips
from dashboard.strings import say, t
from engine.labels import Task
from guandian.services import jobs, lessons, models, retraining
from guandian.services.models import ModelVersion
from guandian.users import Permission

_start = errors.callback(lambda task: retraining.start_retraining(*session.acting(), task))
_roll_back = errors.callback(lambda task: models.roll_back(*session.acting(), task))


def _stock(task: Task, busy: bool) -> None:
    stock = session.cached(lessons.take_stock, task)
    with ui.panel(t("retrain.stock.title"), t("retrain.stock.note")):
        ui.stats(
            [
                ui.Stat(
                    t("retrain.stock.learn"),
                    f"{stock.learn:,}",
                    t("retrain.stock.least", n=lessons.FEWEST_TO_LEARN),
                ),
                ui.Stat(
                    t("retrain.stock.judge"),
                    f"{stock.judge:,}",
                    t("retrain.stock.least", n=lessons.FEWEST_TO_JUDGE),
                ),
                ui.Stat(t("retrain.stock.unfair"), f"{stock.unfair:,}", t("retrain.stock.unfair_note")),
                ui.Stat(t("team.disputed"), f"{stock.disputed:,}", t("retrain.stock.disputed_note")),
            ]
        )
        if barred := [
            each.name for each in session.cached(lessons.teaching_datasets, task) if not each.allow_training
        ]:
            ui.caption(t("retrain.stock.barred", names=", ".join(barred)))
        if not stock.enough:
            ui.notice(say(retraining.REASONS["too_few"]))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                t("retrain.run"),
                on_click=_start,
                args=(task,),
                type="primary",
                icon=":material/model_training:",
                disabled=busy or not stock.enough,
            )
            navigation.link("label", t("retrain.label_more"))


@st.fragment(run_every=1)
def _live_curves(job_id: int) -> None:
    if run := retraining.read_retraining(jobs.get_job(*session.acting(), job_id).detail):
        curves(run, "live")


def _latest(job: jobs.Job, in_use: str) -> None:
    """From the store, so that a reload shows the same."""
    job = job_progress(job.id)
    run = retraining.read_retraining(job.detail)
    if not job.finished:
        _live_curves(job.id)
    elif job.state == "done" and run and run.reason and run.finding != "too_few":
        if run.promoted and run.version != in_use:
            ui.notice(t("retrain.since_replaced"))
        else:
            ui.notice(say(run.reason), "success" if run.finding in ("better", "awaiting") else "warning")
        comparison(run)
        curves(run, "done")
        flips(run)


def _described(version: ModelVersion) -> Markup:
    facts: list[str] = [local_minute(version.created_at) if version.created_at else t("retrain.shipped")]
    if version.owner and session.logged_in():
        facts.append(version.owner)
    if (run := retraining.read_retraining(version.detail)) and run.changes:
        accuracy = run.changes[0]
        facts += [
            t("retrain.data", n=run.stock["learn"], datasets=len(run.stock["datasets"])),
            t("retrain.figures", before=accuracy.before, after=accuracy.after, n=run.stock["judge"]),
            finding_badge(version),
        ]
    return Markup('<div><p class="gd-name">{} {}</p><p class="gd-meta">{}</p></div>').format(
        model_name(version),
        ui.badge(t("models.in_use"), "accent") if version.active else "",
        Markup().join(map(Markup("<span>{}</span>").format, facts)),
    )


def _versions(task: Task, versions: list[ModelVersion]) -> None:
    ui.html(Markup('<h2 class="gd-task">{}</h2>').format(t("retrain.versions")))
    for version in versions:
        if not (version.created_at or version.active or version.key == models.DEFAULTS[task]):
            continue
        card = st.container(border=True, key=f"gd-card-version-{version.key}")
        with card, st.container(horizontal=True, vertical_alignment="center"):
            ui.html(_described(version))
            if not session.user().can(Permission.PROMOTE):
                continue
            if version.active and version.key != models.DEFAULTS[task]:
                st.button(t("retrain.roll_back"), icon=":material/undo:", on_click=_roll_back, args=(task,))
            elif version.detail.get("finding", "better") == "better":
                use_button(version)


def render() -> None:
    ui.header(t("nav.retrain"), t("retrain.lead"))
    task = pick_task(("sentiment", "opinions", "stance"), "retrain-task")
    job = retraining.latest_retraining(*session.acting(), task)
    versions = session.cached(models.list_versions, task, True)
    _stock(task, busy=bool(job and not job.finished))
    with st.container():
        for rescoring in jobs.list_jobs(*session.acting(), kind="rescore", unfinished=True):
            ui.caption(t("retrain.rescoring"))
            job_progress(rescoring.id)
    with st.container():
        if job:
            _latest(job, next(version.version for version in versions if version.active))
    _versions(task, versions)
