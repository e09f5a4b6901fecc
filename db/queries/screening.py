"""Reading a dataset's texts in order, and keeping what was found in them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, select

from db.statements import AnyRow, for_each, insert_or_skip
from db.tables.items import items

Finding = tuple[int, Any]  # a row of `copies` or of `hazards`


def texts_after(connection: Connection, dataset_id: int, item_id: int, limit: int) -> Sequence[AnyRow]:
    query = select(*items.c["id", "text", "follow_up", "placeholder"]).filter_by(dataset_id=dataset_id)
    return connection.execute(query.where(items.c.id > item_id).order_by(items.c.id).limit(limit)).all()


def findings(connection: Connection, table: Table, dataset_id: int) -> set[Finding]:
    query = select(table).join(items, items.c.id == table.c.item_id).where(items.c.dataset_id == dataset_id)
    return {(item_id, value) for item_id, value in connection.execute(query)}


def forget(connection: Connection, table: Table, old: Sequence[Finding]) -> None:
    statement = delete(table).where(*(column == bindparam(column.name) for column in table.c))
    for_each(connection, statement, _rows(table, old))


def keep(connection: Connection, table: Table, new: Sequence[Finding]) -> None:
    """Passes over items that were purged meanwhile."""
    there = set(connection.scalars(select(items.c.id).where(items.c.id.in_([item_id for item_id, _ in new]))))
    for_each(
        connection, insert_or_skip(connection, table), _rows(table, [row for row in new if row[0] in there])
    )


def _rows(table: Table, found: Sequence[Finding]) -> list[dict[str, Any]]:
    return [dict(zip(table.c.keys(), row, strict=True)) for row in found]
