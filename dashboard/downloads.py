"""Links to files that are written when they are asked for, and sent from the disk.

Streamlit's own download button keeps its file in memory, and takes two large files of one length for the
same if their beginning, middle and end agree: an export after a correction could be the one before it.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from dashboard import session
from dashboard.strings import language
from engine.writers import Format
from guandian.services import export
from guandian.services.items import Filter
from guandian.users import User
from guandian.workspace import Workspace

PATH = "/download/"

Write = Callable[[Workspace, User, Path], object]


@dataclass(frozen=True)
class Offer:
    token: str
    user_id: int
    file_name: str
    write: Write


# A page's state holds its offers, so they end when it does.
OFFERS: WeakValueDictionary[str, Offer] = WeakValueDictionary()


def link(label: str, file_name: str, write: Write, key: str, **look: Any) -> None:
    """`write` is a service, and acts for the user as they are when the link is opened."""
    earlier = st.session_state.get(f"offer-{key}")
    offer = Offer(earlier.token if earlier else secrets.token_urlsafe(), session.user().id, file_name, write)
    st.session_state[f"offer-{key}"] = OFFERS[offer.token] = offer
    st.link_button(label, PATH + offer.token, key=key, **look)


def bytes_of(service: Callable[..., bytes], *arguments: object) -> Write:
    """For a service that returns the whole file."""
    return lambda workspace, user, path: path.write_bytes(service(workspace, user, *arguments))


def items_link(label: str, stem: str, chosen: Filter, format: Format, key: str, **look: Any) -> None:
    worded_in = language()

    def write(workspace: Workspace, user: User, path: Path) -> None:
        with path.open("wb") as out:
            export.write_items(workspace, user, chosen, out, format, worded_in)

    link(label, f"{stem}.{format}", write, key, **look)
