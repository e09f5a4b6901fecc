"""A ban on the whole territory, where the higher rule only lets zones or times be set."""

import re
from collections.abc import Iterator, Sequence

from engine.errors import Message
from engine.policy.checking.comparison import Comparison, Difference
from engine.policy.checking.matching import Matcher
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Span

_EVERYWHERE = re.compile("行政区域(?:范围)?内(?![的各])|全[省市县区]范围|全域|全年")
_ZONING = re.compile("(?:划定|确定)(?:区域,禁止|[^,]{0,8}禁止[^,]{0,16}(?:区域|地点|时间|时段))")
_SAME_ACT = 0.7


def compare_reach(draft: Passage, others: Sequence[Passage], matcher: Matcher) -> Iterator[Comparison]:
    """Whether so wide a ban is within the power given is never for a program to say."""
    for rule in draft.rules:
        everywhere = rule.force == "ban" and _EVERYWHERE.search(
            draft.text, rule.sentence.span.start, rule.cue.start
        )
        if not everywhere:
            continue
        for other in others:
            for sentence in other.sentences:
                zoning = _ZONING.search(other.text, *sentence.span)
                same_act = matcher.lexicon.overlap(rule.act, sentence.text).share
                if zoning and same_act >= _SAME_ACT:
                    ban, zones = draft.says(rule), Span(*zoning.span())
                    difference = Difference(
                        "scope",
                        "review",
                        Message(f"{ban.en} everywhere", f"不分区域、时段，全面{ban.zh}"),
                        Message(f"only provides for {other.quote(zones)}", f"规定的是{other.quote(zones)}"),
                        (Span(*everywhere.span()),),
                        (zones,),
                        Message("A blanket ban may go beyond that.", "全面禁止可能超出了授权。"),
                    )
                    yield Comparison(("reach", rule.span), other, same_act, difference)
