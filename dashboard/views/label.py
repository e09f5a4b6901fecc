"""Label: one item after another by key, or many at once."""

import streamlit as st
from markupsafe import Markup

from dashboard import session, ui
from dashboard.annotator import ask_for_name, has_datasets, name_button, pick_work, picked_name
from dashboard.jobs import dataset_jobs
from dashboard.label_bulk import bulk_labelling
from dashboard.label_cards import answer_badges
from dashboard.label_deck import deck
from dashboard.label_filter import dataset_filter
from dashboard.strings import t
from engine.labels import Task
from guandian.services import labels, team
from guandian.services.access import Dataset
from guandian.services.queues import ORDERS, Queue


def _guidelines(dataset: Dataset, task: Task) -> None:
    rule = Markup('<p class="gd-rule">{} {}</p>')
    choices = labels.CHOICES.get(task, ())[::-1]
    rules = [rule.format(answer_badges(label), t(f"label.rule.{task}.{label}")) for label in choices]
    with ui.panel(t("label.guidelines"), t(f"label.rule.{task}.ask")):
        if rules:
            ui.html(Markup().join(rules))
        if own := session.cached(team.get_plan, dataset.id).guidelines:
            ui.html(Markup('<p class="gd-quote gd-accent">{}</p>').format(own))


def _one_by_one(name: str | None, dataset: Dataset, task: Task) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        order = st.selectbox(
            t("label.queue_name"),
            [order for order in ORDERS[task] if order != "disputed"],
            format_func=lambda each: t(f"label.queue.{each}.name"),
            key=f"label-queue-{task}",
            label_visibility="collapsed",
            filter_mode=None,
            width=240,
            persist_state="session",
        )
        ui.caption(t(f"label.queue.{order}.about"))
        blind = st.toggle(t("label.blind"), key="label-blind", persist_state="session")
    queue = Queue(dataset.id, task, order, dataset_filter(dataset) if order == "filter" else None)
    cards, side = st.columns([7, 3])
    with side:
        _guidelines(dataset, task)
    with cards:
        deck(name, queue, blind or order == "audit")


def render() -> None:
    ui.header(t("nav.label"), t("label.lead"))
    if not has_datasets():
        return
    name = picked_name()
    if name is None and not session.logged_in():
        ask_for_name()
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="gd-filters"):
        dataset, task = pick_work()
        name_button(name)
    with st.container():
        dataset_jobs(dataset.id)
    if task == "opinions":
        _one_by_one(name, dataset, task)
        return
    single, many = st.tabs([t("label.single"), t("label.many")], key="label-tabs", on_change="rerun")
    if many.open:
        with many:
            bulk_labelling(name, dataset_filter(dataset), task)
    else:
        with single:
            _one_by_one(name, dataset, task)
