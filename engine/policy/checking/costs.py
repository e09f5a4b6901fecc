"""A cost that the higher clause puts on an office or an employer, passed on to someone else."""

import re
from collections.abc import Iterator, Sequence

from engine.errors import Message
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.matching import Matcher
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Span

_BAR = Bar(review=0.55, conflict=0.62)
_BORNE = re.compile(
    r"(?:(?<![^。;:])|(?<=承担|负担|支付))"
    r"([^。;:]*?(?:费用?|经费)[^。;:由]{0,8})由([^,。;由]{2,20}?)(?:承担|负担|支付)"
)
_SPARES_PEOPLE = re.compile("政府|机关|部门|财政|国家|基金|单位")
_PEOPLE = re.compile("当事人|申请人|个人|本人|劳动者|职工|消费者|用户")


def compare_costs(draft: Passage, others: Sequence[Passage], matcher: Matcher) -> Iterator[Comparison]:
    for ours in _BORNE.finditer(draft.text) if "费" in draft.text else ():
        if not _PEOPLE.search(ours[2]) or _SPARES_PEOPLE.search(ours[2]):
            continue
        mine = Span(*ours.span(2))
        for other in others:
            for theirs in _BORNE.finditer(other.text):
                both = matcher.likeness(ours[1], theirs[1])
                score, yours = matcher.score(both.share, both, draft, other), Span(*theirs.span(2))
                if _PEOPLE.search(theirs[2]):
                    yield Comparison(("cost", mine), other, score)
                elif _SPARES_PEOPLE.search(theirs[2]) and (verdict := _BAR.verdict(score)):
                    sayings = _puts(draft, mine), _puts(other, yours)
                    remark = Message("That adds to people's duties.", "这增加了当事人的义务。")
                    difference = Difference("stance", verdict, *sayings, (mine,), (yours,), remark)
                    yield Comparison(("cost", mine), other, score, difference)


def _puts(passage: Passage, bearer: Span) -> Message:
    return Message(f"puts the cost on {passage.quote(bearer)}", f"规定费用由{passage.quote(bearer)}承担")
