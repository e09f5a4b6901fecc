"""Which of people's labels a model may learn from, and which are kept back to judge it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from db.queries import items, queues, teamwork
from db.statements import AnyRow
from engine.classifier import Example
from engine.labels import Task
from guandian.services.access import Dataset
from guandian.services.datasets import list_datasets
from guandian.services.items import load_items
from guandian.services.queues import TASKS
from guandian.users import Permission, User
from guandian.workspace import Workspace

if TYPE_CHECKING:
    from engine.opinions import OpinionExample

FEWEST_TO_LEARN = 50
FEWEST_TO_JUDGE = 30
MOST_TO_LEARN = 20_000
MOST_TO_JUDGE = 5_000
_OTHERS = 3_000


@dataclass(frozen=True)
class Stock:
    """Labelled items by what becomes of them. `unfair` ones are held out, but were not drawn at random."""

    learn: int
    judge: int
    unfair: int
    disputed: int
    datasets: tuple[int, ...]

    @property
    def enough(self) -> bool:
        return self.learn >= FEWEST_TO_LEARN and self.judge >= FEWEST_TO_JUDGE


@dataclass(frozen=True)
class Lessons:
    """`others` are texts and targets from datasets in which nobody has labelled anything."""

    stock: Stock
    learn: Sequence["Example | OpinionExample"]
    judge: Sequence["Example | OpinionExample"]
    judged_ids: list[int]
    others: Sequence[AnyRow]

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.learn).encode()).hexdigest()[:16]


def take_stock(workspace: Workspace, user: User, task: Task) -> Stock:
    allowed = _allowed(workspace, user, task)
    with workspace.read() as connection:
        return _sort(teamwork.labelled(connection, allowed, task))[0]


def teaching_datasets(workspace: Workspace, user: User, task: Task) -> list[Dataset]:
    """Those of the user's datasets that suit the task, whether or not their owners allow training."""
    user.require(Permission.TRAIN)
    return [dataset for dataset in list_datasets(workspace, user) if task in TASKS[dataset.kind]]


def gather(workspace: Workspace, user: User, task: Task, classes: Sequence[str]) -> Lessons:
    """Labels that are not among the model's `classes` are of no use to it."""
    allowed = _allowed(workspace, user, task)
    with workspace.read() as connection:
        rows = teamwork.labelled(connection, allowed, task)
        stock, learn, judge = _sort([row for row in rows if task == "opinions" or row.label in classes])
        others = teamwork.unlabelled(connection, sorted(set(allowed) - set(stock.datasets)), task, _OTHERS)
        judged_ids = [row.id for row in judge]
        if task == "opinions":
            return Lessons(
                stock, _opinions(connection, learn), _opinions(connection, judge), judged_ids, others
            )
        texts = {
            row.id: row.text
            for row in items.rows(connection, [row.id for row in learn + judge], ["id", "text"])
        }
    # A table of two classes files its lukewarm reviews under negative, so it says nothing against neutral.
    knows_neutral = {row.dataset_id for row in rows if row.imported and row.label == "neutral"}

    def example(row: AnyRow, judged: bool) -> Example:
        two_classes = row.imported and row.dataset_id not in knows_neutral
        return Example(
            texts[row.id], row.label, row.target, 1.0, two_classes and (judged or row.label == "negative")
        )

    taught, tests = [example(row, False) for row in learn], [example(row, True) for row in judge]
    return Lessons(stock, taught, tests, judged_ids, others)


def _allowed(workspace: Workspace, user: User, task: Task) -> list[int]:
    return [dataset.id for dataset in teaching_datasets(workspace, user, task) if dataset.allow_training]


def _sort(rows: Sequence[AnyRow]) -> tuple[Stock, list[AnyRow], list[AnyRow]]:
    """A text that many shoppers wrote counts once, so that it cannot decide by its repeats."""
    settled = [row for row in rows if row.source not in queues.DISPUTED]
    uses = Counter("learn" if not row.held_out else "judge" if row.fair else "unfair" for row in settled)
    # Where there are too many, labels that were given one by one go before those given in bulk.
    learn = sorted(_once([row for row in settled if not row.held_out]), key=lambda row: row.bulk)[
        :MOST_TO_LEARN
    ]
    judge = _once([row for row in settled if row.held_out and row.fair])[:MOST_TO_JUDGE]
    datasets = tuple(sorted({row.dataset_id for row in rows}))
    return Stock(len(learn), len(judge), uses["unfair"], len(rows) - len(settled), datasets), learn, judge


def _once(rows: Sequence[AnyRow]) -> list[AnyRow]:
    return list({(row.text_key, row.target, row.label): row for row in rows}.values())


def _opinions(connection: Connection, rows: Sequence[AnyRow]) -> list["OpinionExample"]:
    from engine.opinions import OpinionExample

    return [
        OpinionExample(item.text, item.opinions) for item in load_items(connection, [row.id for row in rows])
    ]
