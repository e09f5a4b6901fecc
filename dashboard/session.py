"""The store that the dashboard works in, and who is using it."""

import re
import time
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import Any, TypeVar

import streamlit as st

from guandian.services import accounts, logins
from guandian.users import User
from guandian.workspace import Workspace

T = TypeVar("T")

DIGEST_FIELD = "session"
_TRUSTED_SECONDS = 0.2  # a page asks dozens of times in one run


@cache
def workspace() -> Workspace:
    return Workspace.open()


def digest() -> str:
    """What the server's gate found in the login cookie when this page connected."""
    return str(st.user.get(DIGEST_FIELD) or "")


def user() -> User:
    """Who is acting now. Ask at each use: a fragment or a callback skips the top of the page."""
    known, until = st.session_state.get("acting-user", (None, 0.0))
    if time.monotonic() >= until:
        known = logins.session_user(workspace(), digest())
        st.session_state["acting-user"] = (known, time.monotonic() + _TRUSTED_SECONDS)
    return known


def logged_in() -> bool:
    """False on one person's machine, which has no accounts."""
    return accounts.has_accounts(workspace())


def acting() -> tuple[Workspace, User]:
    """The two arguments that every service begins with."""
    return workspace(), user()


@lru_cache(maxsize=1)
def _answers(revision: int) -> Callable[..., Any]:
    """Those of an earlier revision will never be asked for again, and are dropped together."""
    return lru_cache(maxsize=256)(lambda service, *arguments: service(workspace(), *arguments))


def cached(service: Callable[..., T], *arguments: Hashable) -> T:
    """A reading service's answer, kept for this user until any process changes the store."""
    return _answers(workspace().revision())(service, user(), *arguments)


def choose_dataset(dataset_id: int | None) -> None:
    st.session_state["chosen-dataset"] = dataset_id


def chosen_dataset() -> int | None:
    """The dataset last chosen on any page; after a reload, the one in the address."""
    in_address = st.query_params.get("dataset", "")
    if "chosen-dataset" not in st.session_state and re.fullmatch("[0-9]{1,18}", in_address):
        choose_dataset(int(in_address))
    return st.session_state.get("chosen-dataset")
