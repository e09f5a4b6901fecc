"""Adding documents to a library: files, a folder or pasted text."""

from collections import Counter

import streamlit as st

from dashboard import policy_widgets, session, ui
from dashboard.policy_widgets import kind_name, place_name
from dashboard.strings import say, t
from engine.policy.reading import File, is_clutter
from guandian.services import documents, libraries
from guandian.services.documents import Additions
from guandian.services.libraries import Library

_ROUND, _OUTCOME = "library-add-round", "library-add-outcome"
_SHOWN = 12


def add_documents(library: Library | None) -> None:
    sources = {source: t(f"library.source.{source}") for source in ("files", "folder", "text")}
    source = ui.switch(t("library.add"), sources, "library-source")
    # An uploader can be emptied only by giving it a new key.
    key = f"library-add-{st.session_state.get(_ROUND, 0)}"
    files = _pasted(key) if source == "text" else _uploaded(source, key)
    real = library if library and not library.sample else None
    if library and library.sample:
        ui.caption(t("library.not_into_sample"))
    if not st.button(t("library.add_button"), type="primary"):
        return
    if not files:
        ui.notice(t("library.nothing_given"), "warning")
        return
    into = real or libraries.open_library(*session.acting())
    with st.spinner(t("library.adding")):
        st.session_state[_OUTCOME] = documents.add_documents(*session.acting(), into.id, files)
    policy_widgets.choose_library(into.id)
    if st.session_state[_OUTCOME].documents:
        st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
    st.rerun()


def show_outcome() -> None:
    """Says once what the last addition did."""
    result: Additions | None = st.session_state.pop(_OUTCOME, None)
    if result is None:
        return
    if result.skipped:
        reasons = [say(each.reason) for each in result.skipped[:_SHOWN]]
        ui.notice("\n".join([t("library.skipped", n=len(result.skipped)), *reasons]), "error")
    if result.documents:
        counts = Counter(each.outcome for each in result.documents)
        outcomes = {name: counts[name] for name in ("added", "replaced", "unchanged")}
        guesses = [
            " · ".join((each.title, kind_name(each.kind), place_name(each.territory)))
            for each, _, _ in result.documents[:_SHOWN]
        ]
        ui.notice("\n".join([t("library.added", **outcomes), *guesses]), "success")


def _uploaded(source: str, key: str) -> list[File]:
    uploads = st.file_uploader(
        t("library.formats"),
        accept_multiple_files="directory" if source == "folder" else True,
        key=key + source,
    )
    return [
        File(ui.file_name(upload), upload.getvalue())
        for upload in uploads
        if not is_clutter(ui.file_name(upload))
    ]


def _pasted(key: str) -> list[File]:
    text = st.text_area(t("library.paste"), height=220, placeholder=t("library.paste_hint"), key=key)
    return [File(t("library.untitled"), text.encode(errors="replace"))] if text.strip() else []
