"""An exception added to a ban or a duty that has none."""

import re
from collections.abc import Iterator, Sequence

from engine.errors import Message
from engine.policy.checking.alignment import Pairing
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Span
from engine.policy.checking.rules import EXCEPTION, Rule
from engine.policy.checking.stance import describe
from engine.policy.checking.wording import Lexicon

_BAR = Bar(review=0.6, conflict=0.65)
_BRACKETED = re.compile(
    r"\([^()]*(?:除外|不含|不包括)[^()]*\)|(?<=[^,;。解消清排拆免废切扣删])除[^,;。]{2,30}?(?<![以之]外)外(?=,|的|不得|应当|禁止)"
)
_BUT = re.compile("但|确[需因有]|特殊(?:情况|情形|需要)")
_LEAVE = re.compile("可以?|允许|不受|无需|免[予于]")
# Deferring to higher law takes nothing from it.
_DEFERS = re.compile("(?:法律|法规|国家|国务院)[^,]{0,8}规定|依法|法定|本条例|前款|本办法")
_ADDS = re.compile("还|也应|并应")


def compare_exceptions(draft: Passage, pairings: Sequence[Pairing], lexicon: Lexicon) -> Iterator[Comparison]:
    for span in find_exceptions(draft):
        words = draft.text[span.start : span.end]
        if _DEFERS.search(words):
            continue
        for pairing in pairings:
            ours, theirs = pairing.ours, pairing.theirs
            if ours.force != theirs.force or ours.force not in ("ban", "duty") or not _qualifies(span, ours):
                continue
            if not (verdict := _BAR.verdict(pairing.score)):
                continue
            point = ("exception", span)
            if _provided(words, pairing, lexicon):
                yield Comparison(point, pairing.other, pairing.score)
                continue
            does, added = describe(pairing.other, theirs), draft.quote(span)
            difference = Difference(
                "scope",
                verdict,
                Message(f"adds the exception {added}", f"增设了例外{added}"),
                Message(f"{does.en} with no such exception", f"{does.zh}，没有这一例外"),
                (span,),
                (theirs.span,),
            )
            yield Comparison(point, pairing.other, pairing.score, difference)


def find_exceptions(passage: Passage) -> Iterator[Span]:
    """除…外, …除外, and a proviso that gives leave: 但…的，可以…."""
    yield from (Span(*match.span()) for match in _BRACKETED.finditer(passage.text))
    for sentence in passage.sentences:
        opened: int | None = None
        for segment in sentence.segments:
            if opened is None and _BUT.match(segment.text):
                opened = segment.start
            if EXCEPTION.search(segment.text):
                # 除…外，还应当… adds a duty.
                if not (segment.text.startswith("除") and _ADDS.search(passage.text, segment.span.end)):
                    yield Span(segment.start if opened is None else opened, segment.span.end)
                opened = None
            elif opened is not None and not segment.condition and _LEAVE.search(segment.text):
                yield Span(opened, segment.span.end)
                opened = None


def _qualifies(exception: Span, rule: Rule) -> bool:
    """An exception bears on its own sentence, or as a sentence of its own on the one before."""
    start, end = rule.sentence.span
    return start <= exception.start <= end + 1 and not exception.start <= rule.span.start < exception.end


def _provided(words: str, pairing: Pairing, lexicon: Lexicon) -> bool:
    """Whether the other article has this exception, as such or as the leave that lifts its ban."""
    if re.search("擅自|未经|非法|违法|随意", pairing.theirs.text) and re.search("批准|同意|许可", words):
        return True
    own = lexicon.phrase(pairing.theirs.text)
    for passage in pairing.other.article:
        for span in find_exceptions(passage):
            if lexicon.likeness(words, passage.text[span.start : span.end]).share > 0.35:
                return True
    rest = "".join(passage.text for passage in pairing.other.article)
    novel = [
        word for word in lexicon.phrase(words).words if word.text not in own.text and word.text != "除外"
    ]
    return sum(word.weight for word in novel if word.text in rest) > 0.6 * sum(word.weight for word in novel)
