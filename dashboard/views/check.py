"""The draft check: give a draft, then work through what was found."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup

from dashboard import errors, navigation, policy_widgets, session, ui
from dashboard.account_widgets import local_minute, person_name
from dashboard.check_form import draft_form
from dashboard.check_review import show_review
from dashboard.strings import t
from engine.errors import NotFoundError
from guandian.services import checks, policy_samples
from guandian.services.checks import Check, Run

_OPEN, _EDITING = "check-open", "check-editing"


def open_sample() -> None:
    _open(policy_samples.check_sample(*session.acting()).run.id)
    navigation.go("check")


def render() -> None:
    check = _opened()
    policy_widgets.start_at_top(check.run.id if check else 0)
    if check is None:
        _start()
    elif st.session_state.get(_EDITING):
        _edit(check)
    else:
        show_review(check, _open, lambda: st.session_state.update({_EDITING: True}))


def _open(check_id: int | None) -> None:
    st.session_state.update({_OPEN: check_id, _EDITING: False})


def _opened() -> Check | None:
    """The address names the open check, so that a reload or a link comes back to it."""
    linked = st.query_params.pop("check", "")
    check_id = st.session_state.setdefault(
        _OPEN, int(linked) if linked.isdecimal() and len(linked) < 18 else None
    )
    if check_id is None:
        return None
    try:
        check = checks.get_check(*session.acting(), check_id)
    except NotFoundError as error:
        errors.show(error)
        _open(None)
        return None
    st.query_params["check"] = str(check_id)
    return check


def _start() -> None:
    ui.header(t("nav.check"), t("check.lead"))
    with ui.panel(t("check.new"), t("check.private")):
        if done := draft_form(None):
            st.session_state["last-check"] = done.run.id
            _open(done.run.id)
            st.rerun()
    if runs := checks.list_drafts(*session.acting()):
        with ui.panel(t("check.kept")), ui.paged(len(runs), 8, f"kept-drafts-{len(runs)}") as page:
            _kept(runs[page])


def _edit(check: Check) -> None:
    ui.header(check.run.title, t("check.edit_lead"))
    st.button(t("check.back"), icon=":material/arrow_back:", on_click=_open, args=(check.run.id,))
    with ui.panel(None):
        if done := draft_form(check):
            _open(done.run.id)
            st.rerun()


def _kept(runs: Sequence[Run]) -> None:
    row = Markup(
        '<p class="gd-document">{}</p><p class="gd-meta"><span>{}</span><span>{}</span><span>{}</span></p>'
    )
    for run in runs:
        with st.container(horizontal=True, key=f"document-row-draft-{run.id}", wrap=False):
            when = local_minute(run.created_at)
            owner = "" if run.owner_id == session.user().id else person_name(run.owner)
            ui.html(row.format(run.title, when, t("check.tally", n=run.conflicts, doubts=run.doubts), owner))
            st.button(t("library.open"), key=f"open-check-{run.id}", on_click=_open, args=(run.id,))
