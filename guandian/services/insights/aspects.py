"""Praise against complaint for each aspect: in all, by product and SKU, over time, and against a rival."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from db.filters import Filter
from engine.distinctive import common_words
from engine.insights.clouds import PlacedWord, lay_out
from engine.insights.periods import Step
from engine.insights.scrapes import bands_of
from engine.insights.shares import Breakdown, Rows, Share
from engine.labels import SENTIMENTS
from guandian.services.insights.selection import Field, Group, select
from guandian.services.insights.topics import SIDES, Side, Topic, topic_rows
from guandian.users import User
from guandian.workspace import Workspace

MOST_GROUPS = 12
TEXTS_FOR_A_CLOUD = 1000
_FIELDS: tuple[Field, ...] = ("products", "skus")


@dataclass(frozen=True)
class Table:
    """`shares[topic, side]` has a share for each group. `left_out` ones are too small or too many."""

    groups: tuple[Group, ...]
    shares: dict[tuple[Topic, Side], tuple[Share, ...]]
    left_out: int = 0


@dataclass(frozen=True)
class Aspects:
    """Topics come most complained of first. An aspect that nobody speaks of is left out."""

    topics: tuple[Topic, ...]
    overall: dict[tuple[Topic, Side], Share]
    by: dict[Field, Table]
    step: Step
    trend: Table


@dataclass(frozen=True)
class Comparison:
    """Each pair is ours, then theirs. With `within_bands`, both are shown at the same mix of stars."""

    topics: tuple[Topic, ...]
    shares: dict[tuple[Topic, Side], tuple[Share, Share]]
    sizes: tuple[int, int]
    within_bands: bool
    comparable: bool

    def lead(self, topic: Topic, side: Side) -> int:
        """1 if ours is clearly the better, -1 if theirs is, and 0 if chance could explain the gap."""
        ours, theirs = self.shares[topic, side]
        direction = ours.against(theirs) if self.comparable else None
        return 0 if direction is None else 1 if (direction == "higher") == (side == "positive") else -1


def _spoken_of(*found: dict[Topic, dict[Side, Rows]]) -> list[Topic]:
    return [
        topic
        for topic in found[0]
        if topic.keywords or any(len(each[topic][side]) for each in found for side in SIDES)
    ]


def _table(
    groups: Sequence[Group],
    breakdown: Breakdown,
    rows: dict[tuple[Topic, Side], Rows],
    most: int | None = None,
) -> Table:
    kept = np.flatnonzero(breakdown.enough)[:most].tolist()
    shares = {key: tuple(breakdown.shares(own, kept)) for key, own in rows.items()}
    return Table(tuple(groups[position] for position in kept), shares, len(groups) - len(kept))


def aspects(workspace: Workspace, user: User, chosen: Filter) -> Aspects:
    with select(workspace, user, chosen) as selection:
        found = topic_rows(selection, user)
        rows = {(topic, side): found[topic][side] for topic in _spoken_of(found) for side in SIDES}
        overall = {key: selection.share(own) for key, own in rows.items()}
        topics = sorted(_spoken_of(found), key=lambda topic: -overall[topic, "negative"].value)
        by = {field: _table(*selection.by(field), rows, MOST_GROUPS) for field in _FIELDS}
        step, periods, breakdown = selection.over_time()
        return Aspects(tuple(topics), overall, by, step, _table(periods, breakdown, rows))


def compare(workspace: Workspace, user: User, ours: Filter, theirs: Filter) -> Comparison:
    """Two scrapes with their totals are compared as shops. Any other scrape is compared within star bands."""
    with select(workspace, user, ours) as first, select(workspace, user, theirs) as second:
        sides = (first, second)
        found = [topic_rows(side, user) for side in sides]
    weighted = all(not side.basis.within_bands("products") for side in sides)
    bands = [bands_of(side.columns.rating) for side in sides]
    groups = np.concatenate([np.where(side.counted, number, -1) for number, side in enumerate(sides)])
    if weighted:
        breakdown = Breakdown(groups, 2, np.concatenate([side.weights for side in sides]))
    else:
        breakdown = Breakdown(groups, 2, strata=np.concatenate(bands))

    shares = {}
    for topic in _spoken_of(*found):
        for side in SIDES:
            rows = np.concatenate([found[0][topic][side], found[1][topic][side] + len(first.counted)])
            mine, others = breakdown.shares(rows)
            shares[topic, side] = (mine, others)
    topics = sorted(
        _spoken_of(*found), key=lambda topic: -sum(each.value for each in shares[topic, "negative"])
    )
    in_common = set.intersection(
        *(set(np.unique(own[each.counted])) for own, each in zip(bands, sides, strict=True))
    )
    sizes = int(first.counted.sum()), int(second.counted.sum())
    comparable = weighted or bool(in_common)
    return Comparison(tuple(topics), shares, sizes, not weighted, comparable)


def word_clouds(workspace: Workspace, user: User, chosen: Filter) -> dict[str, tuple[PlacedWord, ...]]:
    """For each sentiment, the commonest words that it does not merely share with the others."""
    with select(workspace, user, chosen) as selection:
        texts = {label: selection.texts(label, TEXTS_FOR_A_CLOUD) for label in SENTIMENTS}
    return {label: tuple(lay_out(words)) for label, words in common_words(texts).items()}
