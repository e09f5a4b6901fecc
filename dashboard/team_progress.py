"""How far a dataset's labelling has come, who did it, and how well they agree."""

import streamlit as st

from dashboard import errors, session, ui
from dashboard.account_widgets import local_minute, person_name
from dashboard.strings import t
from dashboard.tables import table
from engine.labels import Task
from guandian.services import team
from guandian.services.access import Dataset
from guandian.users import Permission

_METHODS = ("blind", "audit", "accepted", "changed", "correction", "bulk", "import")


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def _verdict(alpha: float | None) -> str:
    """Krippendorff's own bounds."""
    if alpha is None:
        return t("team.alpha.none")
    return t(f"team.alpha.{'reliable' if alpha >= 0.8 else 'tentative' if alpha >= 0.667 else 'poor'}")


def progress_tab(dataset: Dataset, task: Task) -> None:
    done, agreed = (
        session.cached(team.progress, dataset.id, task),
        session.cached(team.agreement, dataset.id, task),
    )
    share = t("team.labelled_of", share=done.labelled / max(1, done.items), n=done.items)
    ui.stats(
        [
            ui.Stat(t("team.labelled"), f"{done.labelled:,}", share),
            ui.Stat(t("team.shared"), f"{agreed.items:,}", t("team.shared_note")),
            ui.Stat(t("team.disputed"), f"{done.disputed:,}", t("team.disputed_note")),
            ui.Stat(t("team.alpha.name"), _figure(agreed.alpha), _verdict(agreed.alpha)),
        ]
    )
    if not done.annotators:
        ui.empty(t("team.nobody.title"), t("team.nobody.hint"), "groups", page="label")
        return
    used = [method for method in _METHODS if any(method in each.methods for each in done.annotators)]
    with ui.panel(t("team.people")):
        table(
            [
                t("team.who"),
                t("team.labels"),
                *(t(f"team.method.{each}") for each in used),
                t("team.skipped"),
                t("team.latest"),
            ],
            (
                [
                    person_name(each.name),
                    f"{sum(each.methods.values()):,}",
                    *(f"{each.methods.get(method, 0):,}" for method in used),
                    f"{each.skipped:,}",
                    local_minute(each.latest) if each.latest else "–",
                ]
                for each in done.annotators
            ),
        )
    with ui.panel(t("team.pairs.title"), t("team.pairs.note" if agreed.pairs else "team.pairs.none")):
        if agreed.pairs:
            table(
                [t("team.who"), t("team.pairs.items"), t("team.pairs.agreed"), t("team.pairs.kappa")],
                (
                    [
                        f"{person_name(pair.one)} · {person_name(pair.other)}",
                        f"{pair.items:,}",
                        f"{pair.agreed / pair.items:.0%}",
                        _figure(pair.kappa),
                    ]
                    for pair in agreed.pairs
                ),
            )


def plan_tab(dataset: Dataset, task: Task) -> None:
    plan = session.cached(team.get_plan, dataset.id)
    locked = not (dataset.managed_by(session.user()) or session.user().can(Permission.REVIEW))
    with st.form(f"plan-{dataset.id}"):
        with st.container(horizontal=True):
            overlap = st.number_input(
                t("team.plan.overlap"), 0, 100, plan.overlap, 5, disabled=locked, width=260
            )
            readers = st.number_input(
                t("team.plan.readers"), 2, team.MOST_READERS, plan.readers, disabled=locked, width=260
            )
        ui.caption(t("team.plan.note"))
        guidelines = st.text_area(
            t("team.plan.guidelines"), plan.guidelines, 160, team.MAX_GUIDELINES, disabled=locked
        )
        if st.form_submit_button(t("common.save"), type="primary", disabled=locked):
            with errors.shown():
                team.set_plan(*session.acting(), dataset.id, team.Plan(overlap, readers, guidelines.strip()))
                ui.toast(t("team.plan.saved"))
