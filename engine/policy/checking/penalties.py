"""Reads the fines in a clause: for what act, on whom, in which tier and within what range."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.policy.checking.offences import conduct_of, referred_acts, substance
from engine.policy.checking.quantities import Quantity, find_quantities
from engine.policy.checking.references import Outline
from engine.policy.checking.results import Span
from engine.policy.checking.sentences import Segment, Sentence
from engine.policy.documents import Clause

_FINE = re.compile("罚款|滞纳金")
_IMPOSES = re.compile("处以?(?![理置罚分])|加收|给予")
_RATE_FIRST = re.compile(".{0,3}按.*(?:处以?|给予)罚款")  # 按合同价款的3%处以罚款
_PARTIES = {
    "staff": re.compile("责任人|主管人员|负责人|法定代表人"),
    "person": re.compile("(?<!单位和)(?<!单位或)(?<!单位或者)(?<!单位、)(?:个人|自然人|公民)(?![信隐])"),
    "body": re.compile("(?:对|是|为|属|属于|等|^)(?:违法|责任)?(?:单位|组织|法人|企业)(?![和或、]者?个人)"),
}
_CIRCUMSTANCES = {
    "aggravated": re.compile("严重|较重|恶劣|逾期|拒不|再次|造成[^,]{0,8}(?:后果|事故|损[失害]|危害)"),
    "grave": re.compile("严重|恶劣"),
    "gravest": re.compile("特别(?:严重|恶劣|重大)"),
    "persistent": re.compile("逾期|拒不(?:改|停)|期满"),
    "slight": re.compile("轻微|较轻"),
    "small gains": re.compile(
        "(?:没有|无)违法(?:所得|经营额)|(?:所得|金额|经营额|价值)[^,]{0,3}(?:不足|不满|[^,上]*以下的)"
    ),
    "large gains": re.compile("(?:所得|金额|经营额|价值)[^,]{0,12}(?:以上的|超过)"),
}
_BARE_BREACH = re.compile("违反(?:上述|本款)?(?:规定)?的?|违者")
_OWN_OFFENCE = 12  # characters that describe an act, past which a later part names an offence of its own


class Fine(NamedTuple):
    dimension: str  # money, ratio, or either of them by the day or by the piece
    low: float
    high: float
    span: Span
    acts: tuple[str, ...]  # any one of them incurs it
    referred: bool  # its acts are worded in other clauses, to which it points
    party: str  # staff, person, body, or empty where it falls on whoever offends
    circumstances: frozenset[str]

    def within(self, other: "Fine") -> bool:
        return self.low >= other.low * (1 - 1e-9) and self.high <= other.high * (1 + 1e-9)


def find_fines(sentences: Sequence[Sentence], clause: Clause, outline: Outline) -> Iterator[Fine]:
    offence, offender = "", ""
    for place, sentence in enumerate(sentences):
        for number, part in enumerate(sentence.parts()):
            conduct = conduct_of(part)
            points = any(outline.pointers(conduct, clause))
            if _BARE_BREACH.fullmatch(conduct):
                # 禁止…。违反规定的，处…: the breach is of what the clause has just said.
                conduct = sentences[place - 1].text if place else "违反前款规定的"
                points = True
            if not offence or points or substance(conduct) >= (_OWN_OFFENCE if number else 5):
                offence, offender, described = conduct, _party(conduct), conduct
            else:
                described = f"{offence},{conduct}" if substance(conduct) > 1 else offence
            referred = referred_acts(offence, clause, outline)
            acts = (*referred, described) if substance(offence) > 3 or not referred else tuple(referred)
            yield from _fines(part, acts, bool(referred), offender)


def _fines(part: Sequence[Segment], acts: tuple[str, ...], referred: bool, party: str) -> Iterator[Fine]:
    circumstances: frozenset[str] = frozenset()
    fined = False
    for segment in part:
        if segment.condition or not _FINE.search(segment.text):
            if segment.condition:
                met = frozenset(name for name, words in _CIRCUMSTANCES.items() if words.search(segment.text))
                circumstances, fined = met if fined else circumstances | met, False
            if segment.condition or segment.text.startswith("对"):
                party = _party(segment.text) or party
            continue
        imposes = _IMPOSES.search(segment.text)
        start = imposes.start() if imposes else 0
        party = _party(segment.text[:start]) or party
        if _RATE_FIRST.match(segment.text):
            start = 0
        amounts = find_quantities(segment.text[start:], segment.start + start)
        basis = " late" if "滞纳金" in segment.text else " each" if "每" in segment.text else ""
        for dimension in ("money", "ratio"):
            if found := [amount for amount in amounts if amount.dimension == dimension][:2]:
                low, high, span = _range(found, segment)
                # What a multiple is of, such as 测绘约定报酬, tells one offence from another too.
                base = segment.text[start : span.start - segment.start] if dimension == "ratio" else ""
                named = tuple(f"{act},{base}" for act in acts)
                yield Fine(dimension + basis, low, high, span, named, referred, party, circumstances)
                fined = True


def _party(text: str) -> str:
    return next((party for party, words in _PARTIES.items() if words.search(text)), "")


def _range(amounts: list[Quantity], segment: Segment) -> tuple[float, float, Span]:
    first, last = amounts[0], amounts[-1]
    end = last.span.end + 2 * segment.text.startswith(("以上", "以下", "以内"), last.span.end - segment.start)
    low = 0.0 if first.bound == "ceiling" else min(first.value, last.value)
    high = math.inf if last.bound == "floor" else max(first.value, last.value)
    return low, high, Span(first.span.start, end)
