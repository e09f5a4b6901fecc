"""Opinions as they are stored: one list for an item's text and its follow-up together."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from db.queries import predictions
from db.statements import AnyRow
from engine.issues import find_complaints
from engine.labels import Opinion

# Aspect, polarity, start, end, and whether the offsets are into the follow-up.
Stored = tuple[str, str, int, int, bool]


class Effective(NamedTuple):
    """An item's rows in the tables that charts read."""

    opinions: list[dict[str, Any]]
    complaints: list[dict[str, Any]]


def joined(opinions: Iterable[Opinion], follow_up_opinions: Iterable[Opinion]) -> list[Stored]:
    """In one order however they were given, so that two people who agree give equal lists."""
    both = {(*each, False) for each in opinions} | {(*each, True) for each in follow_up_opinions}
    return sorted(both, key=lambda each: (each[4], each[2], each[3], each[0], each[1]))


def effective(item: AnyRow, found: Sequence[Stored], sentiments: Sequence[str | None]) -> Effective:
    """`sentiments` are the model's, for the text and the follow-up; both None if people gave the opinions."""
    names = ("aspect", "polarity", "start", "end", "follow_up")
    opinions = [
        {"item_id": item.id, "position": position, **dict(zip(names, each, strict=True))}
        for position, each in enumerate(found)
    ]
    complaints = {}
    for later, text in ((True, item.follow_up), (False, item.text)):
        own = [Opinion(*each[:4]) for each in found if each[4] == later]
        for complaint in find_complaints(text or "", own, sentiments[later]):
            complaints[complaint.issue] = {"item_id": item.id, "follow_up": later, **complaint._asdict()}
    return Effective(opinions, list(complaints.values()))


def make_effective(connection: Connection, by_item: Mapping[int, Effective]) -> None:
    opinions = [row for each in by_item.values() for row in each.opinions]
    complaints = [row for each in by_item.values() for row in each.complaints]
    predictions.replace_opinions(connection, list(by_item), opinions, complaints)
