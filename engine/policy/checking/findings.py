"""Turns comparisons into findings, ranked and put into words."""

import difflib
from collections.abc import Iterable, Sequence

import rjieba

from engine.errors import Message
from engine.policy.checking.authority import outranks, precedence
from engine.policy.checking.comparison import Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Finding, Span, Verdict
from engine.policy.checking.sentences import Sentence
from engine.policy.checking.wording import Lexicon
from engine.policy.documents import Document

_GOVERNS = 0.6  # the likeness from which a clause counts as the draft's basis
_RELATED = 0.45
_AS_GOOD = 0.06
_MOST_FINDINGS = 5
_ADVICE = {
    "stance": Message("The stances are opposite.", "两者立场相反。"),
    "amount": Message("A penalty must stay inside the higher range.", "处罚应当在上位规定的幅度之内。"),
    "limit": Message("The figure breaks the higher one.", "该数值突破了上位规定。"),
    "modality": Message("A duty may not be made optional.", "不得把法定义务弱化为选择。"),
    "scope": Message("That narrows the higher rule.", "这缩小了上位规定的适用范围。"),
}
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
    best = max((each.score for each in standing), default=0)
    found: dict[tuple[int, str, str], tuple[tuple[object, ...], Finding]] = {}
    for each in sorted(standing, key=lambda each: -each.score):
        if each.difference:
            finding = _objection(draft, each.other, each.difference)
            order = (
                finding.verdict != "conflict",
                each.score < best - _AS_GOOD,
                precedence(each.other.document)[:2],
                -round(each.score, 1),
                precedence(each.other.document),
            )
            key = id(each.other.document), each.other.clause.article, each.difference.kind
            found.setdefault(key, (order, finding))
    return [finding for _, finding in sorted(found.values(), key=lambda pair: pair[0])][:_MOST_FINDINGS]


def _objection(draft: Passage, other: Passage, difference: Difference) -> Finding:
    verdict: Verdict = difference.verdict
    advice = _ADVICE[difference.kind] if verdict == "conflict" else _UNSURE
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


def nearest(draft: Passage, others: Iterable[Passage], lexicon: Lexicon) -> tuple[float, Passage] | None:
    """The clause that says most nearly what a sentence of the draft says."""
    scored = [(_closest(draft, other, lexicon)[0], other) for other in others if other.sentences]
    return max(scored, key=lambda pair: pair[0], default=None)


def agreement(draft: Passage, other: Passage, lexicon: Lexicon) -> Finding:
    _, ours, theirs = _closest(draft, other, lexicon)
    marks, other_marks = differing_words(draft.text, ours.span, other.text, theirs.span)
    reason = Message(
        f"Compared with {other.name}: no conflict was found.", f"与{other.name}对照，未发现抵触。"
    )
    return Finding("consistent", None, reason, other.reference(other_marks), marks)


def _closest(draft: Passage, other: Passage, lexicon: Lexicon) -> tuple[float, Sentence, Sentence]:
    pairs = [
        (_likeness(ours.text, theirs.text, lexicon), ours, theirs)
        for ours in draft.sentences
        for theirs in other.sentences
    ]
    return max(pairs, key=lambda pair: pair[0])


def _likeness(ours: str, theirs: str, lexicon: Lexicon) -> float:
    from engine.policy.checking.alignment import confidence

    both = lexicon.likeness(ours, theirs)
    return both.share * confidence(both)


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
