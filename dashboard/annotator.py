"""Who is labelling, and on what. Where there are no accounts, a person picks a name."""

import streamlit as st

from dashboard import session, ui
from dashboard.filters import pick_dataset
from dashboard.sample import sample_button
from dashboard.strings import t
from engine.labels import Task
from guandian.services import datasets, people
from guandian.services.access import MAX_NAME_LENGTH, Dataset
from guandian.services.queues import TASKS
from guandian.users import User

_NAME = "annotator-name"


def _named(user: User, name: str) -> User:
    workspace = session.workspace()
    return workspace.cached(("annotator", user, name), None, lambda: people.pick_name(workspace, user, name))


def annotator(name: str | None) -> User:
    return session.user() if name is None or session.logged_in() else _named(session.user(), name)


def picked_name() -> str | None:
    """After a reload, the one in the address."""
    if session.logged_in():
        return None
    name = st.session_state.setdefault(_NAME, st.query_params.get("name", "").strip()[:MAX_NAME_LENGTH])
    if name:
        st.query_params["name"] = name
    return name or None


def _pick(name: str) -> None:
    st.session_state[_NAME] = name.strip()
    st.query_params.pop("name", None)


def ask_for_name() -> None:
    with ui.panel(t("label.name.title"), t("label.name.why")):
        with st.form("annotator", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input(t("label.name.field"), max_chars=MAX_NAME_LENGTH, key="new-name", width=280)
            st.form_submit_button(
                t("label.name.start"), type="primary", on_click=lambda: _pick(st.session_state["new-name"])
            )
        with st.container(horizontal=True, gap="xsmall"):
            for known in people.list_users(*session.acting()):
                if known.id != session.user().id:
                    st.button(
                        ui.md(known.name),
                        on_click=_pick,
                        args=(known.name,),
                        key=f"name-{known.id}",
                        icon=":material/person:",
                    )


def name_button(name: str | None) -> None:
    if name:
        st.button(
            ui.md(name), icon=":material/person:", help=t("label.name.change"), on_click=_pick, args=("",)
        )


def has_datasets() -> bool:
    """Says what to do if there are none."""
    if session.cached(datasets.list_datasets, None):
        return True
    ui.empty(t("label.none.title"), t("label.none.hint"), "sell", page="datasets")
    with st.container(horizontal_alignment="center"):
        sample_button()
    return False


def pick_work() -> tuple[Dataset, Task]:
    """A dataset, and one of its tasks."""
    dataset = pick_dataset(None)
    assert dataset is not None
    return dataset, pick_task(TASKS[dataset.kind], "label-task")


def pick_task(tasks: tuple[Task, ...], key: str) -> Task:
    names = {task: t(f"label.tasks.{task}") for task in tasks}
    return ui.switch(t("label.task"), names, key, label_visibility="collapsed", persist_state="session")
