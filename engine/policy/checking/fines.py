"""A fine, multiple or percentage outside the range that the higher clause sets for the same tier."""

from collections.abc import Iterator, Sequence
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from engine.errors import Message
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.matching import Matcher
from engine.policy.checking.passages import Passage
from engine.policy.checking.penalties import Fine
from engine.policy.checking.results import Verdict
from engine.policy.checking.wording import Overlap

_BAR = Bar(review=0.5, conflict=0.58)
_SAME_OFFENCE = 0.12  # fines of one article whose acts fit this nearly as well are tiers of one offence
_SIBLING = 0.2
_TOO_HIGH = Message("The draft goes above the ceiling.", "草案超出了上限。")
_TOO_LOW = Message("The draft goes below the floor.", "草案低于下限。")
_PARTY_NAMES = {
    "": Message("", ""),
    "body": Message(" on organisations", "对单位"),
    "person": Message(" on individuals", "对个人"),
    "staff": Message(" on those responsible", "对责任人员"),
}


class Fit(NamedTuple):
    score: float
    other: Passage
    fine: Fine


def compare_fines(draft: Passage, others: Sequence[Passage], matcher: Matcher) -> Iterator[Comparison]:
    # A lead-in names no act: its fine is compared at each item.
    if not draft.fines or draft.leads_in:
        return
    articles = {id(other.article[0]): other.article for other in others}
    for article in articles.values():
        candidates = [
            (other, theirs)
            for other in article
            if other is not draft and not other.leads_in
            for theirs in other.fines
        ]
        fits = {
            ours: [
                Fit(_fit(draft, ours, other, theirs, matcher), other, theirs)
                for other, theirs in candidates
                if theirs.dimension == ours.dimension and _same_party(ours, theirs)
            ]
            for ours in draft.fines
        }
        surest = max((fit for each in fits.values() for fit in each), key=attrgetter("score"), default=None)
        for ours, scored in fits.items():
            if not scored or not surest:
                continue
            best = max(scored, key=attrgetter("score"))
            # Where one fine of the clause is plainly taken from this article, so are the others.
            score = max(best.score, surest.score - _SIBLING) if best.other is surest.other else best.score
            if verdict := _BAR.verdict(score):
                tiers = [(fit.other, fit.fine) for fit in scored if _same_offence(fit, best)]
                yield _compare(draft, ours, tiers, score, verdict)


def _same_offence(fit: Fit, best: Fit) -> bool:
    margin = _SAME_OFFENCE if fit.other is best.other else 0.02
    return fit.fine.acts == best.fine.acts or fit.score >= best.score - margin


def _fit(draft: Passage, ours: Fine, other: Passage, theirs: Fine, matcher: Matcher) -> float:
    # A draft may pick one of several acts punished alike. A rule that it points to says more than the act.
    leaning = 0.4 if ours.referred and not theirs.referred else 0.6
    share, shared = 0.0, Overlap(0, 0)
    for act, their_act in product(ours.acts, theirs.acts):
        covered = matcher.lexicon.overlap(act, f"{their_act},{other.source.title}")
        covering = matcher.lexicon.overlap(their_act, f"{act},{draft.source.title}")
        alike, both = leaning * covered.share + (1 - leaning) * covering.share, covered.plus(covering)
        if alike * min(both.shared, 2) > share * min(shared.shared, 2):
            share, shared = alike, both
    if share < 0.25:
        return 0.0
    # Drafters copy the sanctions too, which tells apart two laws that describe an act alike.
    clauses = matcher.likeness(draft.text, other.text)
    figures = {figure for fine in other.fines for figure in (fine.low, fine.high)} - {0}
    copied = any(figure in figures for fine in draft.fines for figure in (fine.low, fine.high))
    by_act_alone = share - (0.18 if ours.referred or theirs.referred else 0.27)
    blend = max(0.5 * share + 0.46 * clauses.share + 0.04 * copied, by_act_alone)
    return matcher.score(blend, shared.plus(Overlap(clauses.shared / 4, 0)), draft, other)


def _same_party(ours: Fine, theirs: Fine) -> bool:
    if "staff" in (ours.party, theirs.party):
        return ours.party == theirs.party
    return not ours.party or not theirs.party or ours.party == theirs.party


def _distance(ours: Fine, theirs: Fine) -> float:
    """How far apart two tiers are. A fine on no one in particular is nearer the organisations' tier."""
    party = 0 if ours.party == theirs.party else 2 if "person" in (ours.party, theirs.party) else 0.5
    return party + len(ours.circumstances ^ theirs.circumstances)


def _compare(
    draft: Passage, ours: Fine, tiers: list[tuple[Passage, Fine]], score: float, verdict: Verdict
) -> Comparison:
    least = min(_distance(ours, theirs) for _, theirs in tiers)
    nearest = [(other, theirs) for other, theirs in tiers if _distance(ours, theirs) == least]
    point = ("fine", ours.span)
    for other, theirs in nearest:
        if ours.within(theirs):
            return Comparison(point, other, score)
    other, theirs = nearest[0]
    if least >= 1 and any(ours.within(tier) for _, tier in tiers):
        verdict = "review"
    sayings = _describe(draft, ours), _describe(other, theirs)
    remark = _TOO_HIGH if ours.high > theirs.high else _TOO_LOW
    return Comparison(
        point, other, score, Difference("amount", verdict, *sayings, (ours.span,), (theirs.span,), remark)
    )


def _describe(passage: Passage, fine: Fine) -> Message:
    party, amount = _PARTY_NAMES[fine.party], passage.quote(fine.span)
    return Message(f"sets {amount}{party.en}", f"{party.zh}规定的幅度是{amount}")
