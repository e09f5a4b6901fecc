"""Finding, adding and removing items."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Connection, delete, func, insert, select, update

from db.filters import Filter, conditions
from db.statements import AnyRow, batches, for_each
from db.tables.items import items, opinions

ORDERS: dict[str, tuple[Any, ...]] = {
    "newest": (items.c.time.desc().nulls_last(), items.c.id.desc()),
    "oldest": (items.c.time.asc().nulls_last(), items.c.id),
    "most_negative": (items.c.score.asc().nulls_last(), items.c.id),
    "most_positive": (items.c.score.desc().nulls_last(), items.c.id),
    "least_sure": (items.c.confidence.asc().nulls_last(), items.c.id),
    "lowest_rating": (items.c.rating.asc().nulls_last(), items.c.id),
    "highest_rating": (items.c.rating.desc().nulls_last(), items.c.id),
    "imported": (items.c.id,),
    "random": (items.c.identity,),
}


def count(connection: Connection, chosen: Filter) -> int:
    return connection.execute(select(func.count()).select_from(items).where(*conditions(chosen))).scalar_one()


def ids(
    connection: Connection, chosen: Filter, sort: str = "imported", offset: int = 0, limit: int | None = None
) -> Sequence[int]:
    query = select(items.c.id).where(*conditions(chosen)).order_by(*ORDERS[sort])
    return connection.scalars(query.offset(offset).limit(limit)).all()


def rows(connection: Connection, item_ids: Sequence[int], columns: Sequence[str]) -> list[AnyRow]:
    """In the order asked for, less any that are gone. The first column is `id`."""
    query = select(*(items.c[name] for name in columns))
    found = {
        row[0]: row
        for batch in batches(item_ids)
        for row in connection.execute(query.where(items.c.id.in_(batch))).all()
    }
    return [found[item_id] for item_id in item_ids if item_id in found]


def texts(connection: Connection, item_ids: Sequence[int], lock: bool = False) -> Sequence[AnyRow]:
    """What scoring and labelling need of a batch of items. Locks are taken in the order of the ids."""
    query = select(
        *items.c["id", "dataset_id", "text", "target", "follow_up", "placeholder"],
        *items.c["opinions_source", "model_version", "tagger_version", "predicted", "follow_up_label"],
    )
    query = query.where(items.c.id.in_(item_ids)).order_by(items.c.id)
    return connection.execute(query.with_for_update(key_share=True) if lock else query).all()


def count_by_dataset(connection: Connection, item_ids: Sequence[int]) -> Counter[int]:
    counts: Counter[int] = Counter()
    for batch in batches(sorted(set(item_ids))):
        counts.update(connection.scalars(select(items.c.dataset_id).where(items.c.id.in_(batch))))
    return counts


def opinions_of(connection: Connection, item_ids: Sequence[int]) -> list[AnyRow]:
    query = select(*opinions.c["item_id", "follow_up", "aspect", "polarity", "start", "end"])
    query = query.order_by(opinions.c.item_id, opinions.c.position)
    return [
        row
        for batch in batches(item_ids)
        for row in connection.execute(query.where(opinions.c.item_id.in_(batch))).all()
    ]


def by_identity(connection: Connection, dataset_id: int, identities: Sequence[int]) -> dict[int, AnyRow]:
    query = select(*items.c["identity", "id", "text", "follow_up", "model_version"])
    query = query.where(items.c.dataset_id == dataset_id, items.c.identity.in_(identities))
    return {row.identity: row for row in connection.execute(query)}


def by_time(connection: Connection, dataset_id: int, times: Sequence[datetime]) -> list[AnyRow]:
    query = select(*items.c["identity", "time", "text", "follow_up"]).filter_by(dataset_id=dataset_id)
    return [
        row for batch in batches(times) for row in connection.execute(query.where(items.c.time.in_(batch)))
    ]


def by_text_key(connection: Connection, dataset_id: int, keys: set[int]) -> list[AnyRow]:
    """One scan of the dataset however many keys there are, which spares every import an index."""
    scan = connection.execute(select(items.c.id, items.c.text_key).filter_by(dataset_id=dataset_id))
    wanted = sorted(item_id for item_id, key in scan if key in keys)
    return [row for batch in batches(wanted) for row in texts(connection, batch)]


def add(connection: Connection, new: Sequence[Mapping[str, Any]]) -> None:
    for_each(connection, insert(items), new)


def complete(connection: Connection, item_id: int, values: Mapping[str, Any]) -> None:
    """Gives an item what it lacked, and so leaves it to be scored again."""
    connection.execute(update(items).filter_by(id=item_id).values(**values, model_version=None))


def remove_some(connection: Connection, dataset_id: int, limit: int) -> int:
    some = select(items.c.id).filter_by(dataset_id=dataset_id).limit(limit)
    return connection.execute(delete(items).where(items.c.id.in_(connection.scalars(some).all()))).rowcount


def values(connection: Connection, chosen: Filter, name: str, limit: int) -> tuple[Any, ...]:
    """The commonest values of a column."""
    column: Column[Any] = items.c[name]
    query = select(column).where(*conditions(chosen), column.is_not(None)).group_by(column)
    return tuple(connection.scalars(query.order_by(func.count().desc(), column).limit(limit)))


def time_range(connection: Connection, chosen: Filter) -> tuple[Any, Any]:
    """Asked one by one, each is a single look at an index."""
    first, last = (
        connection.scalar(select(extreme(items.c.time)).where(*conditions(chosen)))
        for extreme in (func.min, func.max)
    )
    return first, last
