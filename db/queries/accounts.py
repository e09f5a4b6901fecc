"""Accounts, and the attempts to log in to them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, exists, insert, select, update

from db.statements import AnyRow
from db.tables.accounts import accounts, login_attempts
from db.tables.base import store
from db.tables.users import users

_ANY = select(exists().select_from(accounts))
_ACCOUNTS = select(
    *users.c["id", "name", "role"], *accounts.c["enabled", "created_at", "password_hash"]
).join(accounts)


def any_exist(connection: Connection) -> bool:
    return bool(connection.scalar(_ANY))


def listed(connection: Connection) -> Sequence[AnyRow]:
    return connection.execute(_ACCOUNTS.order_by(users.c.id)).all()


def lock(connection: Connection) -> None:
    """Changes to accounts take turns, so that two cannot each remove the other administrator."""
    connection.execute(select(store.c.id).with_for_update())


def add(connection: Connection, user_id: int, password_hash: str) -> None:
    connection.execute(insert(accounts).values(user_id=user_id, password_hash=password_hash, enabled=True))


def change(connection: Connection, user_id: int, **values: Any) -> None:
    connection.execute(update(accounts).filter_by(user_id=user_id).values(**values))


def change_user(connection: Connection, user_id: int, **values: Any) -> None:
    connection.execute(update(users).filter_by(id=user_id).values(**values))


def attempts(connection: Connection, name: str, address: str, since: datetime) -> Sequence[AnyRow]:
    """Those on this name or from this address."""
    either = (login_attempts.c.name == name) | (login_attempts.c.address == address)
    return connection.execute(select(login_attempts).where(either, login_attempts.c.time > since)).all()


def add_attempt(connection: Connection, name: str, address: str, forget_before: datetime) -> None:
    connection.execute(delete(login_attempts).where(login_attempts.c.time <= forget_before))
    connection.execute(insert(login_attempts).values(name=name, address=address))


def forget_attempts(connection: Connection, **matching: str) -> None:
    connection.execute(delete(login_attempts).filter_by(**matching))
