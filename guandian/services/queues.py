"""The labelling queues: which items each would hand a person next."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from db.filters import Filter
from db.queries import desks, predictions, queues
from db.statements import AnyRow
from engine.labels import Task
from engine.selection import informative
from guandian.services import models
from guandian.services.shipped_models import DEFAULTS
from guandian.services.verdicts import judge
from guandian.users import User
from guandian.workspace import Workspace

Order = Literal["informative", "stars", "models", "suspect", "audit", "skipped", "filter", "disputed"]

TASKS: dict[str, tuple[Task, ...]] = {"reviews": ("sentiment", "opinions"), "stance": ("stance",)}
ORDERS: dict[Task, tuple[Order, ...]] = {
    "sentiment": ("informative", "stars", "models", "suspect", "audit", "skipped", "filter", "disputed"),
    "stance": ("informative", "models", "suspect", "audit", "skipped", "filter", "disputed"),
    "opinions": ("informative", "audit", "skipped", "filter", "disputed"),
}
DRAW_EVERY = 5  # one item in so many is drawn at random, which is the share that is held out
LEAST_SURE = 300  # the informative queue chooses among so many
_REMEMBERED = 300
_SECOND_MODELS = {"sentiment": "sac-bilstm", "stance": "target-fusion"}
_READ_AT_ONCE, _READINGS = 200, 10


@dataclass(frozen=True)
class Queue:
    """`filter` is what the order "filter" goes through."""

    dataset_id: int
    task: Task
    order: Order = "informative"
    filter: Filter | None = None

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()

    @property
    def scope(self) -> Filter:
        return self.filter if self.filter and self.order == "filter" else Filter((self.dataset_id,))


class Offer(NamedTuple):
    """`seats` is how many people may have the item, this one included. None where that has no limit."""

    item_id: int
    drawn: bool = False
    seats: int | None = 1


def offers(workspace: Workspace, user: User, queue: Queue, desk: AnyRow, count: int) -> list[Offer]:
    """Up to `count` items, in the order to hand them out. Nothing is reserved yet."""
    rival = _second_model(workspace, user, queue, desk, count) if queue.order == "models" else None
    with workspace.read() as connection:
        match queue.order:
            case "skipped":
                return [Offer(row.id, row.drawn, None) for row in queues.skipped(connection, desk, count)]
            case "suspect" | "disputed":
                find = queues.suspect if queue.order == "suspect" else queues.disputed
                return [Offer(row.id, seats=None) for row in find(connection, desk, count)]
            case "audit":
                own = [Offer(row.id, True) for row in queues.at_random(connection, desk, count, False)]
            case "filter":
                own = [Offer(row.id) for row in queues.filtered(connection, desk, count, queue.scope)]
            case "informative":
                own = _with_draws(connection, desk, _informative(connection, desk, count), count, True)
            case _:
                rows = (
                    queues.against_model(connection, desk, count, *rival)
                    if rival
                    else queues.against_stars(connection, desk, count)
                )
                own = _with_draws(connection, desk, rows, count, False)
        return (_second_readings(connection, queue, desk) + own)[:count]


def _informative(connection: Connection, desk: AnyRow, count: int) -> list[AnyRow]:
    doubtful = queues.uncertain(connection, desk, 5 * LEAST_SURE)
    firsts = {row.text_key: row.id for row in reversed(doubtful)}
    rows = sorted(doubtful, key=lambda row: row.id != firsts[row.text_key])[:LEAST_SURE]
    taken = [row.text for row in queues.lately_handed(connection, desk, _REMEMBERED)]
    chosen = informative([row.text for row in rows], [row.sureness for row in rows], taken, count)
    return [rows[place] for place in chosen]


def _with_draws(
    connection: Connection, desk: AnyRow, rows: Sequence[AnyRow], count: int, to_the_end: bool
) -> list[Offer]:
    """Mixes in the random items that judge a retrained model. `to_the_end`: also after the rest run out."""
    chosen = {row.id for row in rows}
    drawn = (row.id for row in queues.at_random(connection, desk, count, True) if row.id not in chosen)
    draws = [Offer(item_id, True) for item_id in drawn]
    mixed: list[Offer] = []
    for row in rows:
        if draws and (desk.dealt + len(mixed) + 1) % DRAW_EVERY == 0:
            mixed.append(draws.pop(0))
        mixed.append(Offer(row.id))
    return mixed + draws if to_the_end else mixed


def _second_readings(connection: Connection, queue: Queue, desk: AnyRow) -> list[Offer]:
    plan = desks.plan(connection, queue.dataset_id)
    if plan is None or not plan.overlap:
        return []
    rows = queues.short_of_readers(connection, desk, plan.overlap, plan.readers, queue.scope)
    taken = desks.takers(connection, [row.id for row in rows], queue.task)
    return [
        Offer(row.id, bool(row.drawn), plan.readers)
        for row in rows
        if desk.user_id not in taken[row.id]
        and 0 < len(taken[row.id]) < plan.readers
        and (row.drawn or queue.order != "audit")
    ]


def _second_model(
    workspace: Workspace, user: User, queue: Queue, desk: AnyRow, count: int
) -> tuple[str, Sequence[str]]:
    """Its version and classes. It reads only as far as is needed, from the items most in doubt."""
    with workspace.read() as connection:
        name = _SECOND_MODELS[queue.task]
        name = DEFAULTS[queue.task] if models.in_use(connection)[queue.task] == name else name
    model = models.classifier(workspace, user, queue.task, name)
    rival = model.version, model.card.labels
    for _ in range(_READINGS):
        with workspace.read() as connection:
            enough = len(queues.against_model(connection, desk, count, *rival)) == count
            rows = [] if enough else queues.unread_by(connection, desk, _READ_AT_ONCE, model.version)
        if not rows:
            break
        targets = [row.target for row in rows] if queue.task == "stance" else None
        verdicts = zip(
            [row.id for row in rows], *judge(model, [row.text for row in rows], targets), strict=True
        )
        names = ("item_id", *predictions.VERDICT[:3])
        with workspace.write(quiet=True) as connection:
            queues.note_verdicts(
                connection, model.version, [dict(zip(names, row, strict=True)) for row in verdicts]
            )
    return rival
