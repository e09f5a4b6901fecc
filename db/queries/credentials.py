"""Login sessions and API tokens, each found by the hash of its secret."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from db.statements import AnyRow
from db.tables.accounts import accounts, api_tokens, login_sessions
from db.tables.base import now
from db.tables.users import users

_USER = select(*users.c["id", "name", "role"])
_BY_SESSION = (
    _USER.join(login_sessions)
    .join(accounts)
    .where(login_sessions.c.digest == bindparam("digest"), login_sessions.c.expires_at > bindparam("now"))
    .where(accounts.c.enabled)
)
# One person's machine has tokens but no account.
_BY_TOKEN = (
    _USER.add_columns(api_tokens.c.used_at)
    .join_from(users, api_tokens)
    .outerjoin(accounts)
    .where(api_tokens.c.digest == bindparam("digest"), accounts.c.enabled.is_not(False))
)


def session_user(connection: Connection, digest: str) -> AnyRow | None:
    return connection.execute(_BY_SESSION, {"digest": digest, "now": now()}).first()


def add_session(connection: Connection, digest: str, user_id: int, expires_at: datetime) -> None:
    connection.execute(delete(login_sessions).where(login_sessions.c.expires_at <= now()))
    connection.execute(insert(login_sessions).values(digest=digest, user_id=user_id, expires_at=expires_at))


def end_sessions(connection: Connection, **matching: object) -> None:
    connection.execute(delete(login_sessions).filter_by(**matching))


def token_user(connection: Connection, digest: str) -> AnyRow | None:
    return connection.execute(_BY_TOKEN, {"digest": digest}).first()


def tokens(connection: Connection, user_id: int | None) -> Sequence[AnyRow]:
    """One user's or, with None, everyone's."""
    columns = api_tokens.c["id", "name", "user_id", "created_at", "used_at"]
    query = select(*columns, users.c.name.label("owner")).join(users).order_by(api_tokens.c.id)
    return connection.execute(query if user_id is None else query.where(users.c.id == user_id)).all()


def add_token(connection: Connection, digest: str, user_id: int, name: str) -> int:
    statement = insert(api_tokens).values(digest=digest, user_id=user_id, name=name)
    return connection.execute(statement.returning(api_tokens.c.id)).scalar_one()


def mark_used(connection: Connection, digest: str) -> None:
    connection.execute(update(api_tokens).filter_by(digest=digest).values(used_at=now()))


def remove_token(connection: Connection, token_id: int) -> None:
    connection.execute(delete(api_tokens).filter_by(id=token_id))
