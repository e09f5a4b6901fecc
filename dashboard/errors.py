"""The one boundary between what goes wrong and what the user sees."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec

import streamlit as st

from dashboard import ui
from dashboard.strings import say, t
from engine.errors import UserError
from guandian.services.logins import NotLoggedInError

P = ParamSpec("P")

_REFUSAL = "last-refusal"


def to_login() -> None:
    """The server sends a page that is asked for with no session to the login, and back afterwards."""
    ui.script("location.reload()")


def show(error: Exception) -> bool:
    """Streamlit calls this for whatever escapes a page, fragment, dialog or callback."""
    if isinstance(error, NotLoggedInError):
        to_login()
    if isinstance(error, UserError):
        ui.notice(say(error.message), "error")
    else:
        with st.container(key=f"failure-{id(error)}"):
            ui.notice(t("common.failed"), "error")
    return True


def is_a_fault(record: logging.LogRecord) -> bool:
    """A log filter: a user's mistake needs no traceback in the server's window."""
    return not (record.exc_info and isinstance(record.exc_info[1], UserError))


@contextmanager
def shown() -> Iterator[None]:
    """Shows a refusal where it happened, and lets the rest of the page be drawn."""
    try:
        yield
    except UserError as error:
        show(error)


def callback(function: Callable[P, object]) -> Callable[P, None]:
    """Shows a callback's refusal as a toast. Left to escape, it would keep the page from being drawn."""

    @wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            function(*args, **kwargs)
        except UserError as error:
            # Whatever a fragment's callback draws overwrites the top of the page, so the frame draws it.
            st.session_state[_REFUSAL] = error.message
            st.rerun()

    return guarded


def show_last_refusal() -> None:
    if message := st.session_state.pop(_REFUSAL, None):
        st.toast(ui.md(say(message)), icon=":material/error:", duration="long")
