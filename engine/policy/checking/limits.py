"""A time limit, age or threshold that breaks the higher one. A stricter demand does not break it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.errors import Message
from engine.policy.checking.alignment import confidence
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.quantities import Quantity, find_quantities
from engine.policy.checking.results import Span, Verdict
from engine.policy.checking.sentences import Segment
from engine.policy.checking.wording import Lexicon

_BAR = Bar(review=0.58, conflict=0.62)
_PENALTY = re.compile("罚款|滞纳金|有期徒刑|罚金")
_PETITION = re.compile("提议|联名|联合提出|要求")
# A period that belongs to whoever holds a right: shortening it takes something away.
_RIGHT = re.compile("(?:可以|有权)(?!.*延[长期])|发现|申请(?:行政)?复议|起诉|提起|退货|申诉")
_ENTITLEMENT = re.compile("[产婚休年护理育儿]假|补[偿助贴]|赔偿")
_BOUND_WORDS = re.compile("以[上下内]|[内前]")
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


def compare_limits(draft: Passage, others: Sequence[Passage], lexicon: Lexicon) -> Iterator[Comparison]:
    own = list(find_limits(draft))
    if not own:
        return
    for other in others:
        limits = list(find_limits(other))
        for ours in own:
            for theirs in limits:
                if ours.quantity.dimension != theirs.quantity.dimension:
                    continue
                score = _fit(draft, ours, other, theirs, lexicon)
                if not (sureness := _BAR.verdict(score)):
                    continue
                point = ("limit", ours.quantity.span)
                if ours.quantity.equals(theirs.quantity):
                    yield Comparison(point, other, score)
                elif _comparable(ours, theirs, own):
                    verdict = _judge(draft, ours, other, theirs)
                    verdict = sureness if verdict == "conflict" else verdict
                    yield Comparison(point, other, score, _difference(draft, ours, other, theirs, verdict))


def _fit(draft: Passage, ours: Limit, other: Passage, theirs: Limit, lexicon: Lexicon) -> float:
    both = lexicon.overlap(ours.matter, f"{theirs.matter},{other.source.title}").plus(
        lexicon.overlap(theirs.matter, f"{ours.matter},{draft.source.title}")
    )
    local = lexicon.overlap(ours.segment.text, theirs.matter).plus(
        lexicon.overlap(theirs.segment.text, ours.matter)
    )
    near = lexicon.likeness(ours.near, theirs.near)
    return (0.55 * both.share + 0.25 * local.share + 0.2 * near.share) * confidence(both)


def _comparable(ours: Limit, theirs: Limit, own: list[Limit]) -> bool:
    if {ours.quantity.bound, theirs.quantity.bound} == {"floor", "ceiling"}:
        return False
    # Where the draft repeats the higher figure beside it, this one is an addition and no replacement.
    return not any(
        limit.matter == ours.matter and limit.quantity.equals(theirs.quantity) and limit.near == theirs.near
        for limit in own
    )


def _judge(draft: Passage, ours: Limit, other: Passage, theirs: Limit) -> Verdict:
    """Which way a figure may move depends on what it does in the higher clause."""
    quantity, words = theirs.quantity, theirs.segment.text
    larger = ours.quantity.value > quantity.value
    after = words[quantity.span.end - theirs.segment.start :]
    if _only_working_days_differ(draft.quote(ours.quantity.span), other.quote(quantity.span)):
        return "review" if larger else "consistent"
    if re.match("内.{0,12}(?:不得|禁止|不予|不受理)", after):
        return "review" if larger else "conflict"
    if quantity.dimension == "age" or theirs.segment.condition or _PETITION.search(after):
        return "conflict"
    if quantity.bound == "ceiling":
        right = quantity.dimension == "time" and after.startswith("内") and _RIGHT.search(words)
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
    )


def _with_bound(passage: Passage, quantity: Quantity) -> Span:
    bound = _BOUND_WORDS.match(passage.text, quantity.span.end)
    return Span(quantity.span.start, bound.end()) if bound else quantity.span
