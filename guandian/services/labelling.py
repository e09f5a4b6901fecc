"""Working through a queue: being handed items that nobody else has, and answering, skipping or undoing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from db.queries import desks, items
from db.queries import labels as label_queries
from db.statements import AnyRow
from db.tables.base import now
from engine.errors import NotFoundError, UserError
from engine.labels import Opinion
from guandian.services import labels
from guandian.services.access import require_dataset
from guandian.services.items import Item, load_items, require_filter, require_item
from guandian.services.queues import ORDERS, TASKS, Offer, Queue, offers
from guandian.users import Permission, User
from guandian.workspace import Workspace

HAND = 30  # enough that a fast typist never waits for the next deal
IDLE = timedelta(minutes=30)  # after which a person's items go back, and their next label starts a new batch
_TRIES = 5


@dataclass(frozen=True)
class Turn:
    """A `drawn` item was picked at random, and is to be shown with no suggestion."""

    item: Item
    drawn: bool


@dataclass(frozen=True)
class Hand:
    """The items that wait for this person, next first, and how many they have labelled in this sitting."""

    turns: tuple[Turn, ...]
    saved: int


def take_hand(workspace: Workspace, user: User, queue: Queue) -> Hand:
    """Deals more when the hand runs low. What the person held from another queue goes back."""
    with workspace.read() as connection:
        _require(connection, user, queue)
        desk = desks.find(connection, queue.dataset_id, queue.task, user.id)
        ready = desk and desk.scope == queue.digest and not _is_idle(desk)
        size = len(desks.held(connection, desk.id)) if desk and ready else 0
    if size <= HAND // 2:
        _deal(workspace, user, queue)
    with workspace.read() as connection:
        desk = desks.find(connection, queue.dataset_id, queue.task, user.id)
        assert desk is not None
        drawn = {row.item_id: row.drawn for row in desks.held(connection, desk.id)}
        turns = tuple(Turn(item, drawn[item.id]) for item in load_items(connection, list(drawn)))
        return Hand(turns, desks.saved(connection, desk.batch_id) if desk.batch_id else 0)


def answer(
    workspace: Workspace, user: User, queue: Queue, item_id: int, label: str, suggested: str | None
) -> None:
    """`suggested` is the model's label, if it was shown. In the queue "disputed" an answer is a ruling."""
    with workspace.write() as connection:
        _require_item(connection, user, queue, item_id)
        if queue.task == "opinions":
            raise UserError(
                "This queue asks for opinions, not for a label.", "这个队列需要的是观点，而不是标签。"
            )
        labels.check_label(queue.task, label)
        _record(connection, user, queue, item_id, label, None if suggested is None else label == suggested)


def answer_opinions(
    workspace: Workspace,
    user: User,
    queue: Queue,
    item_id: int,
    opinions: Sequence[Opinion],
    follow_up_opinions: Sequence[Opinion] = (),
    blind: bool = False,
) -> None:
    """The item's whole list of opinions."""
    with workspace.write() as connection:
        item = _require_item(connection, user, queue, item_id)
        if queue.task != "opinions":
            raise UserError(
                "This queue asks for a label, not for opinions.", "这个队列需要的是标签，而不是观点。"
            )
        value = labels.opinions_value(item, opinions, follow_up_opinions)
        same = value == labels.opinions_value(item, item.opinions, item.follow_up_opinions)
        _record(connection, user, queue, item_id, value, None if blind else same)


def skip(workspace: Workspace, user: User, queue: Queue, item_id: int) -> None:
    """The item waits in this person's queue "skipped"."""
    with workspace.write(quiet=True) as connection:
        _require_item(connection, user, queue, item_id)
        desks.mark(connection, _sit_down(connection, user, queue).id, item_id, held=False, outcome="skipped")


def take_back(workspace: Workspace, user: User, queue: Queue, item_id: int) -> None:
    """Undoes an answer or a skip, and puts the item at the front of the hand. Doing it twice does no more."""
    with workspace.write() as connection:
        _require_item(connection, user, queue, item_id)
        desk = _sit_down(connection, user, queue)
        handed = desks.assignment(connection, desk.id, item_id)
        if handed is None or (handed.held and handed.outcome != "skipped"):
            return
        if handed.outcome == "labelled":
            labels.undo_own(connection, user, item_id, queue.task, desk.batch_id)
        front = (
            min([row.position for row in desks.held(connection, desk.id)], default=handed.position + 1) - 1
        )
        outcome = "skipped" if queue.order == "skipped" else None
        desks.mark(connection, desk.id, item_id, held=True, outcome=outcome, position=front)


