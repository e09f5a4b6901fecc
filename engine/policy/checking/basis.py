"""The clause that a draft's clause rests on where nothing conflicts, and how their wordings differ."""

import difflib
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.errors import Message
from engine.policy.checking.authority import precedence
from engine.policy.checking.comparison import Comparison
from engine.policy.checking.matching import Matcher, same_level
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Finding, Reference, Span
from engine.policy.checking.sentences import Sentence
from engine.text import Token, words

Marks = tuple[Span, ...]

_GOVERNS = 0.5
_ALIKE = 0.42
_MOST_ELSEWHERE = 3
_OWN_AFFAIR = re.compile("^本.{1,4}自[^,]*起(?:施行|实施|执行|试行)")  # as every law says of itself
_ONLY_IN_PART = Message(" No basis was found for the rest of the clause.", "本条其余内容未找到对应规定。")


class Resemblance(NamedTuple):
    score: float
    other: Passage
    ours: Sentence
    theirs: Sentence

    def marks(self, draft: Passage) -> tuple[Marks, Marks]:
        return differing_words(draft.text, self.ours.span, self.other.text, self.theirs.span)


def find_basis(
    draft: Passage, others: Sequence[Passage], comparisons: Sequence[Comparison], matcher: Matcher
) -> Finding | None:
    """None unless a governing clause was found and compared: a look-alike is no pass."""
    if draft.fines:
        # Penalties share so many formulas that only the range's own source will do.
        agreeing = [each for each in comparisons if each.point[0] == "fine" and not each.difference]
        others = [max(agreeing, key=lambda each: each.score).other] if agreeing else []
    found = list(_resemblances(draft, others, matcher, 0 if draft.fines else _GOVERNS))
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
    for each in sorted(_resemblances(draft, others, matcher, _ALIKE), key=lambda each: -each.score):
        if len(nearest) < _MOST_ELSEWHERE:
            nearest.setdefault(id(each.other.source), each)
    return tuple(each.other.reference(each.marks(draft)[1]) for each in nearest.values())


def _resemblances(
    draft: Passage, others: Sequence[Passage], matcher: Matcher, least: float
) -> Iterable[Resemblance]:
    own = [sentence for sentence in draft.sentences if not _OWN_AFFAIR.search(sentence.text)]
    for other in others:
        for ours in own:
            for theirs in other.sentences:
                # Most pairs fail by our words alone, which saves cutting theirs into words.
                if matcher.lexicon.overlap(ours.text, theirs.text).share < 0.6 * least:
                    continue
                both = matcher.likeness(ours.text, theirs.text)
                share = both.share * same_level(ours.text, theirs.text)
                if (score := matcher.score(share, both, draft, other)) >= least:
                    yield Resemblance(score, other, ours, theirs)


def differing_words(text: str, span: Span, other: str, other_span: Span) -> tuple[Marks, Marks]:
    """The words in each of two spans that the other lacks."""
    ours, theirs = _words(text, span), _words(other, other_span)
    matcher = difflib.SequenceMatcher(None, [w.text for w in ours], [w.text for w in theirs], autojunk=False)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    return (
        tuple(Span(ours[a].start, ours[b - 1].end) for _, a, b, _, _ in changes if b > a),
        tuple(Span(theirs[a].start, theirs[b - 1].end) for _, _, _, a, b in changes if b > a),
    )


def _words(text: str, span: Span) -> list[Token]:
    found = words(text[span.start : span.end])
    return [Token(word, span.start + start, span.start + end) for word, start, end in found if word.isalnum()]
