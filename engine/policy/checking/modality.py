"""A duty weakened to an option: 应当 has become 可以, 鼓励 or 无需."""

import re
from collections.abc import Iterator, Sequence

from engine.errors import Message
from engine.policy.checking.alignment import Pairing, kept_elsewhere
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.rules import SANCTION

_BAR = Bar(review=0.53, conflict=0.58)
_LATER_ACT_BAR = Bar(review=0.62, conflict=0.68)  # in 可以A，B the option may cover only A
OPTIONAL = ("may", "urge", "exempt")
_NO_OPTION = ("有权", "享有", "支持", "引导", "推广", "准予", "准许")
# 应当鼓励X is a duty to encourage, which 鼓励X carries out.
_PROMOTES = re.compile("^.{0,3}(?:鼓励|支持|引导|提倡|推[进动广]|促进)")
_ENFORCES = re.compile("要求|责令|督促")
_AUTHORITY = re.compile("政府|部门|国家$")


def compare_modalities(draft: Passage, pairings: Sequence[Pairing]) -> Iterator[Comparison]:
    for pairing in pairings:
        ours, theirs = pairing.ours, pairing.theirs
        if ours.force not in OPTIONAL or SANCTION.search(ours.sentence.text):
            continue
        point = ("modality", ours.span)
        if theirs.force not in ("duty", "plain"):
            yield Comparison(point, pairing.other, pairing.score)
        verdict = (_LATER_ACT_BAR if ours.inherited else _BAR).verdict(pairing.score)
        if verdict and _weakens(draft, pairing) and not kept_elsewhere(pairing, pairings):
            word = draft.quote(ours.cue)
            difference = Difference(
                "modality",
                verdict,
                Message(f"makes this optional by {word}", f"用{word}把义务改成了可做可不做的事项"),
                pairing.other.says(theirs),
                (ours.cue,),
                (theirs.cue,),
                Message("A duty may not be made optional.", "不得把法定义务弱化为选择。"),
            )
            yield Comparison(point, pairing.other, pairing.score, difference)


def _weakens(draft: Passage, pairing: Pairing) -> bool:
    ours, theirs = pairing.ours, pairing.theirs
    if theirs.force != "duty":
        return False
    if draft.text[ours.cue.start : ours.cue.end] in _NO_OPTION or _PROMOTES.search(theirs.act):
        return False
    # 可以要求X gives someone the means to enforce the duty.
    if _ENFORCES.match(ours.act) and not _ENFORCES.match(theirs.act):
        return False
    if not pairing.covers(0.45, 0.62):
        return False
    # A duty of the government's is not weakened by urging someone else to help.
    if _AUTHORITY.search(theirs.setting) and ours.force == "urge" and not _AUTHORITY.search(ours.act):
        return False
    return pairing.their_setting.share >= 0.35 or pairing.their_setting.missed < 0.6
