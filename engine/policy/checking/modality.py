"""A duty weakened to an option: 应当 has become 可以, 鼓励 or 无需."""

from collections.abc import Iterator, Sequence

from engine.errors import Message
from engine.policy.checking.alignment import Pairing
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.stance import describe

_BAR = Bar(review=0.6, conflict=0.65)
_OPTIONAL = ("may", "urge", "exempt")


def compare_modalities(draft: Passage, pairings: Sequence[Pairing]) -> Iterator[Comparison]:
    for pairing in pairings:
        ours, theirs = pairing.ours, pairing.theirs
        if ours.force not in _OPTIONAL:
            continue
        point = ("modality", ours.span)
        if theirs.force in _OPTIONAL:
            yield Comparison(point, pairing.other, pairing.score)
        elif theirs.force == "duty" and (verdict := _BAR.verdict(pairing.score)) and _weakens(pairing):
            word = draft.quote(ours.cue)
            difference = Difference(
                "modality",
                verdict,
                Message(f"makes this optional by {word}", f"用{word}把义务改成了可做可不做的事项"),
                describe(pairing.other, theirs),
                (ours.cue,),
                (theirs.cue,),
            )
            yield Comparison(point, pairing.other, pairing.score, difference)


def _weakens(pairing: Pairing) -> bool:
    # 政府应当鼓励X is a duty to encourage, which 鼓励X carries out.
    return not pairing.theirs.act.startswith(("鼓励", "支持", "引导", "提倡", "采取措施"))
