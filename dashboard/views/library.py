"""The library: what drafts are checked against."""

import re
from collections.abc import Sequence
from datetime import date

import streamlit as st
from markupsafe import Markup

from dashboard import errors, policy_widgets, session, ui
from dashboard.account_widgets import share_with
from dashboard.library_add import add_documents, show_outcome
from dashboard.library_document import clause_markup, facts, open_document, standing, standing_badge
from dashboard.strings import t
from engine.policy.documents import KINDS
from guandian.clock import local_time
from guandian.services import libraries, library_search, policy_samples
from guandian.services.access import MAX_NAME_LENGTH
from guandian.services.libraries import Library
from guandian.services.library_search import Match

_SHOWN_CLAUSES = 3


def render() -> None:
    ui.header(t("nav.library"), t("library.lead"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=380):
            library = policy_widgets.pick_library("library")
        if library:
            _settings(library)
    own = library is None or session.user().manages(library.owner_id)
    if library is None or not library.size:
        _empty()
    else:
        _figures(library)
    if own:
        with st.expander(t("library.add"), expanded=not (library and library.size), icon=":material/add:"):
            add_documents(library)
    show_outcome()
    if library and library.size:
        _documents(library, own)


def _empty() -> None:
    with st.container(horizontal_alignment="center"):
        ui.empty(t("library.empty"), t("library.empty_hint"), "library_books")
        if st.button(t("library.load_sample"), icon=":material/science:"):
            policy_widgets.choose_library(policy_samples.add_sample_library(*session.acting()).id)
            st.rerun()


def _settings(library: Library) -> None:
    with st.popover(t("library.new"), icon=":material/create_new_folder:"), errors.shown():
        name = st.text_input(t("library.new_name"), max_chars=MAX_NAME_LENGTH)
        if st.button(t("library.create"), type="primary"):
            policy_widgets.choose_library(libraries.open_library(*session.acting(), name).id)
            st.rerun()
    if not session.user().manages(library.owner_id):
        return
    question = t("library.delete_question", name=library.name, n=library.size)
    if policy_widgets.confirm(t("library.delete"), question, f"delete-library-{library.id}"):
        libraries.delete_library(*session.acting(), library.id)
        st.rerun()
    share_with(
        f"share-library-{library.id}",
        t("library.share_hint"),
        libraries.library_guests(*session.acting(), library.id),
        lambda names: libraries.share_library(*session.acting(), library.id, names),
    )


def _figures(library: Library) -> None:
    documents = library_search.list_documents(*session.acting(), library.id)
    in_force = sum(document.in_force(date.today()) for document in documents)
    newest = max(filter(None, (document.issued for document in documents)), default=None)
    updated = local_time(library.updated_at).date() if library.updated_at else None
    ui.stats(
        [
            ui.Stat(t("library.documents"), f"{len(documents):,}", t("library.in_force_now", n=in_force)),
            ui.Stat(t("library.articles"), f"{sum(document.articles for document in documents):,}"),
            ui.Stat(t("library.newest"), str(newest or "—"), t("library.newest_note")),
            ui.Stat(t("library.updated"), str(updated or "—")),
        ]
    )
    if library.sample:
        ui.notice(t("library.is_sample"), "warning")


def _documents(library: Library, own: bool) -> None:
    search, by_kind, by_standing = st.columns([3, 1, 1])
    query = search.text_input(t("common.search"), placeholder=t("library.search_hint"), key="library-query")
    kinds = {t("common.all"): None} | {policy_widgets.kind_name(kind): kind for kind in KINDS}
    states = ("in_force", "future", "amended", "repealed")
    standings = {t("common.all"): None} | {t(f"library.standing.{state}"): state for state in states}
    kind = kinds[by_kind.selectbox(t("policy.type"), list(kinds))]
    state = standings[by_standing.selectbox(t("library.status"), list(standings))]
    matches = [
        match
        for match in library_search.search_library(*session.acting(), library.id, query)
        if kind in (None, match.document.kind) and state in (None, standing(match.document))
    ]
    if not matches:
        ui.empty(t("library.no_match"), t("library.no_match_hint"), "search_off")
        return
    words = library_search.query_words(query)
    if words:
        ui.caption(t("library.found", n=len(matches), clauses=sum(len(match.clauses) for match in matches)))
    pattern = "|".join(map(re.escape, words))
    key = f"library-page-{library.id}-{hash((query, kind, state, len(matches)))}"
    with ui.panel(None), ui.paged(len(matches), 15, key) as page:
        _rows(matches[page], pattern, own)


def _rows(matches: Sequence[Match], pattern: str, own: bool) -> None:
    for match in matches:
        document = match.document
        with st.container(horizontal=True, key=f"document-row-{document.id}", wrap=False):
            shown = [
                clause_markup(clause, pattern, lead_in=True) for clause in match.clauses[:_SHOWN_CLAUSES]
            ]
            if (more := len(match.clauses) - _SHOWN_CLAUSES) > 0:
                shown.append(Markup('<p class="gd-caption">{}</p>').format(t("library.more", n=more)))
            title = Markup('<p class="gd-document">{} {}</p>').format(
                document.title, standing_badge(document)
            )
            ui.html(title + facts(document) + Markup().join(shown))
            if st.button(t("library.open"), key=f"open-document-{document.id}"):
                open_document(document, match.clauses, pattern, own)
