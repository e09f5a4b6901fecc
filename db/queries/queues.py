"""The items that each labelling queue offers next. `desk` is a row of `desks`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, case, exists, func, or_, select

from db.filters import Filter, conditions
from db.queries.desks import CLAIMS
from db.statements import AnyRow, for_each, insert_or_skip
from db.tables.annotation import assignments, desks
from db.tables.items import items, predictions

# Two runs of a text's key are its lots for being held out and for being read by several people.
# Changing the first would let a model be tested on what an earlier one was taught.
_LOT_BITS = 10
_LOTS = 1 << _LOT_BITS
HELD_OUT_LOTS = _LOTS // 5

DISPUTED = ("tied", "majority")
_SURE = 0.7
_COLUMNS = items.c["id", "text_key", "text", "target"]


def held_out() -> ColumnElement[bool]:
    return items.c.text_key.bitwise_and(_LOTS - 1) < HELD_OUT_LOTS


def source(task: str) -> ColumnElement[str]:
    """Who gave the item's effective label for the task."""
    return items.c.opinions_source if task == "opinions" else items.c.label_source


def _handed(desk: AnyRow) -> Select[Any]:
    """What anyone has been handed for this task of this dataset."""
    query = select(assignments.c.item_id).join(desks)
    return query.where(desks.c.dataset_id == desk.dataset_id, desks.c.task == desk.task)


def _unclaimed(desk: AnyRow) -> Select[Any]:
    return select(*_COLUMNS).where(
        items.c.dataset_id == desk.dataset_id,
        items.c.predicted.is_not(None),
        items.c.id.not_in(_handed(desk).where(CLAIMS)),
    )


def _fresh(desk: AnyRow) -> Select[Any]:
    return _unclaimed(desk).where(source(desk.task) == "model")


def _sureness() -> ColumnElement[float]:
    """Doubt between the two poles counts for more than doubt between one of them and neutral."""
    return items.c.confidence + func.abs(items.c.score - 0.5)


def _first(connection: Connection, query: Select[Any], limit: int, *order: Any) -> Sequence[AnyRow]:
    return connection.execute(query.order_by(*order).limit(limit)).all()


def uncertain(connection: Connection, desk: AnyRow, limit: int) -> Sequence[AnyRow]:
    """What a model could learn from, least sure first. Repeats of texts already taken come last."""
    other = items.alias()
    taken = or_(other.c[source(desk.task).name] != "model", other.c.id.in_(_handed(desk).where(CLAIMS)))
    seen = select(other.c.text_key).where(other.c.dataset_id == desk.dataset_id, taken)
    sureness = _sureness() + case((items.c.text_key.in_(seen), 2), else_=0)
    query = _fresh(desk).add_columns(sureness.label("sureness")).where(~held_out())
    return _first(connection, query, limit, "sureness", items.c.id)


def lately_handed(connection: Connection, desk: AnyRow, limit: int) -> Sequence[AnyRow]:
    query = _handed(desk).join(items).with_only_columns(*_COLUMNS)
    return _first(connection, query, limit, desks.c.dealt - assignments.c.position)


def at_random(connection: Connection, desk: AnyRow, limit: int, deciding: bool) -> Sequence[AnyRow]:
    """With `deciding`, only from the part that is held out."""
    query = _fresh(desk).where(held_out()) if deciding else _fresh(desk)
    return _first(connection, query, limit, items.c.identity)


def filtered(connection: Connection, desk: AnyRow, limit: int, chosen: Filter) -> Sequence[AnyRow]:
    return _first(connection, _fresh(desk).where(*conditions(chosen)), limit, items.c.id)


def against_stars(connection: Connection, desk: AnyRow, limit: int) -> Sequence[AnyRow]:
    query = _fresh(desk).where(
        or_(
            and_(items.c.rating >= 4, items.c.predicted == "negative"),
            and_(items.c.rating <= 2, items.c.predicted == "positive"),
        )
    )
    return _first(connection, query, limit, items.c.confidence.desc())


def unread_by(connection: Connection, desk: AnyRow, limit: int, version: str) -> Sequence[AnyRow]:
    read = exists().where(predictions.c.item_id == items.c.id, predictions.c.version == version)
    return _first(connection, _fresh(desk).where(~read), limit, items.c.confidence)


def note_verdicts(connection: Connection, version: str, verdicts: Sequence[Mapping[str, Any]]) -> None:
    """Those of a model that is not in use, which change no item."""
    for_each(connection, insert_or_skip(connection, predictions).values(version=version), verdicts)


def against_model(
    connection: Connection, desk: AnyRow, limit: int, version: str, classes: Sequence[str]
) -> Sequence[AnyRow]:
    """A model with no neutral class cannot be said to disagree with a verdict of neutral."""
    query = _fresh(desk).join(predictions).where(predictions.c.version == version)
    query = query.where(predictions.c.label != items.c.predicted, items.c.predicted.in_(classes))
    return _first(connection, query, limit, (predictions.c.confidence + items.c.confidence).desc())


def suspect(connection: Connection, desk: AnyRow, limit: int) -> Sequence[AnyRow]:
    """Labels that the model firmly contradicts, and that nobody has yet looked at again."""
    checked = _handed(desk).where(assignments.c.queue == "suspect")
    query = _unclaimed(desk).where(
        items.c.label_source == "person",
        items.c.predicted != items.c.label,
        items.c.predicted != "neutral",
        items.c.confidence >= _SURE,
        items.c.id.not_in(checked),
    )
    return _first(connection, query, limit, items.c.confidence.desc())


def disputed(connection: Connection, desk: AnyRow, limit: int) -> Sequence[AnyRow]:
    """Ties first. One that this reviewer has skipped is left to the others, until all else is settled."""
    taken = _handed(desk).where(assignments.c.held)
    skipped = _handed(desk).where(desks.c.id == desk.id, assignments.c.outcome == "skipped")
    query = select(*_COLUMNS).where(
        items.c.dataset_id == desk.dataset_id, source(desk.task).in_(DISPUTED), items.c.id.not_in(taken)
    )
    order = (items.c.id.in_(skipped), case((source(desk.task) == "tied", 0), else_=1), items.c.id)
    return _first(connection, query, limit, *order)


def skipped(connection: Connection, desk: AnyRow, limit: int) -> Sequence[AnyRow]:
    query = select(*_COLUMNS, assignments.c.drawn).join(assignments)
    query = query.where(
        assignments.c.desk_id == desk.id,
        assignments.c.outcome == "skipped",
        assignments.c.queue != "disputed",
        ~assignments.c.held,
    )
    return _first(connection, query, limit, assignments.c.position)


def short_of_readers(
    connection: Connection, desk: AnyRow, percent: int, readers: int, chosen: Filter
) -> Sequence[AnyRow]:
    """Items of the overlap that others have been handed, and that should go to this person too."""
    lot = items.c.text_key.bitwise_and((_LOTS - 1) << _LOT_BITS)
    mine = func.max(case((desks.c.id == desk.id, 1), else_=0))
    drawn = func.max(case((assignments.c.drawn, 1), else_=0)) == 1
    query = _handed(desk).join(items).with_only_columns(items.c.id, drawn.label("drawn"))
    query = query.where(
        lot < round(_LOTS * percent / 100) << _LOT_BITS,
        source(desk.task) != "adjudicated",
        *conditions(chosen),
    )
    query = query.group_by(items.c.id).having(func.count() < readers, mine == 0)
    return connection.execute(query.order_by(func.min(assignments.c.position))).all()
