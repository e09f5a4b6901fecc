"""People's labels. They are only ever appended; an undo is one more row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

import orjson
from sqlalchemy import Connection

from db.filters import Filter
from db.queries import audit, items, labels, predictions
from db.statements import AnyRow, batches
from engine.errors import NotFoundError, UserError
from engine.labels import ASPECTS, SENTIMENTS, STANCES, Opinion
from guandian.services.access import Dataset
from guandian.services.items import Item, load_items, require_filter, require_item, require_items
from guandian.services.opinion_records import effective, joined, make_effective
from guandian.users import Permission, User
from guandian.workspace import Workspace

# In a list of reviews; with the suggestion hidden, taken or overruled; many at once; from a file;
# blind, on an item drawn at random.
Method = Literal["correction", "blind", "accepted", "changed", "bulk", "import", "audit"]

CHOICES = {"sentiment": SENTIMENTS, "stance": STANCES}
MAX_OPINIONS = 200


@dataclass(frozen=True)
class Batch:
    id: int
    count: int


@dataclass(frozen=True)
class LabelRecord:
    """A label, or with `undoes` the undoing of one. An opinions label's value is JSON."""

    id: int
    item_id: int
    user_id: int
    user: str
    task: str
    value: str | None
    method: str
    adjudicated: bool
    batch_id: int | None
    undoes: int | None
    created_at: datetime
    stands: bool


def record_label(
    workspace: Workspace,
    user: User,
    item_id: int,
    label: str,
    method: Method = "correction",
    adjudicated: bool = False,
) -> Item:
    """Saying the same again, as a double click does, adds nothing."""
    user.require(Permission.REVIEW if adjudicated else Permission.LABEL)
    with workspace.write() as connection:
        task = _task_of(require_items(connection, user, [item_id]), [label])
        if not append_labels(connection, user, task, {item_id: label}, method, adjudicated):
            raise UserError(
                "This review has no text of the shopper's own, so it takes no label.",
                "这条评价没有顾客自己写的内容，无法标注。",
            )
        return load_items(connection, [item_id])[0]


def record_opinions(
    workspace: Workspace,
    user: User,
    item_id: int,
    opinions: Sequence[Opinion],
    follow_up_opinions: Sequence[Opinion] = (),
    method: Method = "correction",
    adjudicated: bool = False,
) -> Item:
    """Gives the item's whole list of opinions. An empty list says that it has none."""
    user.require(Permission.REVIEW if adjudicated else Permission.LABEL)
    with workspace.write() as connection:
        value = opinions_value(require_item(connection, user, item_id), opinions, follow_up_opinions)
        append_labels(connection, user, "opinions", {item_id: value}, method, adjudicated)
        return load_items(connection, [item_id])[0]


def undo_label(workspace: Workspace, user: User, item_id: int, opinions: bool = False) -> Item:
    """Takes back the user's latest label on the item, if they have one. Their one before stands again."""
    user.require(Permission.LABEL)
    with workspace.write() as connection:
        task = _task_of(require_items(connection, user, [item_id]), [])
        undo_own(connection, user, item_id, "opinions" if opinions else task)
        return load_items(connection, [item_id])[0]


def label_items(workspace: Workspace, user: User, given: Mapping[int, str], method: Method = "bulk") -> Batch:
    """Labels many items as one batch, which can be withdrawn. Placeholders are passed over."""
    user.require(Permission.LABEL)
    item_ids = sorted(given)
    with workspace.read() as connection:
        within = require_items(connection, user, item_ids)
    task = _task_of(within, list(set(given.values())))
    with workspace.write() as connection:
        batch_id = labels.create_batch(connection, user.id, _checked(method))
        audit.record(connection, user.id, f"labels.{method}", _audited(within, len(given)))
    count = 0
    for part in batches(item_ids):
        with workspace.write() as connection:
            values = {item_id: given[item_id] for item_id in part}
            count += append_labels(connection, user, task, values, method, batch_id=batch_id)
    return Batch(batch_id, count)


def label_filter(workspace: Workspace, user: User, chosen: Filter, label: str) -> Batch:
    with workspace.read() as connection:
        require_filter(connection, user, chosen)
        item_ids = items.ids(connection, chosen)
    return label_items(workspace, user, dict.fromkeys(item_ids, label))


def withdraw_batch(workspace: Workspace, user: User, batch_id: int) -> int:
    """Undoes what still stands of a batch: one's own, or for a reviewer anyone's. Returns how many."""
    user.require(Permission.LABEL)
    with workspace.read() as connection:
        batch = labels.get_batch(connection, batch_id)
        if batch is None or not (batch.user_id == user.id or user.can(Permission.REVIEW)):
            raise NotFoundError("There is no such batch of labels.", "找不到这批标注。")
        item_ids = labels.batch_items(connection, batch_id)
        within = require_items(connection, user, item_ids)
    count = 0
    for part in batches(item_ids):
        with workspace.write() as connection:
            locked = items.texts(connection, part, lock=True)
            undone = labels.standing_in_batch(connection, part, batch_id)
            labels.undo(connection, user.id, undone)
            for task in {row.task for row in undone}:
                touched = {row.item_id for row in undone if row.task == task}
                _settle(connection, [item for item in locked if item.id in touched], task)
            count += len(undone)
    with workspace.write(quiet=True) as connection:
        audit.record(connection, user.id, "labels.withdraw", _audited(within, count))
    return count


