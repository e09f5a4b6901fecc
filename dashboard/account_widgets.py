"""Controls about people: who is logged in, and whom a thing is shared with."""

from collections.abc import Callable, Sequence
from datetime import datetime

import streamlit as st
from markupsafe import Markup

from dashboard import errors, session, ui
from dashboard.login_page import CHANNEL, LOGOUT
from dashboard.strings import t
from guandian.clock import local_time
from guandian.services import accounts
from guandian.users import LOCAL_USER, Permission, Role

# A page left open must not go on showing a draft after its session has ended, or to whoever logs in next.
_WATCH = f"""
if (!window.gdLogins) {{
  window.gdLogins = new BroadcastChannel('{CHANNEL}');
  gdLogins.onmessage = () => location.reload();
  const ask = () =>
    fetch('/_stcore/host-config').then(got => got.status == 401 && location.reload(), () => {{}});
  addEventListener('focus', ask);
  setInterval(ask, 20000);
}}"""


def role_name(role: Role) -> str:
    return t(f"account.role.{role}")


def person_name(name: str | None) -> str:
    """Where there are no accounts, work is stored under a name that nobody chose."""
    return t("account.local") if name == LOCAL_USER.name else name or ""


def local_minute(stored: datetime) -> str:
    return f"{local_time(stored):%Y-%m-%d %H:%M}"


def logout_form() -> None:
    form = Markup(
        '<form class="gd-logout" method="post" action="{}"><span>{}</span>'
        '<input type="hidden" name="check" value="{}"><button>{}</button></form>'
    )
    ui.html(form.format(LOGOUT, session.user().name, session.digest(), t("account.log_out")))
    ui.script(_WATCH)


def share_with(
    key: str,
    hint: str,
    guests: Sequence[str],
    share: Callable[[Sequence[str]], None],
    needs: Permission = Permission.POLICY,
) -> None:
    """Offers those whose role has that permission. Draws nothing where there is nobody to share with."""
    others = {each.name: each for each in accounts.colleagues(*session.acting()) if each.can(needs)}
    names = {name: name for name in guests}
    names |= {name: f"{name} · {role_name(each.role)}" for name, each in others.items()}
    if names:
        st.multiselect(
            t("account.shared_with"),
            sorted(names),
            guests,
            names.__getitem__,
            key=(widget := f"{key}-{hash(tuple(guests))}"),
            placeholder=t("account.nobody"),
            select_all=False,
            on_change=errors.callback(lambda: share(st.session_state[widget])),
        )
        ui.caption(hint)
