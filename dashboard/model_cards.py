"""Each model's card, and the choice of the one in use."""

from collections.abc import Iterable, Sequence

import streamlit as st
from markupsafe import Markup

from dashboard import errors, session, ui
from dashboard.account_widgets import person_name
from dashboard.jobs import job_progress
from dashboard.model_names import architecture_name, label_name, model_name
from dashboard.strings import say, subject, t
from guandian.services import models
from guandian.services.models import ModelVersion
from guandian.users import Permission

_RESCORING = "models-rescoring"
_FIGURES = ("accuracy", "f1")


def model_cards(known: Sequence[ModelVersion]) -> None:
    if job_id := st.session_state.get(_RESCORING):
        job_progress(job_id)
    for task in ("sentiment", "stance", "opinions"):
        ui.html(Markup('<h2 class="gd-task">{}</h2>').format(t(f"models.task.{task}")))
        with st.grid(3, min_column_width=290):
            for model in sorted(known, key=lambda each: not each.active):
                if model.task == task:
                    with st.container(border=True, height="stretch", key=f"gd-card-model-{model.key}"):
                        ui.html(_card(model))
                        _actions(model)


def _set_name(name: str) -> str:
    """A card may name a data set that has no translation."""
    key = f"models.set.{name}"
    return t(key) if key in subject("models") else name


def _credits(model: ModelVersion) -> list[str]:
    """Cards are in English. Any other line, such as the name of a user's file, is shown as it is."""
    known = {each.en: each for key, each in subject("models").items() if key.startswith("models.credit.")}
    lines = [say(known[line]) if line in known else line for line in model.card.data]
    if stock := model.detail.get("stock"):
        lines[-1:] = [t("retrain.data", n=stock["learn"], datasets=len(stock["datasets"]))]
    return lines


def figures_table(model: ModelVersion) -> Markup:
    sets = {name: figures for name, figures in model.card.metrics.items() if name != "speed"}
    if not sets:
        return Markup('<p class="gd-caption">{}</p>').format(t("models.unmeasured"))
    shown = [each for each in _FIGURES if any(each in figures for figures in sets.values())]

    def row(name: str, cells: Iterable[str]) -> Markup:
        return Markup("<tr><th>{}</th>{}</tr>").format(
            name, Markup().join(map(Markup("<td>{}</td>").format, cells))
        )

    head = row(t("models.measured_on"), (t(f"models.figure.{each}") for each in shown))
    body = Markup().join(
        row(_set_name(name), (f"{figures[each]:.1%}" if each in figures else "–" for each in shown))
        for name, figures in sets.items()
    )
    return Markup('<table class="gd-figures"><thead>{}</thead>{}</table>').format(head, body)


def _card(model: ModelVersion) -> Markup:
    card = model.card
    if model.created_at:
        about = t(
            "models.made",
            architecture=architecture_name(card.architecture),
            owner=person_name(model.owner),
            day=model.created_at,
        )
        limits = t("models.own_limits")
    else:
        about, limits = t(f"models.shipped.{model.key}.about"), t(f"models.shipped.{model.key}.limits")
    facts = {}
    if card.task != "opinions":
        facts["classes"] = [" / ".join(map(label_name, card.labels[::-1]))]
    if speed := card.metrics.get("speed"):
        facts["speed"] = [t("models.per_second", n=speed["per_second"])]
    facts |= {"limits": [limits], "data": _credits(model)}
    listed = (
        Markup("<dt>{}</dt>").format(t(f"models.fact.{name}"))
        + Markup().join(map(Markup("<dd>{}</dd>").format, lines))
        for name, lines in facts.items()
        if lines
    )
    return Markup(
        '<div class="gd-model"><h3 class="gd-name">{} {}</h3><p class="gd-caption">{}</p>{}<dl>{}</dl></div>'
    ).format(
        model_name(model),
        ui.badge(t("models.in_use"), "accent") if model.active else finding_badge(model),
        about,
        figures_table(model),
        Markup().join(listed),
    )


@errors.callback
def _use(model: ModelVersion) -> None:
    job = models.promote(*session.acting(), model.key)
    st.session_state[_RESCORING] = job and job.id
    ui.toast(t("models.now_in_use", name=model_name(model)))


@errors.callback
def _delete(model: ModelVersion) -> None:
    models.delete_version(*session.acting(), model.version)


def use_button(model: ModelVersion) -> None:
    """For an administrator: the button that puts the model in use, or why there is none."""
    if model.active or not session.user().can(Permission.PROMOTE):
        return
    if model.barred:
        ui.caption(say(model.barred))
        return
    with st.popover(t("models.use"), key=f"ask-use-{model.key}"):
        ui.caption(t("models.use_note"))
        st.button(t("models.use_confirm"), f"use-{model.key}", on_click=_use, args=(model,), type="primary")


def finding_badge(model: ModelVersion) -> Markup:
    """How a retrained model compared with the one that it started from."""
    if not (finding := model.detail.get("finding")):
        return Markup()
    return ui.badge(t(f"retrain.finding.{finding}"), "positive" if finding == "better" else "warning")


def _actions(model: ModelVersion) -> None:
    if model.active:
        return
    with st.container(horizontal=True):
        use_button(model)
        if model.created_at and session.user().can(Permission.TRAIN):
            with st.popover(t("common.delete"), type="tertiary", key=f"ask-delete-{model.key}"):
                ui.caption(t("models.delete_note"))
                st.button(t("models.delete_confirm"), f"delete-{model.key}", on_click=_delete, args=(model,))
