"""Libraries and their documents."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from uuid import uuid4

from sqlalchemy import Connection, delete, func, insert, select, update

from db.queries.sharing import LIBRARIES
from db.statements import AnyRow, insert_or_skip
from db.tables.policy import documents, libraries
from db.tables.users import users


def visible(connection: Connection, viewer: int | None, library_id: int | None = None) -> Sequence[AnyRow]:
    statement = (
        select(
            *libraries.c,
            users.c.name.label("owner"),
            func.count(documents.c.id).label("size"),
            func.max(documents.c.added_at).label("updated_at"),
        )
        .select_from(libraries.join(users).outerjoin(documents))
        .where(LIBRARIES.visible_to(viewer))
        .group_by(libraries.c.id, users.c.name)
        .order_by(libraries.c.sample, libraries.c.id)
    )
    if library_id is not None:
        statement = statement.where(libraries.c.id == library_id)
    return connection.execute(statement).all()


def ensure(connection: Connection, owner_id: int, name: str, sample: bool) -> int:
    values = {"owner_id": owner_id, "name": name, "sample": sample, "revision": uuid4().hex}
    connection.execute(insert_or_skip(connection, libraries).values(values))
    own = select(libraries.c.id).where(libraries.c.owner_id == owner_id, libraries.c.name == name)
    return int(connection.execute(own).scalar_one())


def touch(connection: Connection, library_id: int) -> None:
    """Makes every process load the library again. It also locks the row against a second writer."""
    connection.execute(update(libraries).where(libraries.c.id == library_id).values(revision=uuid4().hex))


def remove(connection: Connection, library_id: int) -> None:
    connection.execute(delete(libraries).where(libraries.c.id == library_id))


def holdings(connection: Connection, library_id: int) -> Iterable[AnyRow]:
    """Every document, without its full text."""
    columns = [column for column in documents.c if column is not documents.c.text]
    statement = select(*columns).where(documents.c.library_id == library_id).order_by(documents.c.id)
    return connection.execute(statement)


def document(connection: Connection, document_id: int) -> AnyRow | None:
    return connection.execute(select(documents).where(documents.c.id == document_id)).first()


def copy_of(connection: Connection, library_id: int, identity: str) -> AnyRow | None:
    same = (documents.c.library_id == library_id) & (documents.c.identity == identity)
    return connection.execute(select(documents.c.id, documents.c.digest).where(same)).first()


def add_document(connection: Connection, library_id: int, values: Mapping[str, Any]) -> int:
    statement = insert(documents).returning(documents.c.id)
    return int(connection.execute(statement, {**values, "library_id": library_id}).scalar_one())


def update_document(connection: Connection, document_id: int, values: Mapping[str, Any]) -> None:
    connection.execute(update(documents).where(documents.c.id == document_id).values(dict(values)))


def remove_document(connection: Connection, document_id: int) -> None:
    connection.execute(delete(documents).where(documents.c.id == document_id))
