"""Turns comparisons into findings, ranked and put into words."""

from collections.abc import Sequence

from engine.errors import Message
from engine.policy.checking.authority import outranks, precedence
from engine.policy.checking.comparison import Comparison, Difference, lesser
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Finding, Verdict
from engine.policy.documents import Document

_AS_GOOD = 0.05  # a clause that fits this nearly as well as the best is ranked by its authority
_MOST_FINDINGS = 5
_UNSURE = Message(
    "Whether the two govern the same case needs a person's judgement.",
    "两者是否针对同一情形、是否抵触，需要人工判断。",
)
_LOWER = Message(
    "That document ranks below the draft, so the difference is for the two issuers to settle.",
    "该文件的效力位阶低于草案，请确认是否需要衔接。",
)
_OWN = Message(
    " The same issuer's newer rule would prevail: if that is meant, amend or repeal the older.",
    "同一机关的新规定优于旧规定；如确需改变，应当同时修改或者废止旧规定。",
)


def objections(draft: Passage, standing: Sequence[Comparison]) -> list[Finding]:
    """One finding for each kind of difference with each article: conflicts first, each by authority."""
    if not standing:
        return []
    first = min(standing, key=lambda each: _claim(each, standing))
    rest = sorted(standing, key=lambda each: (_unsure(each), precedence(each.other.document), -each.score))
    found: dict[tuple[int, str, str], Finding] = {}
    for each in (first, *rest):
        if each.difference:
            key = id(each.other.source), each.other.clause.article, each.difference.kind
            found.setdefault(key, _objection(draft, each.other, each.difference))
    return list(found.values())[:_MOST_FINDINGS]


def _unsure(comparison: Comparison) -> bool:
    return not comparison.difference or comparison.difference.verdict != "conflict"


def _claim(
    comparison: Comparison, standing: Sequence[Comparison]
) -> tuple[bool, bool, int, int, bool, int, float]:
    """To be cited first goes by authority, unless a clause of like standing plainly fits better."""
    other = comparison.other
    behind = max(each.score for each in standing if not lesser(each.other, other)) - comparison.score
    rank, depth, age = precedence(other.document)
    return _unsure(comparison), behind > _AS_GOOD, rank, depth, behind > _AS_GOOD / 4, age, behind


def _objection(draft: Passage, other: Passage, difference: Difference) -> Finding:
    verdict: Verdict = difference.verdict
    advice = difference.conclusion if verdict == "conflict" else _UNSURE
    if outranks(draft.document, other.document):
        verdict, advice = "review", _LOWER
    elif _same_issuer(draft.document, other.document):
        advice = Message(advice.en + _OWN.en, advice.zh + _OWN.zh)
    reason = Message(
        f"The draft {difference.ours.en}, but {other.name} {difference.theirs.en}. {advice.en}",
        f"草案{difference.ours.zh}，而{other.name}{difference.theirs.zh}。{advice.zh}",
    )
    return Finding(
        verdict, difference.kind, reason, other.reference(difference.other_marks), difference.marks
    )


def _same_issuer(draft: Document, other: Document) -> bool:
    return bool(draft.issuer) and (draft.issuer, draft.rank) == (other.issuer, other.rank)
