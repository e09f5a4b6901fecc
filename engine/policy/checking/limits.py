"""A time limit, age or threshold that breaks the higher one. A stricter demand does not break it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.errors import Message
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.matching import Matcher, same_level
from engine.policy.checking.passages import Passage
from engine.policy.checking.quantities import Quantity, find_quantities
from engine.policy.checking.results import Span, Verdict
from engine.policy.checking.sentences import Segment

_BAR = Bar(review=0.5, conflict=0.56)
_PENALTY = re.compile("罚款|滞纳金|有期徒刑|罚金|暂扣|拘留|停业")
_PETITION = re.compile("提议|联名|联合提出|要求")
# A period that belongs to whoever holds a right: shortening it takes something away.
_RIGHT = re.compile("(?:可以|有权)(?!.*延[长期])|发现|申请(?:行政)?复议|起诉|提起|退货|申诉")
_OBJECTION = re.compile("要求听证|不服|有异议")
_ENTITLEMENT = re.compile("[产婚休年护理育儿]假|补[偿助贴]|赔偿")
_BOUND_WORDS = re.compile("以[上下内]|[内前]")
_SAME_FIGURE = 0.04  # between two figures that fit about as well, the equal one is meant
_NEAR = 10  # characters on each side of a quantity that say what it measures


class Limit(NamedTuple):
    quantity: Quantity
    segment: Segment
    matter: str  # its part of the sentence, with whom the sentence is about
    near: str


def find_limits(passage: Passage) -> Iterator[Limit]:
    for sentence in passage.sentences:
        for part in sentence.parts():
            matter = ",".join(segment.text for segment in part)
            if len(matter) < 25 and part[0] != sentence.segments[0]:
                matter = f"{sentence.segments[0].text},{matter}"
            for segment in part:
                if _PENALTY.search(segment.text):
                    continue
                for quantity in find_quantities(segment.text, segment.start):
                    start, end = quantity.span
                    yield Limit(quantity, segment, matter, passage.text[max(start - _NEAR, 0) : end + _NEAR])


def compare_limits(draft: Passage, others: Sequence[Passage], matcher: Matcher) -> Iterator[Comparison]:
    own = list(find_limits(draft))
    for other in others if own else ():
        for score, ours, theirs in _counterparts(draft, own, other, matcher):
            if sureness := _BAR.verdict(score):
                verdict = _judge(draft, ours, other, theirs)
                verdict = sureness if verdict == "conflict" else verdict
                difference = _difference(draft, ours, other, theirs, verdict)
                yield Comparison(("limit", ours.quantity.span), other, score, difference)


def _counterparts(
    draft: Passage, own: list[Limit], other: Passage, matcher: Matcher
) -> Iterator[tuple[float, Limit, Limit]]:
    """Pairs the figures of two clauses, the best fit first, and each figure once."""
    pairs = [
        (_fit(draft, ours, other, theirs, matcher), ours, theirs)
        for theirs in find_limits(other)
        for ours in own
        if ours.quantity.dimension == theirs.quantity.dimension
        and {ours.quantity.bound, theirs.quantity.bound} != {"floor", "ceiling"}
    ]
    pairs.sort(key=lambda pair: -pair[0] - _SAME_FIGURE * pair[1].quantity.equals(pair[2].quantity))
    chosen: dict[Limit, tuple[float, Limit]] = {}
    for score, ours, theirs in pairs:
        if ours not in chosen and all(theirs != taken for _, taken in chosen.values()):
            chosen[ours] = score, theirs
    for ours, (score, theirs) in chosen.items():
        # Where the draft also repeats the higher figure, this one is an addition and no replacement.
        spare = (each for each in own if each not in chosen and each.matter == ours.matter)
        if not any(each.quantity.equals(theirs.quantity) for each in spare):
            yield score, ours, theirs


def _fit(draft: Passage, ours: Limit, other: Passage, theirs: Limit, matcher: Matcher) -> float:
    lexicon = matcher.lexicon
    both = lexicon.overlap(ours.matter, f"{theirs.matter},{other.source.title}").plus(
        lexicon.overlap(theirs.matter, f"{ours.matter},{draft.source.title}")
    )
    local = lexicon.overlap(ours.segment.text, theirs.matter).plus(
        lexicon.overlap(theirs.segment.text, ours.matter)
    )
    near = lexicon.likeness(ours.near, theirs.near)
    share = 0.45 * both.share + 0.35 * local.share + 0.2 * near.share
    # A penalty that repeats a time limit is not where the limit is set.
    share *= 0.9 if other.fines and not draft.fines else 1
    return matcher.score(share * same_level(ours.matter, theirs.matter), both, draft, other)


def _judge(draft: Passage, ours: Limit, other: Passage, theirs: Limit) -> Verdict:
    """Which way a figure may move depends on what it does in the higher clause."""
    if ours.quantity.equals(theirs.quantity):
        return "consistent"
    quantity, words = theirs.quantity, theirs.segment.text
    larger = ours.quantity.value > quantity.value
    after = words[quantity.span.end - theirs.segment.start :]
    if _only_working_days_differ(draft.quote(ours.quantity.span), other.quote(quantity.span)):
        return "review" if larger else "consistent"
    if draft.fines and other.fines and ours.segment.condition and quantity.dimension != "time":
        return "review"  # a penalty's tiers may be divided more finely
    if re.match("内.*(?:不得|禁止|不予|不受理)", after):
        return "review" if larger else "conflict"
    petition = quantity.dimension != "time" and _PETITION.search(after)
    if quantity.dimension == "age" or theirs.segment.condition or petition:
        return "conflict"
    if quantity.bound == "ceiling":
        objects = _OBJECTION.search(theirs.matter) and re.match("内[^,]{0,16}(?:提出|申请)", after)
        right = quantity.dimension == "time" and after.startswith("内") and (_RIGHT.search(words) or objects)
        return "conflict" if larger or right else "consistent"
    if quantity.bound == "floor" or _ENTITLEMENT.search(words):
        return "consistent" if larger else "conflict"
    return "conflict"


def _only_working_days_differ(ours: str, theirs: str) -> bool:
    """Several laws say elsewhere that their 日 are working days."""
    figures = [find_quantities(re.sub("个?工作日", "日", text)) for text in (ours, theirs)]
    return all(figures) and figures[0][0].equals(figures[1][0])


def _difference(
    draft: Passage, ours: Limit, other: Passage, theirs: Limit, verdict: Verdict
) -> Difference | None:
    if verdict == "consistent":
        return None
    mine, yours = _with_bound(draft, ours.quantity), _with_bound(other, theirs.quantity)
    return Difference(
        "limit",
        verdict,
        Message(f"says {draft.quote(mine)}", f"规定为{draft.quote(mine)}"),
        Message(f"says {other.quote(yours)}", f"规定为{other.quote(yours)}"),
        (mine,),
        (yours,),
        Message("The figure breaks the higher one.", "该数值突破了上位规定。"),
    )


def _with_bound(passage: Passage, quantity: Quantity) -> Span:
    bound = _BOUND_WORDS.match(passage.text, quantity.span.end)
    return Span(quantity.span.start, bound.end()) if bound else quantity.span
