"""A user's own topics."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from db.statements import AnyRow, insert_or_replace
from db.tables.insights import topics


def listed(connection: Connection, user_id: int) -> Sequence[AnyRow]:
    query = select(*topics.c["name", "keywords"]).filter_by(user_id=user_id).order_by(topics.c.name)
    return connection.execute(query).all()


def save(connection: Connection, user_id: int, name: str, keywords: Sequence[str]) -> None:
    connection.execute(
        insert_or_replace(connection, topics).values(user_id=user_id, name=name, keywords=keywords)
    )


def remove(connection: Connection, user_id: int, name: str) -> None:
    connection.execute(delete(topics).filter_by(user_id=user_id, name=name))