def label_history(workspace: Workspace, user: User, item_id: int) -> list[LabelRecord]:
    """Oldest first."""
    with workspace.read() as connection:
        require_items(connection, user, [item_id])
        return [LabelRecord(**row._mapping) for row in labels.history(connection, item_id)]


def append_labels(
    connection: Connection,
    user: User,
    task: str,
    values: Mapping[int, str],
    method: Method,
    adjudicated: bool = False,
    batch_id: int | None = None,
) -> int:
    """The one way in for labels, for a caller who has checked them. Returns how many items took one."""
    said = {"user_id": user.id, "task": task, "method": _checked(method), "adjudicated": adjudicated}
    locked = items.texts(connection, list(values), lock=True)
    if task != "opinions":
        locked = [item for item in locked if item.text and not item.placeholder]
    standing = labels.standing(connection, list(values), task)
    rows = [{**said, "item_id": item.id, "value": values[item.id]} for item in locked]
    new = [row | {"batch_id": batch_id} for row in rows if not _repeats(row, standing[row["item_id"]])]
    labels.append(connection, new)
    _settle(connection, locked, task)
    return len(locked)


def undo_own(
    connection: Connection, user: User, item_id: int, task: str, batch_id: int | None = None
) -> None:
    """Undoes the latest label that the user gave the item; with `batch_id`, the latest in it."""
    locked = items.texts(connection, [item_id], lock=True)
    standing = labels.standing(connection, [item_id], task)[item_id]
    own = [row for row in standing if row.user_id == user.id and batch_id in (None, row.batch_id)]
    labels.undo(connection, user.id, own[-1:])
    _settle(connection, locked, task)


def check_label(task: str, label: str) -> None:
    if label not in CHOICES[task]:
        choices = ", ".join(CHOICES[task])
        raise UserError(f"A label here is one of: {choices}.", f"这里的标签只能是：{choices}。")


def opinions_value(item: Item, opinions: Sequence[Opinion], follow_up_opinions: Sequence[Opinion]) -> str:
    """The label that gives the item these opinions, once they are seen to fit it."""
    _check_opinions(opinions, "" if item.placeholder or item.target is not None else item.text)
    _check_opinions(follow_up_opinions, item.follow_up or "")
    return orjson.dumps(joined(opinions, follow_up_opinions)).decode()


def _repeats(new: Mapping[str, Any], standing: Sequence[AnyRow]) -> bool:
    return bool(standing) and new.items() <= standing[-1]._asdict().items()


def _settle(connection: Connection, locked: Sequence[AnyRow], task: str) -> None:
    item_ids = [item.id for item in locked]
    decisions = labels.settle(connection, item_ids, task)
    if task == "opinions":
        tagged = predictions.tagged_opinions(connection, item_ids)
        given = {key: orjson.loads(each.value) for key, each in decisions.items() if each.value}
        rows = {
            item.id: effective(item, given[item.id], (None, None))
            if item.id in given
            else effective(item, tagged.get(item.id, []), (item.predicted, item.follow_up_label))
            for item in locked
        }
        make_effective(connection, rows)


def _audited(within: Sequence[Dataset], count: int) -> str:
    return f"{', '.join(dataset.name for dataset in within)}: {count}"


def _task_of(datasets: Sequence[Dataset], given: Sequence[str]) -> str:
    tasks = {dataset.task for dataset in datasets}
    if len(tasks) > 1:
        raise UserError("Label reviews and stance sentences apart.", "评论和立场句子请分开标注。")
    task = tasks.pop() if tasks else "sentiment"
    for label in given:
        check_label(task, label)
    return task


def _checked(method: Method) -> Method:
    if method not in get_args(Method):
        methods = ", ".join(get_args(Method))
        raise UserError(f"A label's method is one of: {methods}.", f"标注方式只能是：{methods}。")
    return method


def _check_opinions(opinions: Sequence[Opinion], text: str) -> None:
    if len(opinions) > MAX_OPINIONS or not all(
        aspect in ASPECTS and polarity in SENTIMENTS and 0 <= start < end <= len(text)
        for aspect, polarity, start, end in opinions
    ):
        raise UserError(
            f"Give up to {MAX_OPINIONS} opinions, each with a known aspect, a polarity and its words.",
            f"每条观点都要有已知的方面、倾向和评论中的原文，且最多 {MAX_OPINIONS} 条。",
        )
