"""People."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from db.statements import AnyRow, insert_or_skip
from db.tables.users import users

_USERS = select(users.c.id, users.c.name, users.c.role)


def get(connection: Connection, user_id: int) -> AnyRow:
    return connection.execute(_USERS.where(users.c.id == user_id)).one()


def named(connection: Connection, name: str) -> AnyRow | None:
    return connection.execute(_USERS.where(users.c.name == name)).first()


def everyone(connection: Connection) -> Sequence[AnyRow]:
    return connection.execute(_USERS.order_by(users.c.id)).all()


def ensure(connection: Connection, name: str, role: str) -> AnyRow:
    """The user of that name, who is added with this role if there is none."""
    connection.execute(insert_or_skip(connection, users).values(name=name, role=role))
    return connection.execute(_USERS.where(users.c.name == name)).one()
