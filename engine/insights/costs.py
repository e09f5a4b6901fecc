"""What each issue costs, and the complaints that are most typical of it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.insights.shares import Z_95, Rows
from engine.issues import is_named
from engine.privacy import mask

_CONTEXT = 22
_IDEAL_LENGTH = 14
_PAUSE = re.compile(r"[，,。！!？?；;\s]+")


class Cost(NamedTuple):
    """A part of the average shortfall, with its 95% interval."""

    value: float
    low: float
    high: float


class Quote(NamedTuple):
    """Part of a review, with private numbers masked. `text[start:end]` is the complaint itself."""

    item_id: int
    text: str
    start: int
    end: int


def issue_costs(
    shortfall: NDArray[np.floating], weights: NDArray[np.float64], issues: Mapping[str, Rows]
) -> dict[str, Cost]:
    """Shares each review's shortfall, such as its stars below five, equally among the faults that it names.

    A vague complaint takes a share only where the review names no fault. So the costs add up to what the
    average would gain if every review with a complaint lost its shortfall.
    """
    named, vague = np.zeros((2, len(weights)), dtype=np.int16)
    for issue, rows in issues.items():
        (named if is_named(issue) else vague)[rows] += 1
    total = weights.sum() or 1.0
    squares = float(weights @ weights)
    costs = {}
    for issue, rows in issues.items():
        part = shortfall[rows] * (1 / named[rows] if is_named(issue) else (named[rows] == 0) / vague[rows])
        own = weights[rows]
        value = float(own @ part / total)
        scatter = own**2 @ (part - value) ** 2 + (squares - own @ own) * value**2
        margin = Z_95 * float(np.sqrt(np.maximum(scatter, 0)) / total)
        costs[issue] = Cost(value, max(value - margin, 0), value + margin)
    return costs


def quote(item_id: int, text: str, start: int, end: int) -> Quote:
    """The complaint with the whole clauses that lie near it."""
    pauses = [pause.span() for pause in _PAUSE.finditer(text)]
    first = next((at for at in (0, *(after for _, after in pauses)) if start - _CONTEXT <= at <= start), None)
    ends = (len(text), *(before for before, _ in reversed(pauses)))
    last = next((at for at in ends if end <= at <= end + _CONTEXT), end + _CONTEXT)
    first = start - _CONTEXT if first is None else first
    opening, closing = "…" * (first > 0), "…" * bool(_PAUSE.sub("", text[last:]))
    shift = len(opening) - first
    return Quote(item_id, opening + mask(text)[first:last] + closing, start + shift, end + shift)


def typical_quotes(candidates: Sequence[Quote], most: int = 3) -> list[Quote]:
    """Those whose words the others share most, that say enough, and that do not repeat each other."""
    pieces = [_pairs(each.text[each.start : each.end]) for each in candidates]
    common = Counter(pair for own in pieces for pair in own)
    scores = {
        each: sum(common[pair] for pair in own) / (len(own) + 2) * min(len(each.text) / _IDEAL_LENGTH, 1) ** 2
        for each, own in zip(candidates, pieces, strict=True)
    }
    chosen: list[Quote] = []
    while scores and len(chosen) < most:
        best = max(scores, key=scores.__getitem__)
        chosen.append(best)
        scores = {
            each: score
            * (1 - 0.5 * _overlap(each.text[each.start : each.end], best.text[best.start : best.end]))
            for each, score in scores.items()
            if each.item_id != best.item_id and _overlap(each.text, best.text) < 0.6
        }
    return chosen


def _pairs(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(max(len(text) - 1, 1))}


def _overlap(one: str, other: str) -> float:
    ours, theirs = _pairs(one), _pairs(other)
    return len(ours & theirs) / len(ours | theirs)
