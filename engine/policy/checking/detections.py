"""Runs every detection that sets one clause beside others."""

from collections.abc import Iterator, Sequence

from engine.policy.checking.alignment import pair_rules
from engine.policy.checking.blanket import compare_reach
from engine.policy.checking.comparison import Comparison
from engine.policy.checking.exceptions import compare_exceptions
from engine.policy.checking.fines import compare_fines
from engine.policy.checking.limits import compare_limits
from engine.policy.checking.matching import Matcher
from engine.policy.checking.modality import compare_modalities
from engine.policy.checking.omissions import compare_items, compare_lists
from engine.policy.checking.passages import Passage
from engine.policy.checking.stance import compare_stances


def compare(draft: Passage, others: Sequence[Passage], matcher: Matcher) -> Iterator[Comparison]:
    pairings = list(pair_rules(draft, others, matcher))
    yield from compare_stances(draft, pairings, matcher.lexicon)
    yield from compare_modalities(draft, pairings)
    yield from compare_exceptions(draft, pairings, matcher.lexicon)
    yield from compare_lists(draft, pairings)
    yield from compare_items(draft, others, matcher)
    yield from compare_reach(draft, others, matcher)
    yield from compare_fines(draft, others, matcher)
    yield from compare_limits(draft, others, matcher)
