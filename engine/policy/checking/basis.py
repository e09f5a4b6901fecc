"""The clause that a draft's clause rests on where nothing conflicts, and how their wordings differ."""

import difflib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import rjieba

from engine.errors import Message
from engine.policy.checking.authority import precedence
from engine.policy.checking.comparison import Comparison
from engine.policy.checking.matching import Matcher, same_level
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Finding, Reference, Span
from engine.policy.checking.sentences import Sentence

_GOVERNS = 0.5
_ALIKE = 0.42
_MOST_ELSEWHERE = 3
_ONLY_IN_PART = Message(" No basis was found for the rest of the clause.", "本条其余内容未找到对应规定。")


class Resemblance(NamedTuple):
    score: float
    other: Passage
    ours: Sentence
    theirs: Sentence

    def marks(self, draft: Passage) -> tuple[tuple[Span, ...], ...]:
        return differing_words(draft.text, self.ours.span, self.other.text, self.theirs.span)


def find_basis(
    draft: Passage, others: Sequence[Passage], comparisons: Sequence[Comparison], matcher: Matcher
) -> Finding | None:
    """None unless a governing clause was found and compared: a look-alike is no pass."""
    if draft.fines:
        # Penalties share so many formulas that only the range's own source will do.
        agreeing = [each for each in comparisons if each.point[0] == "fine" and not each.difference]
        others = [max(agreeing, key=lambda each: each.score).other] if agreeing else []
    found = [each for each in _resemblances(draft, others, matcher) if draft.fines or each.score >= _GOVERNS]
    if not found:
        return None
    best = min(found, key=lambda each: (-round(each.score, 1), precedence(each.other.document)))
    rest = _ONLY_IN_PART if len({each.ours for each in found}) < len(draft.sentences) else Message("", "")
    reason = Message(
        f"Compared with {best.other.name}: no conflict was found.{rest.en}",
        f"与{best.other.name}对照，未发现抵触。{rest.zh}",
    )
    marks, other_marks = best.marks(draft)
    return Finding("consistent", None, reason, best.other.reference(other_marks), marks)


def for_reference(draft: Passage, others: Sequence[Passage], matcher: Matcher) -> tuple[Reference, ...]:
    """What other regions say on the same matter: the nearest clause of each of a few documents."""
    nearest: dict[int, Resemblance] = {}
    for each in sorted(_resemblances(draft, others, matcher), key=lambda each: -each.score):
        if each.score >= _ALIKE and len(nearest) < _MOST_ELSEWHERE:
            nearest.setdefault(id(each.other.source), each)
    return tuple(each.other.reference(each.marks(draft)[1]) for each in nearest.values())


def _resemblances(draft: Passage, others: Sequence[Passage], matcher: Matcher) -> Iterable[Resemblance]:
    for other in others:
        for ours in draft.sentences:
            for theirs in other.sentences:
                both = matcher.likeness(ours.text, theirs.text)
                share = both.share * same_level(ours.text, theirs.text)
                yield Resemblance(matcher.score(share, both, draft, other), other, ours, theirs)


def differing_words(text: str, span: Span, other: str, other_span: Span) -> tuple[tuple[Span, ...], ...]:
    """The words in each of two spans that the other lacks."""
    sides = [
        [token for token in rjieba.tokenize(whole[start:end]) if token[0].isalnum()]
        for whole, (start, end) in ((text, span), (other, other_span))
    ]
    matcher = difflib.SequenceMatcher(None, *([token[0] for token in side] for side in sides), autojunk=False)
    changes = [change[1:] for change in matcher.get_opcodes() if change[0] != "equal"]
    return tuple(
        tuple(Span(offset + side[a][1], offset + side[b - 1][2]) for a, b in ranges if b > a)
        for side, offset, ranges in (
            (sides[0], span.start, [change[:2] for change in changes]),
            (sides[1], other_span.start, [change[2:] for change in changes]),
        )
    )
