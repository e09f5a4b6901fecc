"""Runs every detection that sets one clause beside others."""

from collections.abc import Iterator, Sequence

from engine.policy.checking.alignment import Pairing, pair_rules
from engine.policy.checking.blanket import compare_reach
from engine.policy.checking.comparison import Comparison
from engine.policy.checking.costs import compare_costs
from engine.policy.checking.exceptions import compare_exceptions, find_exceptions
from engine.policy.checking.fines import compare_fines
from engine.policy.checking.limits import compare_limits
from engine.policy.checking.matching import Matcher
from engine.policy.checking.modality import OPTIONAL, compare_modalities
from engine.policy.checking.omissions import compare_items, compare_lists
from engine.policy.checking.passages import Passage
from engine.policy.checking.rules import Force
from engine.policy.checking.stance import compare_stances


def compare(draft: Passage, others: Sequence[Passage], matcher: Matcher) -> Iterator[Comparison]:
    excepts = any(find_exceptions(draft))

    def may_clash(ours: Force, theirs: Force) -> bool:
        return "ban" in (ours, theirs) or (theirs == "duty" and (ours in OPTIONAL or excepts))

    def compare_rules(pairings: Sequence[Pairing]) -> Iterator[Comparison]:
        yield from compare_stances(draft, pairings, matcher.lexicon)
        yield from compare_modalities(draft, pairings)
        yield from compare_exceptions(draft, pairings, matcher.lexicon)
        yield from compare_lists(draft, pairings)

    # Rules that cannot clash are most of the work, and matter only as an answer to a difference.
    if any(each.difference for each in compare_rules(list(pair_rules(draft, others, matcher, may_clash)))):
        yield from compare_rules(list(pair_rules(draft, others, matcher, lambda ours, theirs: True)))
    yield from compare_items(draft, others, matcher)
    yield from compare_reach(draft, others, matcher)
    yield from compare_costs(draft, others, matcher)
    yield from compare_fines(draft, others, matcher)
    yield from compare_limits(draft, others, matcher)
