"""Pairs each rule of a draft clause with the rules of other clauses that speak of the same act."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.policy.checking.matching import Matcher, same_level
from engine.policy.checking.passages import Passage
from engine.policy.checking.rules import Force, Rule
from engine.policy.checking.wording import Overlap, overlap, plain

_LEAST = 0.35


class Pairing(NamedTuple):
    ours: Rule
    theirs: Rule
    other: Passage
    our_act: Overlap  # how much of it the other rule repeats
    their_act: Overlap
    our_setting: Overlap
    their_setting: Overlap
    score: float

    def covers(self, our_share: float, their_share: float) -> bool:
        """Whether at least these shares of our act and of theirs are in the other rule."""
        return self.our_act.share >= our_share and self.their_act.share >= their_share


def pair_rules(
    draft: Passage, others: Sequence[Passage], matcher: Matcher, wanted: Callable[[Force, Force], bool]
) -> Iterator[Pairing]:
    """`wanted` is asked about our rule's force and theirs."""
    phrase = matcher.lexicon.phrase
    rules = [(other, theirs) for other in others for theirs in other.rules]
    for ours in draft.rules:
        for other, theirs in rules:
            if not wanted(ours.force, theirs.force):
                continue
            act, their_words = phrase(ours.act), plain(theirs.act)
            if not any(word.text in their_words for word in act.words):
                continue
            our_act = overlap(act, plain(theirs.text))
            their_act = overlap(phrase(theirs.act), plain(ours.text))
            acts = our_act.plus(their_act)
            if acts.share < _LEAST:
                continue
            our_setting = overlap(phrase(ours.setting), other.surroundings)
            their_setting = overlap(phrase(theirs.setting), draft.surroundings)
            whole = acts.plus(our_setting).plus(their_setting)
            sentences = matcher.likeness(ours.sentence.text, theirs.sentence.text)
            share = 0.3 * acts.share + 0.35 * whole.share + 0.35 * sentences.share
            share *= same_level(ours.sentence.text, theirs.sentence.text)
            score = matcher.score(share, whole, draft, other)
            yield Pairing(ours, theirs, other, our_act, their_act, our_setting, their_setting, score)


def kept_elsewhere(pairing: Pairing, pairings: Sequence[Pairing]) -> bool:
    """Whether another rule of the draft clause repeats the other's rule, so that this one only adds to it."""
    return any(
        each.theirs is pairing.theirs and each.ours.force == each.theirs.force and each.score > pairing.score
        for each in pairings
    )
