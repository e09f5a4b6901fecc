"""Noting in the audit log what leaves the store."""

from contextlib import suppress

from db.queries import audit
from guandian.store_errors import StoreError
from guandian.users import User
from guandian.workspace import Workspace


def note_download(workspace: Workspace, user: User, action: str, subject: str) -> None:
    with suppress(StoreError), workspace.write(quiet=True) as connection:  # a full disk must not lock data in
        audit.record(connection, user.id, action, subject)
