"""Which items have each value of some columns, and the few texts that a chart quotes.

The database groups the items and packs each group's ids into one string, so that a million of them cost
Python some thousand rows.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Text, case, cast, func, select

from db.filters import Filter, conditions, has_soured, is_uneasy
from db.statements import AnyRow, batches
from db.tables.insights import complaints, copies, hazards
from db.tables.items import items, opinions

Ids = NDArray[np.int64]
Groups = dict[tuple[Any, ...], Ids]


def _packed(column: ColumnElement[Any]) -> ColumnElement[str]:
    return func.aggregate_strings(cast(column, Text), ",")


def _unpacked(numbers: str | None) -> Ids:
    return np.fromstring(numbers or "", dtype=np.int64, sep=",")


def _grouped(
    connection: Connection, id_column: ColumnElement[Any], keys: Sequence[Any], where: Sequence[Any]
) -> Groups:
    query = select(_packed(id_column), *keys).where(*where).group_by(*keys)
    return {tuple(key): _unpacked(ids) for ids, *key in connection.execute(query)}


def facts(
    connection: Connection, dataset_id: int
) -> Iterator[tuple[str | None, str | None, list[NDArray[Any]]]]:
    """For each product and SKU, its items' ids, stars (0 for none), placeholders, wordless ones and days."""
    blank = case((~items.c.placeholder, 0), (items.c.follow_up.is_not(None), 1), else_=2)
    numbers = items.c.id * 32 + func.coalesce(items.c.rating, 0) * 4 + blank
    days = func.coalesce(cast(items.c.day, Text), "NaT")
    keys = items.c["product", "sku"]
    query = select(*keys, _packed(numbers), _packed(days)).filter_by(dataset_id=dataset_id).group_by(*keys)
    for product, sku, packed, dates in map(list, connection.execute(query)):
        own = _unpacked(packed)
        yield (
            product,
            sku,
            [own // 32, own % 32 // 4, own % 4 > 0, own % 4 > 1, np.array(dates.split(","), "M8[D]")],
        )


def ids(connection: Connection, chosen: Filter) -> Ids:
    return _unpacked(connection.scalar(select(_packed(items.c.id)).where(*conditions(chosen))))


def ids_by_label(connection: Connection, dataset_id: int) -> Groups:
    return _grouped(connection, items.c.id, [items.c.label], [items.c.dataset_id == dataset_id])


def ids_by_opinion(connection: Connection, aspects: Sequence[str], first: int, last: int) -> Groups:
    """By polarity and aspect, for any dataset's items from id `first` to `last`. An id may repeat."""
    # Naming every value lets the index jump to that range of ids in each.
    kinds = [opinions.c.polarity.in_(("positive", "negative")), opinions.c.aspect.in_(aspects)]
    where = [*kinds, opinions.c.item_id.between(first, last)]
    return _grouped(connection, opinions.c.item_id, [opinions.c.polarity, opinions.c.aspect], where)


def ids_by_issue(connection: Connection, issues: Sequence[str], first: int, last: int) -> Groups:
    where = [complaints.c.issue.in_(issues), complaints.c.item_id.between(first, last)]
    return _grouped(connection, complaints.c.item_id, [complaints.c.issue], where)


def ids_by_hazard(connection: Connection, first: int, last: int) -> Groups:
    where = [hazards.c.item_id.between(first, last), items.c.id == hazards.c.item_id, is_uneasy()]
    return _grouped(connection, hazards.c.item_id, [hazards.c.hazard], where)


def ids_by_follow_up(connection: Connection, dataset_id: int) -> Groups:
    """Items that have a follow-up, by whether it turned negative."""
    where = [items.c.dataset_id == dataset_id, items.c.follow_up_label.is_not(None)]
    return _grouped(connection, items.c.id, [has_soured().label("soured")], where)


def cluster_members(connection: Connection, first: int, last: int) -> tuple[Ids, Ids]:
    """Items, and the cluster of each."""
    query = select(*map(_packed, copies.c)).where(copies.c.item_id.between(first, last))
    item_ids, clusters = map(_unpacked, connection.execute(query).one())
    return item_ids, clusters


def complaint_words(connection: Connection, item_ids: Sequence[int]) -> list[AnyRow]:
    """Each complaint of these items, with the text that its offsets point into."""
    words = case((complaints.c.follow_up, items.c.follow_up), else_=items.c.text).label("text")
    query = select(*complaints.c["item_id", "issue", "start", "end"], words).join(items)
    query = query.order_by(*complaints.primary_key)
    return [
        row for batch in batches(item_ids) for row in connection.execute(query.where(items.c.id.in_(batch)))
    ]
