"""What a detection says of one point of a draft clause and one other clause, and how that is weighed."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from engine.errors import Message
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Kind, Span, Verdict

_TIE = 0.02  # scores this close tell nothing apart
_RUNNER_UP = 0.1  # a clause that fits this much worse than the best is about something else
_HIGHER_LAW = 0.3  # or this much, if the better one is a lower rule: those copy each other more closely
_NATIONAL_LAW = 2  # the lowest rank that may make an exception to a law


class Difference(NamedTuple):
    kind: Kind
    verdict: Verdict
    ours: Message  # what the draft says: "allows “X”"
    theirs: Message  # what the other clause says: "bans it"
    marks: tuple[Span, ...]
    other_marks: tuple[Span, ...]
    conclusion: Message  # why that is a conflict


class Comparison(NamedTuple):
    point: tuple[str, Span]  # the rule, fine or limit of the draft
    other: Passage
    score: float  # how surely the two are about the same matter
    difference: Difference | None = None  # None where they agree


class Bar(NamedTuple):
    """The scores from which a difference is worth a person's look, and from which it is a conflict."""

    review: float
    conflict: float

    def verdict(self, score: float) -> Verdict | None:
        return "conflict" if score >= self.conflict else "review" if score >= self.review else None


def upheld(comparisons: Iterable[Comparison]) -> list[Comparison]:
    """The differences that stand: those on a point which no clause that fits as well agrees with."""
    by_point: dict[tuple[str, Span], list[Comparison]] = defaultdict(list)
    for comparison in comparisons:
        by_point[comparison.point].append(comparison)
    standing = []
    for group in by_point.values():
        agreeing = [each for each in group if not each.difference]
        open_ = [each for each in group if each.difference and not any(_answers(a, each) for a in agreeing)]
        standing += [each for each in open_ if not any(_outdoes(rival, each) for rival in open_)]
    return standing


def _outdoes(rival: Comparison, objection: Comparison) -> bool:
    return rival.score > objection.score + (
        _HIGHER_LAW if lesser(rival.other, objection.other) else _RUNNER_UP
    )


def lesser(one: Passage, other: Passage) -> bool:
    """Whether `one` is a lower rule than `other`, with no standing to make exceptions to it."""
    return one.document.rank > max(other.document.rank, _NATIONAL_LAW)


def _answers(agreement: Comparison, objection: Comparison) -> bool:
    # Copying a lower rule is no defence against a higher one, unless the higher is plainly not the one meant.
    if lesser(agreement.other, objection.other):
        return agreement.score > objection.score + _HIGHER_LAW
    higher = agreement.other.document.rank < objection.other.document.rank
    return agreement.score >= objection.score - (2 * _TIE if higher else _TIE)
