"""Each item's history, the batches that labels came in, and files of labels."""

from collections.abc import Sequence
from pathlib import PurePath

import streamlit as st
from markupsafe import Markup

from dashboard import downloads, errors, session, ui
from dashboard.account_widgets import local_minute, person_name
from dashboard.annotator import annotator, picked_name
from dashboard.filters import search_box
from dashboard.label_cards import answer_badges, label_badges, plain
from dashboard.model_training import labelled_upload
from dashboard.strings import t
from dashboard.tables import table
from engine.labels import Task
from guandian.services import datasets, label_files, labels, team
from guandian.services.access import FILLED_WITH, MAX_NAME_LENGTH, Dataset
from guandian.services.items import Filter, Item
from guandian.services.labels import LabelRecord
from guandian.users import Permission

_PAGE_SIZE = 10
_FORMATS = ("csv", "jsonl", "json")


def _event(record: LabelRecord, history: Sequence[LabelRecord]) -> list[str]:
    about = next((each for each in history if each.id == record.undoes), record)
    said = label_badges(about.task, about.value or "")
    if record.undoes:
        how = t("team.history.undid", name=person_name(about.user))
    else:
        how = t("team.history.ruling") if record.adjudicated else t(f"team.method.{record.method}")
    return [
        local_minute(record.created_at),
        person_name(record.user),
        said if record.stands else Markup("<s>{}</s>").format(said),
        how,
    ]


def _history(item: Item) -> None:
    history = session.cached(labels.label_history, item.id)
    with st.container(border=True, gap="xsmall", key=f"gd-card-history-{item.id}"):
        ui.html(plain(item))
        if item.label and item.predicted:
            now = Markup('<p class="gd-meta gd-chips"><span>{}</span>{}<span>{}</span><span>{}</span>{}</p>')
            source = t(f"team.source.{item.label_source}")
            label, predicted = answer_badges(item.label), answer_badges(item.predicted)
            ui.html(now.format(t("team.history.now"), label, source, t("label.suggestion"), predicted))
        table([], (_event(record, history) for record in history))


def history_tab(dataset: Dataset, task: Task) -> None:
    chosen = Filter((dataset.id,), search=search_box(t("filters.search"), "history-search"))
    found = session.cached(team.lately_labelled, chosen)
    if not found:
        ui.empty(t("team.history.none"), icon="history")
    with ui.paged(len(found), _PAGE_SIZE, f"history-{hash(chosen)}") as page:
        for item in found[page]:
            _history(item)


@errors.callback
def _withdraw(batch_id: int) -> None:
    count = labels.withdraw_batch(session.workspace(), annotator(picked_name()), batch_id)
    ui.toast(t("team.batches.withdrawn", n=count), "undo")


def _batch(batch: team.BatchRecord) -> None:
    user, line = session.user(), Markup('<p class="gd-meta"><b>{}</b>{}<span>{}</span><span>{}</span></p>')
    card = st.container(border=True, key=f"gd-card-batch-{batch.id}")
    with card, st.container(horizontal=True, vertical_alignment="center"):
        count = t("team.batches.count", standing=batch.standing, n=batch.size)
        method = ui.badge(t(f"team.method.{batch.method}"))
        ui.html(line.format(person_name(batch.user), method, count, local_minute(batch.created_at)))
        if batch.standing and (batch.user_id == user.id or user.can(Permission.REVIEW)):
            with st.popover(t("team.batches.withdraw"), key=f"ask-withdraw-{batch.id}"):
                ui.caption(t("team.batches.warning"))
                words = t("team.batches.confirm", n=batch.standing)
                st.button(words, f"withdraw-{batch.id}", on_click=_withdraw, args=(batch.id,), type="primary")


def batches_tab(dataset: Dataset, task: Task) -> None:
    batches = session.cached(team.list_batches, dataset.id)
    if not batches:
        ui.empty(t("team.batches.none"), t("team.batches.note"), "layers")
        return
    ui.caption(t("team.batches.note"))
    with ui.paged(len(batches), _PAGE_SIZE, f"batches-{dataset.id}") as page:
        for batch in batches[page]:
            _batch(batch)


def import_form(dataset: Dataset | None) -> None:
    """Into this dataset, unless another name is given."""
    attempt = st.session_state.setdefault("label-imports", 0)
    with ui.panel(t("team.files.import"), t("team.files.import_note")):
        files = labelled_upload(
            dataset.task if dataset else "sentiment", f"label-file-{attempt}", several=False
        )
        suggested = dataset.name if dataset else PurePath(files[0].name).stem if files else ""
        name = st.text_input(t("team.files.into"), suggested[:MAX_NAME_LENGTH], MAX_NAME_LENGTH)
        if st.button(t("team.files.run"), type="primary", disabled=not files, icon=":material/upload:"):
            with errors.shown(), st.spinner(t("common.job.running")):
                # A name that was only picked owns nothing, so the dataset is opened as the real user.
                if dataset is None or name != dataset.name:
                    dataset = datasets.open_dataset(
                        *session.acting(), name, dataset.kind if dataset else "reviews"
                    )
                done = label_files.import_labels(
                    session.workspace(), annotator(picked_name()), dataset.id, files[0]
                )
                session.choose_dataset(dataset.id)
                st.session_state["label-imports"] += 1
                st.session_state["label-imported"] = t("team.files.done", n=done.labelled, added=done.added)
                st.rerun()


def files_tab(dataset: Dataset, task: Task) -> None:
    with st.grid(2, min_column_width=380):
        if dataset.managed_by(session.user()) and session.user().can(FILLED_WITH[dataset.kind]):
            import_form(dataset)
        with ui.panel(t("team.files.export"), t("team.files.export_note")):
            for kind in _FORMATS:
                downloads.link(
                    t(f"team.files.format.{kind}"),
                    f"labels.{kind}",
                    downloads.bytes_of(label_files.export_labels, dataset.id, kind),
                    f"labels-{kind}",
                    icon=":material/download:",
                )
