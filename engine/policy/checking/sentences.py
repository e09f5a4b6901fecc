"""Cuts a clause into sentences and phrases, and joins a list's item to its lead-in."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from engine.policy.checking.results import Span
from engine.policy.lines import HAN_NUMBER

# A comma inside 《》 or 10,000 ends nothing. A second modal verb opens a phrase even without one.
_SEGMENT = re.compile(
    r"(?:《[^》]{0,80}》|\d,(?=\d{3})|[^,;:。!?](?![并且但](?:不得|应当|可以|禁止)))*[^,;:。!?]?"
)
_SENTENCE = re.compile(r"[^。]+。?")
_INNER_ITEM = re.compile(rf"(?<=[:;。]) *\({HAN_NUMBER}\) *")
_CONDITION = re.compile(r"(?<![目标])的$|(?<![及同小临按届随定准])时(?:候)?$|之一$|的?情况下$")
_DUTY_AT_A_TIME = re.compile("(?:应当|必须|可以|不得)在.*时$")
_LISTED_CASES = re.compile(r"(?:下列|以下|如下).*(?:的|之一|时)$")
_HANDS_OVER = re.compile("^由|下列规定|以下规定")
_OWN_RULE = re.compile("罚款|应当|不得|可以|责令")


class Segment(NamedTuple):
    """The words between two punctuation marks, at their offset in the clause."""

    text: str
    start: int
    opens: bool  # a sentence, or its part after a semicolon
    condition: bool  # …的, …时: it says when the rule applies

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))


class Sentence(NamedTuple):
    segments: tuple[Segment, ...]
    text: str

    @property
    def span(self) -> Span:
        return Span(min(s.start for s in self.segments), max(s.span.end for s in self.segments))

    def parts(self) -> list[list[Segment]]:
        """The segments, grouped between semicolons."""
        parts: list[list[Segment]] = []
        for segment in self.segments:
            if segment.opens or not parts:
                parts.append([])
            parts[-1].append(segment)
        return parts


def split_sentences(text: str, lead_in: int = 0) -> list[Sentence]:
    """The sentences of a normalised clause, whose first `lead_in` characters lead in a list."""
    if lead_in:
        return _item(text, _sentences(text, 0, lead_in), lead_in, len(text))
    markers = list(_INNER_ITEM.finditer(text))
    if not markers:
        return _sentences(text, 0, len(text))
    lead = _sentences(text, 0, markers[0].start())
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    items = [_item(text, lead, marker.end(), end) for marker, end in zip(markers, ends, strict=True)]
    return lead[:-1] + [sentence for item in items for sentence in item]


def _item(text: str, lead: list[Sentence], start: int, end: int) -> list[Sentence]:
    own = _sentences(text, start, end)
    if not lead or not own:
        return own
    opening, item = lead[-1].segments, own[0].segments
    cases = next((n for n, segment in enumerate(opening) if _LISTED_CASES.search(segment.text)), None)
    if cases is not None and not _OWN_RULE.search("".join(s.text for s in item if not s.condition)):
        # 有下列情形之一的，不得…: the item is the case, and belongs where the lead-in points to it.
        conditions = tuple(segment._replace(opens=False, condition=True) for segment in item)
        joined = opening[: cases + 1] + conditions + opening[cases + 1 :]
    else:
        if "罚款" in text[start:end]:
            # 由某部门按照下列规定处罚 adds nothing to an item that has its own act and its own fine.
            opening = tuple(takewhile(lambda segment: not _HANDS_OVER.search(segment.text), opening))
        alone = len(item) == 1
        first = item[0]._replace(opens=False, condition=item[0].condition and not alone)
        joined = (*opening, first, *item[1:])
    return [_sentence(joined), *own[1:]]


def _sentence(segments: tuple[Segment, ...]) -> Sentence:
    return Sentence(segments, ",".join(segment.text for segment in segments))


def _sentences(text: str, start: int, end: int) -> list[Sentence]:
    found = (tuple(_segments(text, *match.span())) for match in _SENTENCE.finditer(text, start, end))
    return [_sentence(segments) for segments in found if segments]


def _segments(text: str, start: int, end: int) -> Iterator[Segment]:
    for match in _SEGMENT.finditer(text, start, end):
        if words := match[0].strip():
            opens = match.start() == start or text[match.start() - 1] == ";"
            condition = bool(_CONDITION.search(words)) and not _DUTY_AT_A_TIME.search(words)
            yield Segment(words, match.start() + match[0].index(words), opens, condition)