def _require(connection: Connection, user: User, queue: Queue) -> None:
    user.require(Permission.REVIEW if queue.order == "disputed" else Permission.LABEL)
    dataset = require_dataset(connection, user, queue.dataset_id)
    require_filter(connection, user, queue.scope)
    if queue.task not in TASKS[dataset.kind] or queue.order not in ORDERS[queue.task]:
        raise UserError("This dataset has no such queue.", "这个数据集没有这样的队列。")


def _require_item(connection: Connection, user: User, queue: Queue, item_id: int) -> Item:
    _require(connection, user, queue)
    item = require_item(connection, user, item_id)
    if item.dataset_id != queue.dataset_id:
        raise NotFoundError("This item is in another dataset.", "这条内容属于另一个数据集。")
    return item


def _is_idle(desk: AnyRow) -> bool:
    return desk.active_at < now() - IDLE


def _sit_down(connection: Connection, user: User, queue: Queue) -> AnyRow:
    desk = desks.lock(connection, queue.dataset_id, queue.task, user.id)
    desks.change(connection, desk.id, active_at=now(), batch_id=None if _is_idle(desk) else desk.batch_id)
    return desks.lock(connection, queue.dataset_id, queue.task, user.id) if _is_idle(desk) else desk


def _record(
    connection: Connection, user: User, queue: Queue, item_id: int, value: str, accepted: bool | None
) -> None:
    """An answer is kept even if its item has meanwhile left the person's hand."""
    desk = _sit_down(connection, user, queue)
    handed = desks.assignment(connection, desk.id, item_id)
    method: labels.Method = "accepted" if accepted else "changed"
    if queue.order == "disputed":
        method = "correction"
    elif accepted is None:
        method = "audit" if handed and handed.drawn else "blind"
    batch_id = desk.batch_id or label_queries.create_batch(connection, user.id, "queue")
    labels.append_labels(
        connection, user, queue.task, {item_id: value}, method, queue.order == "disputed", batch_id
    )
    desks.change(connection, desk.id, batch_id=batch_id)
    desks.mark(connection, desk.id, item_id, held=False, outcome="labelled")


def _deal(workspace: Workspace, user: User, queue: Queue) -> None:
    with workspace.write(quiet=True) as connection:
        desk = _sit_down(connection, user, queue)
        desks.release_idle(connection, queue.dataset_id, now() - IDLE)
        if desk.scope != queue.digest:
            desks.release(connection, desk.id)
            desks.change(connection, desk.id, scope=queue.digest)
        size = len(desks.held(connection, desk.id))
    # The search runs outside any transaction, so someone else may take what it finds.
    for _ in range(_TRIES):
        found = offers(workspace, user, queue, desk, 2 * HAND - size)
        # Half of the last items are left for others.
        found = found[: max(0, min(HAND, (len(found) + size + 1) // 2) - size)]
        if not found:
            return
        with workspace.write(quiet=True) as connection:
            if _reserve(connection, user, queue, found):
                return


def _reserve(connection: Connection, user: User, queue: Queue, found: Sequence[Offer]) -> bool:
    """False if others were first to all of them."""
    desk = desks.lock(connection, queue.dataset_id, queue.task, user.id)
    item_ids = [offer.item_id for offer in found]
    items.texts(connection, item_ids, lock=True)
    taken, busy = (
        desks.takers(connection, item_ids, queue.task),
        desks.in_hands(connection, item_ids, queue.task),
    )

    def is_free(offer: Offer) -> bool:
        others = taken[offer.item_id]
        if offer.seats is None:
            return queue.order == "skipped" or offer.item_id not in busy
        return user.id not in others and len(others) < offer.seats

    shared = {"desk_id": desk.id, "queue": queue.order, "held": True}
    outcome = "skipped" if queue.order == "skipped" else None
    rows = [
        shared | {"item_id": offer.item_id, "position": position, "drawn": offer.drawn, "outcome": outcome}
        for position, offer in enumerate(filter(is_free, found), desk.dealt)
    ]
    desks.assign(connection, rows)
    desks.change(connection, desk.id, dealt=desk.dealt + len(rows))
    return bool(rows)
