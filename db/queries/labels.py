"""People's labels, and the one definition of the label that counts."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, insert, select, update

from db.statements import AnyRow, for_each
from db.tables.items import items, label_batches, labels
from db.tables.users import users


class Decision(NamedTuple):
    """`source` is adjudicated, person (all agree), majority, tied, or model (and then there is no value)."""

    value: str | None
    source: str


def decide(standing: Sequence[Any]) -> Decision:
    """The effective label, from an item's standing labels, oldest first.

    Each person's latest label is their vote. An adjudication decides; else the majority does, and of
    labels that tie, the latest.
    """
    votes = sorted({label.user_id: label for label in standing}.values(), key=lambda label: -label.id)
    if not votes:
        return Decision(None, "model")
    if ruling := next((vote for vote in votes if vote.adjudicated), None):
        return Decision(ruling.value, "adjudicated")
    (value, count), *others = Counter(vote.value for vote in votes).most_common()  # ties keep their order
    return Decision(value, "person" if not others else "tied" if others[0][1] == count else "majority")


def stands() -> ColumnElement[bool]:
    """The condition on `labels` for those that are no undo and have not been undone."""
    undo = labels.alias()
    return labels.c.undoes.is_(None) & ~exists().where(undo.c.undoes == labels.c.id)


def standing(connection: Connection, item_ids: Sequence[int], task: str) -> dict[int, list[AnyRow]]:
    """Each item's standing labels, oldest first."""
    query = select(labels).where(labels.c.item_id.in_(item_ids), labels.c.task == task, stands())
    found: dict[int, list[AnyRow]] = defaultdict(list)
    for label in connection.execute(query.order_by(labels.c.id)):
        found[label.item_id].append(label)
    return found


def standing_in_batch(connection: Connection, item_ids: Sequence[int], batch_id: int) -> list[AnyRow]:
    # Found by item, since by batch every part of a large batch would read the whole of it.
    found = connection.execute(select(labels).where(labels.c.item_id.in_(item_ids), stands()))
    return [label for label in found if label.batch_id == batch_id]


def settle(connection: Connection, item_ids: Sequence[int], task: str) -> dict[int, Decision]:
    """Brings these items' columns in line with their labels. The caller has locked the items."""
    found = standing(connection, item_ids, task)
    decisions = {item_id: decide(found[item_id]) for item_id in item_ids}
    source = bindparam("source", type_=items.c.label_source.type)
    value = bindparam("value", type_=items.c.label.type)
    columns = (
        {"opinions_source": source}
        if task == "opinions"
        else {"label_source": source, "label": func.coalesce(value, items.c.predicted)}
    )
    statement = update(items).where(items.c.id == bindparam("item_id")).values(columns)
    for_each(connection, statement, [{"item_id": key, **each._asdict()} for key, each in decisions.items()])
    return decisions


def append(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    for_each(connection, insert(labels), rows)


def undo(connection: Connection, user_id: int, undone: Sequence[AnyRow]) -> None:
    shared = {"user_id": user_id, "method": "undo"}
    append(
        connection, [{**shared, "item_id": old.item_id, "task": old.task, "undoes": old.id} for old in undone]
    )


def history(connection: Connection, item_id: int) -> Sequence[AnyRow]:
    query = select(labels, users.c.name.label("user"), stands().label("stands")).join(users)
    return connection.execute(query.where(labels.c.item_id == item_id).order_by(labels.c.id)).all()


def create_batch(connection: Connection, user_id: int, method: str) -> int:
    statement = insert(label_batches).values(user_id=user_id, method=method)
    return connection.execute(statement.returning(label_batches.c.id)).scalar_one()


def get_batch(connection: Connection, batch_id: int) -> AnyRow | None:
    return connection.execute(select(label_batches).filter_by(id=batch_id)).first()


def batch_items(connection: Connection, batch_id: int) -> Sequence[int]:
    return connection.scalars(select(labels.c.item_id).filter_by(batch_id=batch_id).order_by("item_id")).all()
