"""Pairs each rule of a draft clause with the rules of other clauses that speak of the same act."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.policy.checking.passages import Passage
from engine.policy.checking.rules import Rule
from engine.policy.checking.wording import Lexicon, Overlap, overlap, plain

_ENOUGH = 3.0  # the weight of shared words, counted on both sides, that is no coincidence
_LEAST = 0.35


class Pairing(NamedTuple):
    ours: Rule
    theirs: Rule
    other: Passage
    our_act: Overlap  # how much of it the other rule repeats
    their_act: Overlap
    our_setting: Overlap
    their_setting: Overlap

    @property
    def score(self) -> float:
        acts = self.our_act.plus(self.their_act)
        whole = acts.plus(self.our_setting).plus(self.their_setting)
        return (acts.share + whole.share) / 2 * confidence(whole)


def confidence(shared: Overlap) -> float:
    """Two short phrases are alike too easily."""
    return min(1.0, shared.shared / _ENOUGH) ** 0.5


def pair_rules(draft: Passage, others: Sequence[Passage], lexicon: Lexicon) -> Iterator[Pairing]:
    for ours in draft.rules:
        act, setting, text = lexicon.phrase(ours.act), lexicon.phrase(ours.setting), plain(ours.text)
        for other in others:
            for theirs in other.rules:
                their_act = plain(theirs.act)
                if not any(word.text in their_act for word in act.words):
                    continue
                pairing = Pairing(
                    ours,
                    theirs,
                    other,
                    overlap(act, plain(theirs.text)),
                    overlap(lexicon.phrase(theirs.act), text),
                    overlap(setting, other.surroundings),
                    overlap(lexicon.phrase(theirs.setting), draft.surroundings),
                )
                if pairing.score >= _LEAST:
                    yield pairing
