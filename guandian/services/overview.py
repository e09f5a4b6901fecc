"""The sentiment of the chosen reviews: in all, over time, by product, SKU and stars, and in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from db.filters import Filter
from engine.distinctive import DistinctiveWord, distinctive_words
from engine.insights.periods import Period, Step
from engine.insights.shares import Breakdown, Share
from guandian.services.insights.basis import Basis
from guandian.services.insights.selection import Field, Group, Selection, select
from guandian.users import User
from guandian.workspace import Workspace

K = TypeVar("K")

# Enough to see a word that one complaint in a hundred uses.
TEXTS_FOR_WORDS = 3000
MOST_GROUPS = 8


@dataclass(frozen=True)
class Tally(Generic[K]):
    """Each label's share of one group's reviews."""

    group: Group[K]
    shares: dict[str, Share]

    @property
    def key(self) -> K:
        return self.group.key

    @property
    def counts(self) -> Counter[str]:
        return Counter({label: share.count for label, share in self.shares.items()})

    @property
    def total(self) -> int:
        return self.counts.total()

    def share(self, label: str) -> float:
        """Shares that were adjusted one by one are scaled to add up to 1."""
        return self.shares[label].value / (sum(share.value for share in self.shares.values()) or 1)


@dataclass(frozen=True)
class Overview:
    """Tallies count reviews that have a label. Of `groups` products and SKUs, the most reviewed are given."""

    basis: Basis
    reviews: int
    placeholders: int
    mean_rating: float | None
    sentiment: Tally[None]
    step: Step
    periods: tuple[Tally[Period], ...]
    products: tuple[Tally[str], ...]
    skus: tuple[Tally[str], ...]
    groups: dict[Field, int]
    ratings: tuple[Tally[int], ...]


def _tallies(
    selection: Selection, groups: Sequence[Group[K]], breakdown: Breakdown, most: int | None = None
) -> tuple[Tally[K], ...]:
    """A share that is adjusted says nothing where it rests on a handful of reviews."""
    kept = np.flatnonzero(breakdown.enough if breakdown.adjusted else breakdown.sizes)[:most].tolist()
    shares = {label: breakdown.shares(rows, kept) for label, rows in selection.labels.items()}
    return tuple(
        Tally(groups[group], {label: own[position] for label, own in shares.items()})
        for position, group in enumerate(kept)
    )


def _mean_rating(selection: Selection) -> float | None:
    ratings = selection.columns.rating
    weights = selection.weights * (selection.picked & (ratings > 0))
    return float(weights @ ratings / weights.sum()) if weights.any() else None


def overview(workspace: Workspace, user: User, chosen: Filter) -> Overview:
    with select(workspace, user, chosen) as selection:
        selection.count_only_labelled()
        step, periods, over_time = (
            selection.over_time() if selection.basis.scraped else selection.over_time(0)
        )
        products, skus = selection.by("products"), selection.by("skus")
        stars = [Group(rating, f"{rating}★", replace(chosen, ratings=(rating,))) for rating in range(1, 6)]
        whole = {label: selection.share(rows) for label, rows in selection.labels.items()}
        return Overview(
            basis=selection.basis,
            reviews=int(selection.picked.sum()),
            placeholders=int((selection.picked & selection.columns.placeholder).sum()),
            mean_rating=_mean_rating(selection),
            sentiment=Tally(Group(None, "", chosen), whole),
            step=step,
            periods=_tallies(selection, periods, over_time),
            products=_tallies(selection, *products, MOST_GROUPS),
            skus=_tallies(selection, *skus, MOST_GROUPS),
            groups={"products": len(products[0]), "skus": len(skus[0])},
            ratings=_tallies(selection, stars, selection.breakdown(selection.columns.rating - 1, 5, None)),
        )


def negative_words(workspace: Workspace, user: User, chosen: Filter) -> tuple[DistinctiveWord, ...]:
    """The words that set negative reviews apart from positive ones, whichever labels the filter names."""
    with select(workspace, user, replace(chosen, labels=())) as selection:
        negative, positive = (selection.texts(label, TEXTS_FOR_WORDS) for label in ("negative", "positive"))
    return tuple(distinctive_words(negative, positive))
