"""Shares with their 95% intervals, for groups of reviews that may have been sampled unevenly."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]  # positions in a column, each at most once

FEWEST_REVIEWS = 20  # a smaller group is neither drawn nor ranked
_WIDEST = 0.5
Z_95 = 1.96


@dataclass(frozen=True)
class Share:
    """`count` of `size` reviews were seen. `value` differs from their ratio if it is weighted or adjusted."""

    count: int
    size: int
    value: float
    low: float
    high: float
    scale: float = 1.0  # what the seen share was multiplied by, to adjust it

    @property
    def enough(self) -> bool:
        """An adjusted share can say next to nothing even of many reviews, if all are of one band."""
        return self.size >= FEWEST_REVIEWS * max(1, self.scale) and self.high - self.low <= _WIDEST

    def against(self, other: "Share") -> Literal["higher", "lower"] | None:
        """A difference counts only where the two intervals do not meet."""
        if not (self.enough and other.enough):
            return None
        return "higher" if self.low > other.high else "lower" if self.high < other.low else None


def percent(share: float) -> str:
    """With no more digits than a share of some hundred reviews deserves."""
    return f"{share:.0%}" if share >= 0.0995 or not share else f"{share:.{1 if share >= 0.00095 else 2}%}"


class Breakdown:
    """Reviews in `count` groups, such as months or SKUs. A review of group -1 is left out altogether.

    With `weights` alone, a share is weighted. With `strata`, each group is shown as if it had the mix of
    strata that all the reviews have, by indirect standardisation: the overall share, times the group's
    count over the count that its own mix would lead one to expect.
    """

    def __init__(
        self,
        groups: NDArray[np.integer],
        count: int,
        weights: NDArray[np.float64] | None = None,
        strata: NDArray[np.integer] | None = None,
    ) -> None:
        self._bins, self._count = groups.astype(np.intp) + 1, count + 1
        self._weights, self._strata = weights, strata
        self._sizes = self._tally(slice(None))
        self._mass = self._sizes if weights is None else self._tally(slice(None), weights)
        self._effective = self._sizes
        if strata is not None:
            width = int(strata.max(initial=0)) + 1
            self._mix = np.bincount(self._bins * width + strata, minlength=self._count * width).reshape(
                -1, width
            )
            self._mix[0] = 0
        elif weights is not None:
            self._effective = _ratio(self._mass**2, self._tally(slice(None), weights**2))  # Kish
        self.sizes = self._sizes[1:]
        self.enough = self.sizes >= FEWEST_REVIEWS
        self.adjusted = strata is not None

    def shares(self, rows: Rows, groups: Sequence[int] | None = None) -> list[Share]:
        """The share of each group, or of each of `groups`, that the reviews at `rows` make up."""
        counts, figures = self._figures(rows)
        wanted = range(self._count - 1) if groups is None else groups
        return [self._share(group, counts, figures) for group in wanted]

    def highest(self, rows: Rows, fewest: int) -> list[tuple[int, Share]]:
        """The group whose interval starts highest, of those with `fewest` of the rows; or none."""
        counts, figures = self._figures(rows)
        ranked = np.flatnonzero(self.enough & (counts[1:] >= fewest))
        best = ranked[np.argsort(figures[1, ranked + 1])[-1:]].tolist()
        return [(group, self._share(group, counts, figures)) for group in best]

    def _share(self, group: int, counts: NDArray[np.number], figures: NDArray[np.float64]) -> Share:
        return Share(int(counts[group + 1]), int(self._sizes[group + 1]), *figures[:, group + 1].tolist())

    def _figures(self, rows: Rows) -> tuple[NDArray[np.number], NDArray[np.float64]]:
        rows = rows[self._bins[rows] > 0]
        counts = self._tally(rows)
        mass = counts if self._weights is None else self._tally(rows, self._weights)
        if self._strata is None:
            seen, scale = _ratio(mass, self._mass), np.ones(self._count)
        else:
            in_strata = np.bincount(self._strata[rows], minlength=self._mix.shape[1])
            expected = _ratio(self._mix @ _ratio(in_strata, self._mix.sum(axis=0)), self._sizes)
            seen = _ratio(counts, self._sizes)
            overall = _ratio(mass.sum(), self._mass[1:].sum())
            # A group that could have shown no case at all is worth a single review, however large it is.
            blind = self._sizes if overall else 1
            scale = np.where(expected > 0, _ratio(overall, expected), blind)
        adjusted = np.minimum(np.stack([seen, *_wilson(seen, self._effective)]) * scale, 1)
        return counts, np.vstack([adjusted, scale])

    def _tally(self, rows: Rows | slice, weights: NDArray[np.float64] | None = None) -> NDArray[np.number]:
        return np.bincount(self._bins[rows], None if weights is None else weights[rows], self._count)


def _ratio(above: NDArray[np.number], below: NDArray[np.number]) -> NDArray[np.float64]:
    return above / np.where(below > 0, below, np.inf)


def _wilson(share: NDArray[np.float64], size: NDArray[np.number]) -> tuple[NDArray[np.float64], ...]:
    centre = size * share + Z_95**2 / 2
    spread = Z_95 * np.sqrt(size * np.maximum(share * (1 - share), 0) + Z_95**2 / 4)
    low, high = ((centre + side * spread) / (size + Z_95**2) for side in (-1, 1))
    return np.clip(low, 0, share), np.maximum(high, share)
