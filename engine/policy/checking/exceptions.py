"""An exception added to a ban or a duty that has none."""

import re
from collections.abc import Iterator, Sequence

from engine.errors import Message
from engine.policy.checking.alignment import Pairing
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Span
from engine.policy.checking.rules import EXCEPTION, Rule
from engine.policy.checking.wording import Lexicon

_BAR = Bar(review=0.52, conflict=0.58)
_BRACKETED = re.compile(
    r"\([^()]*(?:除外|不含|不包括)[^()]*\)"
    r"|(?<![解消清排拆免废切扣删])除[^,;。]{2,30}?(?<![以之]外)外(?=,|的|不得|应当|禁止)"
)
_BUT = re.compile("但|确[需因有]|特殊(?:情况|情形|需要)")
_A_CASE = re.compile("[的时],|经[^,营]*(?:批准|同意)|确[需因有]|特殊")
_TIGHTENS = re.compile("不得|禁止|严禁|应当|必须")
_LEAVE = re.compile("可以?|允许|不受|无需|免[予于]")
# Deferring to higher law takes nothing from it.
_DEFERS = re.compile("(?:法律|法规|国家|国务院)[^,]{0,8}规定|依法|法定|本条例|前款|本办法")
# 除…外，还应当… adds a duty.
_ADDS = re.compile(",?[^,;。]{0,16}(?:(?<![归退返偿交])还|也应|并应)")


def compare_exceptions(draft: Passage, pairings: Sequence[Pairing], lexicon: Lexicon) -> Iterator[Comparison]:
    for span in find_exceptions(draft):
        words = draft.text[span.start : span.end]
        if _DEFERS.search(words):
            continue
        for pairing in pairings:
            ours, theirs = pairing.ours, pairing.theirs
            if ours.force != theirs.force or ours.force not in ("ban", "duty") or not _qualifies(span, ours):
                continue
            if not (verdict := _BAR.verdict(pairing.score)) or not pairing.covers(0.5, 0.5):
                continue
            point = ("exception", span)
            if _provided(words, pairing, lexicon):
                yield Comparison(point, pairing.other, pairing.score)
                continue
            does, added = pairing.other.says(theirs), draft.quote(span)
            difference = Difference(
                "scope",
                verdict,
                Message(f"adds the exception {added}", f"增设了例外{added}"),
                Message(f"{does.en} with no such exception", f"{does.zh}，没有这一例外"),
                (span,),
                (),
                Message("That narrows the higher rule.", "这缩小了上位规定的适用范围。"),
            )
            yield Comparison(point, pairing.other, pairing.score, difference)


def find_exceptions(passage: Passage) -> Iterator[Span]:
    """除…外, …除外, and a proviso that gives leave: 但…的，可以…."""
    for match in _BRACKETED.finditer(passage.text):
        if not _ADDS.match(passage.text, match.end()):
            yield Span(*match.span())
    for sentence in passage.sentences:
        opened: int | None = None
        for segment in sentence.segments:
            if opened is None and _BUT.match(segment.text) and not _TIGHTENS.search(segment.text):
                opened = segment.start
            if EXCEPTION.search(segment.text):
                if not (segment.text.startswith("除") and _ADDS.match(passage.text, segment.span.end)):
                    yield Span(segment.start if opened is None else opened, segment.span.end)
                opened = None
            elif opened is not None and not segment.condition and _LEAVE.search(segment.text):
                if _A_CASE.search(passage.text, opened, segment.span.end):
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
    if lexicon.beyond(words, pairing.theirs.act, pairing.theirs.setting).share > 0.7:
        return True
    for passage in pairing.other.article:
        for span in find_exceptions(passage):
            if lexicon.likeness(words, passage.text[span.start : span.end]).share > 0.35:
                return True
    article = "".join(passage.text for passage in pairing.other.article)
    return lexicon.beyond(words, pairing.theirs.text, article).share > 0.6
