"""Opinions as they are stored: one list for an item's text and its follow-up together."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection

from db.queries import predictions
from db.statements import AnyRow
from engine.issues import name_issue
from engine.labels import Opinion

# Aspect, polarity, start, end, and whether the offsets are into the follow-up.
Stored = tuple[str, str, int, int, bool]


def joined(opinions: Iterable[Opinion], follow_up_opinions: Iterable[Opinion]) -> list[Stored]:
    """In one order however they were given, so that two people who agree give equal lists."""
    both = {(*each, False) for each in opinions} | {(*each, True) for each in follow_up_opinions}
    return sorted(both, key=lambda each: (each[4], each[2], each[3], each[0], each[1]))


def opinion_rows(item: AnyRow, found: Sequence[Stored]) -> list[dict[str, Any]]:
    """An item's rows in the table of effective opinions."""
    return [
        {
            "item_id": item.id,
            "position": position,
            "aspect": aspect,
            "polarity": polarity,
            "start": start,
            "end": end,
            "follow_up": in_follow_up,
            "issue": name_issue(
                item.follow_up if in_follow_up else item.text, Opinion(aspect, polarity, start, end)
            ),
        }
        for position, (aspect, polarity, start, end, in_follow_up) in enumerate(found)
    ]


def make_effective(connection: Connection, rows_by_item: Mapping[int, Sequence[Mapping[str, Any]]]) -> None:
    rows = [row for each in rows_by_item.values() for row in each]
    predictions.replace_opinions(connection, list(rows_by_item), rows)
