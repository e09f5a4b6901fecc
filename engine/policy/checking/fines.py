"""A fine, multiple or percentage outside the range that the higher clause sets for the same tier."""

from collections.abc import Iterator, Sequence

from engine.errors import Message
from engine.policy.checking.alignment import confidence
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.penalties import Fine
from engine.policy.checking.results import Verdict
from engine.policy.checking.wording import Lexicon

_BAR = Bar(review=0.5, conflict=0.6)
_SAME_OFFENCE = 0.12  # fines of one article whose acts fit this nearly as well are tiers of one offence
_PARTY_NAMES = {
    "": Message("", ""),
    "body": Message(" on organisations", "对单位"),
    "person": Message(" on individuals", "对个人"),
    "staff": Message(" on those responsible", "对责任人员"),
}


def compare_fines(draft: Passage, others: Sequence[Passage], lexicon: Lexicon) -> Iterator[Comparison]:
    if not draft.fines:
        return
    articles = {id(other.article[0]): other.article for other in others}
    for ours in draft.fines:
        for article in articles.values():
            scored = [
                (_fit(draft, ours, other, theirs, lexicon), other, theirs)
                for other in article
                if other is not draft
                for theirs in other.fines
                if theirs.dimension == ours.dimension and _same_party(ours, theirs)
            ]
            best = max((score for score, _, _ in scored), default=0)
            if verdict := _BAR.verdict(best):
                tiers = [(other, theirs) for score, other, theirs in scored if score >= best - _SAME_OFFENCE]
                yield _compare(draft, ours, tiers, best, verdict)


def _fit(draft: Passage, ours: Fine, other: Passage, theirs: Fine, lexicon: Lexicon) -> float:
    best = 0.0
    for act in ours.acts:
        for their_act in theirs.acts:
            covered = lexicon.overlap(act, f"{their_act},{other.source.title}")
            both = covered.plus(lexicon.overlap(their_act, f"{act},{draft.source.title}"))
            best = max(best, both.share * confidence(both))
    # Drafters copy the sanctions too, which tells apart two laws that describe an act alike.
    return 0.8 * best + 0.2 * lexicon.likeness(draft.text, other.text).share if best > 0.3 else best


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
    wrong = (
        Message("above the ceiling", "高于上限")
        if ours.high > theirs.high
        else Message("below the floor", "低于下限")
    )
    difference = Difference(
        "amount",
        verdict,
        _describe(draft, ours, Message(f", {wrong.en}", f"，{wrong.zh}")),
        _describe(other, theirs, Message("", "")),
        (ours.span,),
        (theirs.span,),
    )
    return Comparison(point, other, score, difference)


def _describe(passage: Passage, fine: Fine, remark: Message) -> Message:
    party, amount = _PARTY_NAMES[fine.party], passage.quote(fine.span)
    return Message(f"sets {amount}{party.en}{remark.en}", f"{party.zh}规定的幅度是{amount}{remark.zh}")
