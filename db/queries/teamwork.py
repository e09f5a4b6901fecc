"""What people have labelled in a dataset, in sum and one by one."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Select, case, exists, func, select

from db.queries.labels import stands
from db.queries.queues import held_out, source
from db.statements import AnyRow
from db.tables.annotation import assignments, desks
from db.tables.items import items, label_batches, labels
from db.tables.users import users


def _standing(dataset_id: int, task: str, *columns: Any) -> Select[Any]:
    query = select(*columns).select_from(labels.join(items).join(users))
    return query.where(items.c.dataset_id == dataset_id, labels.c.task == task, stands())


def by_source(connection: Connection, dataset_id: int, task: str) -> dict[str, int]:
    """The items that can take a label, counted by who gave the one they have."""
    query = select(source(task), func.count()).where(items.c.dataset_id == dataset_id, items.c.label != "")
    return dict(connection.execute(query.group_by(source(task))).all())


def by_person(connection: Connection, dataset_id: int, task: str) -> Sequence[AnyRow]:
    """A row for each person and method: name, method, labels, the latest one's time."""
    columns = (users.c.name, labels.c.method, func.count(), func.max(labels.c.created_at))
    return connection.execute(_standing(dataset_id, task, *columns).group_by(*columns[:2])).all()


def skips(connection: Connection, dataset_id: int, task: str) -> dict[str, int]:
    query = select(users.c.name, func.count()).select_from(assignments.join(desks).join(users))
    query = query.where(desks.c.dataset_id == dataset_id, desks.c.task == task)
    return dict(
        connection.execute(query.where(assignments.c.outcome == "skipped").group_by(users.c.name)).all()
    )


def shared_votes(connection: Connection, dataset_id: int, task: str) -> Sequence[AnyRow]:
    """Item, name and value, oldest first, where several people gave a label. A ruling is no vote."""
    votes = _standing(dataset_id, task, labels.c.item_id, users.c.name, labels.c.value)
    votes = votes.where(~labels.c.adjudicated)
    shared = votes.with_only_columns(labels.c.item_id).group_by(labels.c.item_id)
    shared = shared.having(func.count(labels.c.user_id.distinct()) > 1).correlate(None)
    return connection.execute(votes.where(labels.c.item_id.in_(shared)).order_by(labels.c.id)).all()


def batches_in(connection: Connection, dataset_id: int, limit: int) -> Sequence[AnyRow]:
    """The latest first."""
    described = (*label_batches.c["id", "user_id", "method", "created_at"], users.c.name.label("user"))
    standing = func.sum(case((stands(), 1), else_=0))
    query = select(*described, func.count().label("size"), standing.label("standing"))
    query = query.select_from(label_batches.join(users).join(labels, labels.c.batch_id == label_batches.c.id))
    query = query.join(items).where(items.c.dataset_id == dataset_id).group_by(*described)
    return connection.execute(query.order_by(label_batches.c.id.desc()).limit(limit)).all()


def lately_labelled(connection: Connection, chosen: Sequence[Any], limit: int) -> Sequence[int]:
    """Items that meet these conditions and have a history, the last touched first."""
    query = select(labels.c.item_id).join(items).where(*chosen).group_by(labels.c.item_id)
    return connection.scalars(query.order_by(func.max(labels.c.id).desc()).limit(limit)).all()


def labelled(connection: Connection, dataset_ids: Sequence[int], task: str) -> Sequence[AnyRow]:
    """Each item that people have labelled, less its text. `fair`: it was drawn at random, or imported."""

    def given(*methods: str) -> Any:
        about = (labels.c.item_id == items.c.id, labels.c.task == task)
        return exists().where(*about, labels.c.method.in_(methods), stands())

    query = select(
        *items.c["id", "dataset_id", "text_key", "target", "label"],
        source(task).label("source"),
        held_out().label("held_out"),
        given("audit", "import").label("fair"),
        given("import").label("imported"),
        given("bulk").label("bulk"),
    )
    query = query.where(items.c.dataset_id.in_(dataset_ids), source(task) != "model", items.c.label != "")
    return connection.execute(query.order_by(items.c.text_key, items.c.id)).all()


def unlabelled(connection: Connection, dataset_ids: Sequence[int], task: str, limit: int) -> Sequence[AnyRow]:
    """A random draw of texts and targets, none of them from the part that is held out."""
    query = select(*items.c["text", "target"]).where(
        items.c.dataset_id.in_(dataset_ids), source(task) == "model", items.c.label != "", ~held_out()
    )
    return connection.execute(query.order_by(items.c.identity).limit(limit)).all()
