"""From files or pasted text, through a preview whose columns can be changed, to an import job."""

from dataclasses import dataclass, fields, replace
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import errors, session, ui
from dashboard.strings import say, t
from engine.errors import NoColumnError
from engine.limits import MAX_FILE_BYTES, MEGABYTE
from engine.readers.results import Columns, ReviewFile
from guandian.services import datasets, importing

_PREVIEW_ROWS = 5
_FIELDS = [field.name for field in fields(Columns)]


@dataclass(frozen=True)
class Source:
    key: str
    name: str
    data: bytes


def _sources(attempt: int) -> list[Source]:
    upload, paste = st.tabs([t("datasets.upload"), t("datasets.paste")])
    files = upload.file_uploader(
        t("datasets.formats", limit=MAX_FILE_BYTES // MEGABYTE),
        accept_multiple_files=True,
        key=f"files-{attempt}",
    )
    text = paste.text_area(t("datasets.paste_hint"), height=160, key=f"pasted-{attempt}")
    # A text area reports its text when it loses the focus, and this button is where the focus can go.
    paste.button(t("datasets.preview"))
    sources = [Source(file.file_id, ui.file_name(file), file.getvalue()) for file in files]
    if text.strip():
        sources.append(Source(f"pasted-{hash(text)}", t("datasets.pasted"), text.encode(errors="replace")))
    return sources


def _read(source: Source, columns: Columns | None, first: Columns | None = None) -> ReviewFile:
    """A large file takes seconds to read, so this reading is kept, beside the `first` that it changes."""
    kept: dict[Columns | None, ReviewFile] = st.session_state["readings"].setdefault(source.key, {})
    if columns not in kept:
        with st.spinner(t("datasets.reading")):
            reading = importing.preview(*session.acting(), source.data, source.name, columns)
        for other in kept.keys() - {first}:
            del kept[other]
        kept[columns] = reading
    return kept[columns]


def _ask_for_text(source: Source, headers: tuple[str, ...]) -> str | None:
    question = st.container()
    text = st.selectbox(
        t("datasets.column.text"),
        headers,
        index=None,
        placeholder=t("datasets.choose_column"),
        key=f"text-column-{source.key}",
        width=320,
    )
    with question:
        ui.notice(t("datasets.which_column", name=source.name), "warning" if text is None else "info")
    return text


def _choose_columns(found: ReviewFile, names: list[str], key: str) -> Columns:
    chosen: dict[str, Any] = {}
    with st.grid(4, min_column_width=170):
        for name in names:
            label, value = t(f"datasets.column.{name}"), getattr(found.columns, name)
            look: dict[str, Any] = {"key": f"column-{key}-{name}", "placeholder": t("datasets.no_column")}
            if name == "sku":
                chosen[name] = tuple(st.multiselect(label, found.headers, value, select_all=False, **look))
            else:
                options = found.headers if name == "text" else ("", *found.headers)
                look["format_func"] = lambda header: header or t("datasets.no_column")
                chosen[name] = st.selectbox(label, options, options.index(value), **look)
    return replace(found.columns, **chosen)


def _sample(file: ReviewFile) -> pd.DataFrame:
    """The first reviews as they will be stored."""
    head = file.reviews.head(_PREVIEW_ROWS)
    shown = head[[name for name in _FIELDS if head[name].notna().any()]].astype("string").fillna("")
    return shown.rename(columns=lambda name: t(f"datasets.column.{name}"))


def _preview(source: Source, alone: bool) -> ReviewFile | None:
    """None for a file that cannot be read, whose message is shown in its place."""
    with errors.shown():
        given, names = None, _FIELDS
        try:
            file = _read(source, None)
        except NoColumnError as error:
            if len(error.headers) < 2:
                raise
            if (text := _ask_for_text(source, error.headers)) is None:
                return None
            given, names = Columns(text=text), [name for name in _FIELDS if name != "text"]
            file = _read(source, given)
        summary = t("datasets.found", name=source.name, n=len(file.reviews))
        with st.expander(ui.md(summary), expanded=alone, icon=":material/description:"):
            if len(file.headers) > 1:
                ui.caption(t("datasets.columns_found"))
                columns = _choose_columns(file, names, f"{source.key}-{hash(given)}")
                file = file if columns == file.columns else _read(source, columns, given)
            st.dataframe(_sample(file), hide_index=True)
            for note in file.notes:
                ui.notice(say(note), "warning")
            if file.rejected:
                ui.notice(t("datasets.will_reject", n=len(file.rejected)), "warning")
        return file
    return None


def _destination(suggestion: str, attempt: int) -> str | int:
    own = [
        each
        for each in datasets.list_datasets(*session.acting(), "reviews")
        if each.owner_id == session.user().id
    ]
    names = {each.id: each.name for each in own}
    if names:
        existing = st.selectbox(
            t("datasets.into"),
            (0, *names),
            format_func=lambda id: names.get(id, t("datasets.new")),
            key=f"into-{attempt}",
        )
        if existing:
            return existing
    # Scrapers give every product's file one name, and a rival's reviews cannot be taken out again.
    free = datasets.free_name(*session.acting(), suggestion)
    return st.text_input(t("datasets.name"), free, key=f"name-{attempt}-{free}")


def import_form() -> None:
    """Once a job has started, the form is empty again and `last-import` in the session names the job."""
    attempt = st.session_state.setdefault("import-round", 0)
    sources = _sources(attempt)
    readings = st.session_state.get("readings", {})
    st.session_state["readings"] = {each.key: readings[each.key] for each in sources if each.key in readings}
    files = [file for source in sources if (file := _preview(source, alone=len(sources) == 1))]
    if not files:
        return

    with st.container(horizontal=True, vertical_alignment="bottom"):
        destination = _destination(PurePath(files[0].name).stem[:60].strip() or t("datasets.new"), attempt)
        label = t("datasets.import", n=sum(len(file.reviews) for file in files))
        clicked = st.button(label, type="primary", icon=":material/upload:", key=f"import-{attempt}")
    if clicked:
        with errors.shown(), st.spinner(t("datasets.starting")):
            if isinstance(destination, str):
                destination = datasets.free_name(*session.acting(), destination)
            job = importing.start_import(*session.acting(), destination, files)
            st.session_state.update({"last-import": job.id, "import-round": attempt + 1})
            session.choose_dataset(job.dataset_id)
            st.rerun()
