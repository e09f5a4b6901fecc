"""Accounts, the audit log and backups."""

from collections.abc import Callable, Mapping
from datetime import datetime

import streamlit as st
from markupsafe import Markup

from dashboard import downloads, errors, session, ui
from dashboard.account_widgets import local_minute, person_name, role_name
from dashboard.model_names import model_name
from dashboard.strings import say, subject, t
from dashboard.tables import table
from guandian.services import accounts, backups, models
from guandian.services.accounts import Account, AuditEntry
from guandian.users import LOCAL_USER, Role

_AUDIT_ROWS = 500


def _add() -> None:
    with ui.panel(t("admin.add.title"), t("admin.add.note")):
        # A new form after each success, so that a refusal keeps what was typed.
        form = st.form(f"add-account-{st.session_state.setdefault('accounts-added', 0)}", border=False)
        with form, st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input(t("account.name"), autocomplete="off")
            password = st.text_input(t("account.password"), type="password")
            names = {role: role_name(role) for role in Role}
            role = st.selectbox(t("admin.role"), names, 1, names.__getitem__, width=180)
            submitted = st.form_submit_button(t("admin.add.button"), type="primary")
        if submitted:
            with errors.shown():
                added = accounts.add_account(*session.acting(), name, role, password)
                st.session_state["accounts-added"] += 1
                ui.toast(t("admin.add.done", name=added.name))
                st.rerun()


@errors.callback
def _apply(service: Callable[..., None], account: Account, key: str) -> None:
    # Whether it is taken or refused, the control is drawn anew from what is stored.
    st.session_state["account-edits"] += 1
    service(*session.acting(), account.name, st.session_state[key])


def _reset(account: Account) -> None:
    with st.popover(t("admin.account.reset"), key=f"reset-{account.id}"):
        with st.form(f"reset-form-{account.id}", clear_on_submit=True, border=False, width=280):
            password = st.text_input(t("account.change.new"), type="password")
            submitted = st.form_submit_button(t("common.save"))
        if submitted:
            with errors.shown():
                accounts.reset_password(*session.acting(), account.name, password)
                ui.notice(t("admin.account.was_reset", name=account.name), "success")


def _row(account: Account) -> None:
    state = f"{account.id}-{account.role}-{account.enabled}-{st.session_state.setdefault('account-edits', 0)}"
    card = st.container(
        horizontal=True, vertical_alignment="center", border=True, key=f"gd-card-user-{account.id}"
    )
    with card:
        since = t("admin.account.since", time=local_minute(account.created_at))
        ui.html(Markup('<p class="gd-name">{}</p><p class="gd-caption">{}</p>').format(account.name, since))
        names = {role: role_name(role) for role in Role}
        st.selectbox(
            t("admin.role"),
            names,
            list(names).index(account.role),
            names.__getitem__,
            key=f"role-{state}",
            on_change=_apply,
            args=(accounts.set_role, account, f"role-{state}"),
            disabled=account.id == LOCAL_USER.id,
            label_visibility="collapsed",
            width=160,
        )
        st.toggle(
            t("admin.account.enabled"),
            account.enabled,
            f"enabled-{state}",
            on_change=_apply,
            args=(accounts.set_enabled, account, f"enabled-{state}"),
        )
        _reset(account)


def _accounts() -> None:
    if not session.logged_in():
        with ui.panel(t("admin.first.title"), t("admin.first.note")):
            st.code(t("admin.first.command"), language=None)
        return
    _add()
    for account in accounts.list_accounts(*session.acting()):
        _row(account)


def _action(code: str) -> str:
    """One that has no name yet is still shown."""
    name = subject("admin").get(f"admin.action.{code}")
    return say(name) if name else code


def _subject(entry: AuditEntry, model_names: Mapping[str, str]) -> str:
    """Roles and models are recorded by their keys."""
    if entry.action in ("account.add", "account.role"):
        name, _, role = entry.subject.rpartition(": ")
        return f"{name}: {role_name(Role(role))}"
    return (
        model_names.get(entry.subject, entry.subject) if entry.action.startswith("model.") else entry.subject
    )


def _audit() -> None:
    search = st.text_input(t("common.search"), placeholder=t("admin.audit.search"), max_chars=100, width=420)
    entries = accounts.audit_log(*session.acting(), _AUDIT_ROWS, search=search)
    if not entries:
        ui.empty(t("admin.audit.none"), icon="history")
        return
    titles = [t(f"admin.audit.{column}") for column in ("time", "user", "action", "subject")]
    names = {each.key: model_name(each) for each in session.cached(models.list_versions, None, True)}
    rows = (
        (local_minute(each.time), person_name(each.user), _action(each.action), _subject(each, names))
        for each in entries
    )
    with ui.panel(None):
        table(titles, rows, height=560)
    if len(entries) == _AUDIT_ROWS:
        ui.caption(t("admin.audit.latest", n=_AUDIT_ROWS))


def _backup() -> None:
    name = f"guandian-{datetime.now():%Y%m%d}.db"
    with ui.panel(t("admin.backup.title"), t("admin.backup.note")):
        label = t("admin.backup.download")
        downloads.link(label, name, backups.back_up, "backup", type="primary", icon=":material/download:")
        ui.caption(t("admin.backup.restore"))
        st.code(f"guandian restore {name} --replace", language=None)


def render() -> None:
    ui.header(t("nav.admin"), t("admin.lead"))
    parts = {"accounts": _accounts, "audit": _audit, "backup": _backup}
    for tab, draw in zip(st.tabs([t(f"admin.tab.{name}") for name in parts]), parts.values(), strict=True):
        with tab:
            draw()
