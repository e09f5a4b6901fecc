"""Counts for the overview's charts. The database does the counting, so no page holds all the rows."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, func, select

from db.filters import Filter, conditions
from db.tables.items import items


def counts(connection: Connection, chosen: Filter, by: Sequence[str]) -> Sequence[Any]:
    """A row for each mix of values of the columns `by`, with the number of its items as `size`."""
    columns = [items.c[name] for name in by]
    query = select(*columns, func.count().label("size")).where(*conditions(chosen)).group_by(*columns)
    return connection.execute(query).all()


def some_texts(connection: Connection, chosen: Filter, most: int) -> list[str]:
    """A random draw that stays the same from one visit to the next."""
    # Adding 0 keeps the index on identity out of it: a narrow filter would hop through the whole table.
    drawn = select(items.c.id).where(*conditions(chosen)).order_by(items.c.identity + 0).limit(most)
    return list(connection.scalars(select(items.c.text).where(items.c.id.in_(drawn))))
