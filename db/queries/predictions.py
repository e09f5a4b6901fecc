"""What models said of items, and the items' columns that follow from it."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, and_, bindparam, case, delete, insert, or_, select, update

from db.statements import for_each, insert_or_replace
from db.tables.insights import complaints
from db.tables.items import items, opinions, predictions

VERDICT = ("label", "confidence", "score", "follow_up_label", "follow_up_score")


def record(
    connection: Connection,
    version: str,
    tagger_version: str | None,
    verdicts: Sequence[Mapping[str, Any]],
) -> None:
    """Each verdict has `item_id` and the classifier's columns. A person's label stays as it is."""
    for_each(connection, insert_or_replace(connection, predictions).values(version=version), verdicts)
    predicted = bindparam("new_label", type_=items.c.label.type)
    statement = (
        update(items)
        .where(items.c.id == bindparam("new_item_id"))
        .values(
            predicted=predicted,
            label=case((items.c.label_source == "model", predicted), else_=items.c.label),
            model_version=version,
            tagger_version=tagger_version,
            **{name: bindparam(f"new_{name}") for name in VERDICT[1:]},
        )
    )
    for_each(connection, statement, [{f"new_{k}": v for k, v in verdict.items()} for verdict in verdicts])


def record_opinions(connection: Connection, version: str, found: Mapping[int, Sequence[Any]]) -> None:
    rows = [{"item_id": item_id, "version": version, "opinions": each} for item_id, each in found.items()]
    for_each(connection, insert_or_replace(connection, predictions), rows)


def tagged_opinions(connection: Connection, item_ids: Sequence[int]) -> dict[int, list[Any]]:
    """What the tagger that last read each item found in it."""
    latest = and_(predictions.c.item_id == items.c.id, predictions.c.version == items.c.tagger_version)
    query = select(items.c.id, predictions.c.opinions).join(predictions, latest)
    return dict(connection.execute(query.where(items.c.id.in_(item_ids))).all())


def replace_opinions(
    connection: Connection,
    item_ids: Sequence[int],
    opinion_rows: Sequence[Mapping[str, Any]],
    complaint_rows: Sequence[Mapping[str, Any]],
) -> None:
    for table, rows in ((opinions, opinion_rows), (complaints, complaint_rows)):
        connection.execute(delete(table).where(table.c.item_id.in_(item_ids)))
        for_each(connection, insert(table), rows)


def outdated(
    connection: Connection,
    dataset_id: int,
    version: str,
    tagger_version: str | None,
    limit: int | None = None,
) -> Sequence[int]:
    """Items that these models have not read."""
    differs = or_(
        items.c.model_version.is_distinct_from(version),
        items.c.tagger_version.is_distinct_from(tagger_version),
    )
    query = select(items.c.id).where(items.c.dataset_id == dataset_id, differs).order_by(items.c.id)
    return connection.scalars(query.limit(limit)).all()
