"""One's own password and API tokens."""

import streamlit as st
from markupsafe import Markup

from dashboard import errors, session, ui
from dashboard.account_widgets import local_minute, role_name
from dashboard.strings import t
from guandian.passwords import SHORTEST
from guandian.services import logins, tokens


def _password() -> None:
    with ui.panel(t("account.change.title"), t("account.change.note", n=SHORTEST)):
        with st.form("password", border=False, width=420):
            current = st.text_input(
                t("account.change.current"), type="password", autocomplete="current-password"
            )
            new = st.text_input(t("account.change.new"), type="password")
            again = st.text_input(t("account.change.again"), type="password")
            submitted = st.form_submit_button(t("account.change.title"))
        if submitted and new != again:
            ui.notice(t("account.change.differ"), "error")
        elif submitted:
            with errors.shown():
                logins.change_password(*session.acting(), current, new)
                errors.to_login()
                st.stop()


@errors.callback
def _revoke(token_id: int) -> None:
    tokens.revoke_token(*session.acting(), token_id)


def _token(token: tokens.Token) -> None:
    used = t("account.tokens.used", time=local_minute(token.used_at)) if token.used_at else None
    facts = [
        t("account.tokens.made", time=local_minute(token.created_at)),
        used or t("account.tokens.unused"),
    ]
    if token.user_id != session.user().id:
        facts.insert(0, token.owner)
    with st.container(horizontal=True, vertical_alignment="center"):
        line = Markup('<p class="gd-name">{}</p><p class="gd-caption">{}</p>')
        ui.html(line.format(token.name, " · ".join(facts)))
        st.button(t("account.tokens.revoke"), f"revoke-{token.id}", on_click=_revoke, args=(token.id,))


def _tokens() -> None:
    with ui.panel(t("account.tokens.title"), t("account.tokens.note")):
        form = st.form("token", clear_on_submit=True, border=False)
        with form, st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input(
                t("account.tokens.purpose"), placeholder=t("account.tokens.example"), width=420
            )
            submitted = st.form_submit_button(t("account.tokens.create"), type="primary")
        if submitted:
            with errors.shown():
                made = tokens.create_token(*session.acting(), name)
                ui.notice(t("account.tokens.once"), "success")
                st.code(made.secret, language=None, wrap_lines=True)
        for token in tokens.list_tokens(*session.acting()):
            _token(token)
        st.link_button(t("account.tokens.docs"), "/api/docs", type="tertiary", icon=":material/open_in_new:")


def render() -> None:
    user = session.user()
    if session.logged_in():
        ui.header(t("nav.account"), t("account.lead", name=user.name, role=role_name(user.role)))
        _password()
    else:
        ui.header(t("nav.account"), t("account.lead_alone"))
    _tokens()
