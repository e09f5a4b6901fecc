"""Who is at work on a dataset, and which items each has been handed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from db.queries.labels import stands
from db.statements import AnyRow, batches, for_each, insert_or_replace, insert_or_skip
from db.tables.annotation import assignments, desks, labelling_plans
from db.tables.items import labels

# A label speaks for itself: once it is withdrawn, its item is free again.
CLAIMS = assignments.c.held | (assignments.c.outcome == "skipped")


def plan(connection: Connection, dataset_id: int) -> AnyRow | None:
    query = select(*labelling_plans.c["overlap", "readers", "guidelines"]).filter_by(dataset_id=dataset_id)
    return connection.execute(query).first()


def set_plan(connection: Connection, dataset_id: int, **values: Any) -> None:
    connection.execute(insert_or_replace(connection, labelling_plans).values(dataset_id=dataset_id, **values))


def find(connection: Connection, dataset_id: int, task: str, user_id: int) -> AnyRow | None:
    query = select(desks).filter_by(dataset_id=dataset_id, task=task, user_id=user_id)
    return connection.execute(query).first()


def lock(connection: Connection, dataset_id: int, task: str, user_id: int) -> AnyRow:
    """The person's desk, made if it is new."""
    whose = {"dataset_id": dataset_id, "task": task, "user_id": user_id}
    query = select(desks).filter_by(**whose).with_for_update(key_share=True)
    if desk := connection.execute(query).first():
        return desk
    connection.execute(insert_or_skip(connection, desks).values(**whose, scope="", dealt=0))
    return connection.execute(query).one()


def change(connection: Connection, desk_id: int, **values: Any) -> None:
    connection.execute(update(desks).filter_by(id=desk_id).values(values))


def held(connection: Connection, desk_id: int) -> Sequence[AnyRow]:
    query = select(assignments).filter_by(desk_id=desk_id, held=True)
    return connection.execute(query.order_by(assignments.c.position)).all()


def assignment(connection: Connection, desk_id: int, item_id: int) -> AnyRow | None:
    return connection.execute(select(assignments).filter_by(desk_id=desk_id, item_id=item_id)).first()


def assign(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    for_each(connection, insert_or_replace(connection, assignments), rows)


def mark(connection: Connection, desk_id: int, item_id: int, **values: Any) -> None:
    connection.execute(update(assignments).filter_by(desk_id=desk_id, item_id=item_id).values(values))


def release(connection: Connection, desk_id: int) -> None:
    _release(connection, assignments.c.desk_id == desk_id)


def release_idle(connection: Connection, dataset_id: int, since: datetime) -> None:
    idle = select(desks.c.id).where(desks.c.dataset_id == dataset_id, desks.c.active_at < since)
    _release(connection, assignments.c.desk_id.in_(idle))


def _release(connection: Connection, whose: ColumnElement[bool]) -> None:
    connection.execute(delete(assignments).where(whose, assignments.c.held, assignments.c.outcome.is_(None)))
    connection.execute(update(assignments).where(whose, assignments.c.held).values(held=False))


def takers(connection: Connection, item_ids: Sequence[int], task: str) -> dict[int, set[int]]:
    """For each item, the people who hold it, have skipped it or have labelled it."""
    claimed = select(assignments.c.item_id, desks.c.user_id).join(desks).where(desks.c.task == task, CLAIMS)
    labelled = select(*labels.c["item_id", "user_id"]).where(labels.c.task == task, stands())
    found: dict[int, set[int]] = defaultdict(set)
    for batch in batches(item_ids):
        for query in (claimed, labelled):
            for item_id, user_id in connection.execute(query.where(query.selected_columns[0].in_(batch))):
                found[item_id].add(user_id)
    return found


def in_hands(connection: Connection, item_ids: Sequence[int], task: str) -> set[int]:
    query = select(assignments.c.item_id).join(desks).where(desks.c.task == task, assignments.c.held)
    return set(connection.scalars(query.where(assignments.c.item_id.in_(item_ids))))


def saved(connection: Connection, batch_id: int) -> int:
    """How many items have a standing label from this sitting."""
    count = func.count(labels.c.item_id.distinct())
    return connection.execute(select(count).where(labels.c.batch_id == batch_id, stands())).scalar_one()
