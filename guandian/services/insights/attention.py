"""Reviews that the stars and the averages hide."""

from dataclasses import dataclass, replace

import numpy as np

from db.filters import Filter
from db.queries import insights, items
from engine.errors import Message
from engine.insights.hazards import HAZARDS
from engine.privacy import mask
from guandian.services.insights.selection import Selection, select
from guandian.users import User
from guandian.workspace import Workspace

KINDS = {
    "hazards": Message("Food safety", "食品安全"),
    "hidden": Message("Hidden under five stars", "五星里的抱怨"),
    "soured": Message("Follow-up turned negative", "追评转差"),
    "copies": Message("Near-identical", "雷同评价"),
}
MOST_CLUSTERS = 20


@dataclass(frozen=True)
class Finding:
    count: int
    reviews: Filter


@dataclass(frozen=True)
class Attention:
    """`kinds` are the food-safety words, commonest first, and `clusters` the largest, each by its first text.

    `missing` names the findings that the dataset lacks the columns for.
    """

    hidden: Finding
    soured: Finding
    hazards: Finding
    copies: Finding
    kinds: tuple[tuple[Message, Finding], ...]
    clusters: tuple[tuple[str, Finding], ...]
    cluster_count: int
    missing: frozenset[str]


def attention(workspace: Workspace, user: User, chosen: Filter) -> Attention:
    """Near-identical reviews are found even when the filter leaves them out of everything else."""
    with select(workspace, user, chosen) as selection:
        connection = selection.connection
        by_hazard = insights.ids_by_hazard(connection, *selection.id_range)
        hazards = {key: rows for (key,), ids in by_hazard.items() if len(rows := selection.rows(ids))}
        kinds = [
            (HAZARDS[key].name, Finding(len(rows), replace(chosen, hazards=(key,))))
            for key, rows in hazards.items()
        ]
        followed = insights.ids_by_follow_up(connection, selection.dataset.id)
        soured = selection.rows(followed.get((True,), np.zeros(0, dtype=np.int64)))
        lacks = {"hidden": not selection.columns.rating.any(), "soured": not followed}
        found = (
            _hidden(selection),
            Finding(len(soured), replace(chosen, soured=True)),
            Finding(len(set().union(*hazards.values())), replace(chosen, hazards=tuple(HAZARDS))),
        )
    with select(workspace, user, replace(chosen, copies=None)) as selection:
        clusters = _clusters(selection)
        largest = dict(list(clusters.items())[:MOST_CLUSTERS])
        texts = items.rows(selection.connection, list(largest), ("id", "text"))
    return Attention(
        *found,
        Finding(sum(clusters.values()), replace(chosen, copies=True)),
        tuple(sorted(kinds, key=lambda kind: -kind[1].count)),
        tuple(
            (mask(text), Finding(largest[key], replace(chosen, copies=None, cluster=key)))
            for key, text in texts
        ),
        len(clusters),
        frozenset(name for name, lacking in lacks.items() if lacking),
    )


def _hidden(selection: Selection) -> Finding:
    """Five stars over a text that complains of something, or that is negative as a whole."""
    complains = np.zeros_like(selection.counted)
    for rows in (selection.labels["negative"], *selection.issues.values()):
        complains[rows] = True
    count = int((complains & (selection.columns.rating == 5)).sum())
    return Finding(count, replace(selection.filter, ratings=(5,), complains=True, ids=None if count else ()))


def _clusters(selection: Selection) -> dict[int, int]:
    """How many of each cluster's reviews are selected, the most first."""
    item_ids, clusters = insights.cluster_members(selection.connection, *selection.id_range)
    keys, sizes = np.unique(
        clusters[np.isin(item_ids, selection.columns.id[selection.counted])], return_counts=True
    )
    order = np.argsort(-sizes, kind="stable")
    return dict(zip(keys[order].tolist(), sizes[order].tolist(), strict=True))
