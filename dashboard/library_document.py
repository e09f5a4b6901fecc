"""One document of the library: how it stands, its text, and the ways to change it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

import streamlit as st
from markupsafe import Markup

from dashboard import errors, policy_widgets, session, ui
from dashboard.highlight import Mark, marked
from dashboard.policy_widgets import pick_day
from dashboard.strings import t
from engine.policy.documents import Clause, Document, Repeal, Status
from engine.policy.reading import File
from guandian.services import documents

_TONES = {"in_force": "positive", "future": "warning", "amended": "muted", "repealed": "negative"}
_STATUSES: tuple[Status, ...] = ("valid", "amended", "repealed")


def standing(document: Document) -> str:
    today = date.today()
    if document.in_force(today):
        return "in_force"
    if document.unadopted or (document.start and today < document.start):
        return "future"
    return "amended" if document.status == "amended" else "repealed"


def standing_badge(document: Document) -> Markup:
    state = standing(document)
    return ui.badge(t(f"library.standing.{state}"), _TONES[state])


def facts(document: Document) -> Markup:
    ended = t("library.until", day=document.repealed) if document.repealed else ""
    if document.ended_by:
        ended += t(f"library.ended_by.{document.status}", title=document.ended_by)
    elif document.status == "amended":
        ended += t("library.newer_exists")
    parts = (
        policy_widgets.kind_name(document.kind),
        policy_widgets.place_name(document.territory),
        document.issuer,
        document.number,
        t("library.since", day=document.start) if document.start else t("library.undated"),
        ended,
    )
    spans = Markup().join(Markup("<span>{}</span>").format(part) for part in parts if part)
    return Markup('<p class="gd-meta">{}</p>').format(spans)


def clause_markup(clause: Clause, pattern: str = "", lead_in: bool = False) -> Markup:
    text = clause.full_text if lead_in else clause.text
    marks = [Mark(*found.span(), "warning") for found in re.finditer(pattern, text)] if pattern else []
    return Markup('<p class="gd-clause"><b>{}</b> {}</p>').format(clause.place, marked(text, marks))


def open_document(document: Document, found: Sequence[Clause], pattern: str, own: bool) -> None:
    @st.dialog(ui.md(document.title), width="large")
    def dialog() -> None:
        ui.html(facts(document))
        names = ("text", "details", "change") if own else ("text",)
        text, *others = st.tabs([t(f"library.tab.{name}") for name in names])
        with text:
            _text(document, found, pattern)
        for tab, draw in zip(others, (_details, _change), strict=False):
            with tab, errors.shown():
                draw(documents.get_document(*session.acting(), document.id))

    dialog()


def _text(document: Document, found: Sequence[Clause], pattern: str) -> None:
    only_found = 0 < len(found) < len(document.clauses) and st.toggle(t("library.only_found"), True)
    parts = []
    for chapter, clauses in groupby(found if only_found else document.clauses, lambda clause: clause.chapter):
        parts.append(Markup('<p class="gd-chapter">{}</p>').format(chapter))
        parts += [clause_markup(clause, pattern, lead_in=only_found) for clause in clauses]
    with st.container(height=480, border=False):
        ui.html(Markup().join(parts))


def _details(stored: Document) -> None:
    key = f"document-{stored.id}"
    statuses = {status: t(f"library.stated.{status}") for status in _STATUSES}
    repeals = {repeal.title: repeal for repeal in stored.repeals}
    with st.form(key, border=False):
        title = st.text_input(t("library.title"), stored.title)
        left, right = st.columns(2)
        with left:
            issuer = st.text_input(t("library.issuer"), stored.issuer)
            kind = policy_widgets.pick_kind(stored.kind, f"{key}-kind")
            issued = pick_day(t("library.issued"), stored.issued, f"{key}-issued")
            status = st.selectbox(
                t("library.status"), _STATUSES, _STATUSES.index(stored.status), statuses.__getitem__
            )
        with right:
            number = st.text_input(t("library.number"), stored.number)
            territory = policy_widgets.pick_territory(stored.territory, f"{key}-territory")
            effective = pick_day(t("library.effective"), stored.effective, f"{key}-effective")
            repealed = pick_day(
                t("library.repealed"), stored.repealed, f"{key}-repealed", t("library.repealed_help")
            )
        ended = st.multiselect(
            t("library.repeals"),
            list(repeals),
            list(repeals),
            accept_new_options=True,
            placeholder=t("library.repeals_hint"),
        )
        if st.form_submit_button(t("common.save"), type="primary"):
            edited = replace(
                stored, title=title, issuer=issuer, number=number, kind=kind, territory=territory
            )
            edited = replace(edited, issued=issued, effective=effective, repealed=repealed, status=status)
            ends = tuple(repeals.get(name, Repeal(name.strip("《》"))) for name in ended)
            documents.edit_document(*session.acting(), replace(edited, repeals=ends))
            st.rerun()


def _change(stored: Document) -> None:
    key = f"change-{stored.id}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        day = pick_day(t("library.repeal_from"), date.today(), f"{key}-day")
        if st.button(t("library.mark_repealed"), icon=":material/event_busy:"):
            documents.mark_repealed(*session.acting(), stored.id, day)
            st.rerun()
    ui.caption(t("library.repeal_hint"))
    upload = st.file_uploader(t("library.replace_with"), key=f"{key}-file")
    ui.caption(t("library.replace_hint"))
    with st.container(horizontal=True):
        if st.button(t("library.replace"), icon=":material/swap_horiz:", disabled=not upload) and upload:
            documents.replace_document(
                *session.acting(), stored.id, File(ui.file_name(upload), upload.getvalue())
            )
            st.rerun()
        if policy_widgets.confirm(t("library.remove"), t("library.remove_question"), f"{key}-remove"):
            documents.remove_document(*session.acting(), stored.id)
            st.rerun()
