"""A banned act dropped from a list that the draft otherwise repeats."""

import re
from collections.abc import Iterator, Sequence

import rjieba

from engine.errors import Message
from engine.policy.checking.alignment import Pairing
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Span, Verdict
from engine.policy.checking.wording import Lexicon, plain

_BAR = Bar(review=0.7, conflict=0.7)
_SEPARATOR = re.compile("、|或者|或|以及|和|及")
_OPEN_ENDED = re.compile("等|其他")
_LONGEST_ITEM = 6


def compare_lists(draft: Passage, pairings: Sequence[Pairing], lexicon: Lexicon) -> Iterator[Comparison]:
    for pairing in pairings:
        ours, theirs, other = pairing.ours, pairing.theirs, pairing.other
        if not ours.force == theirs.force == "ban" or not (verdict := _BAR.verdict(pairing.score)):
            continue
        point = ("list", ours.span)
        # A draft may ban the act in another clause.
        whole = plain(draft.text) if draft.document.loose else plain("".join(p.text for p in draft.article))
        dropped = _dropped(pairing, whole)
        if not dropped:
            yield Comparison(point, other, pairing.score)
        elif pairing.our_act.share >= 0.8 and not _OPEN_ENDED.search(ours.act):
            yield Comparison(point, other, pairing.score, _difference(ours.span, other, dropped, verdict))


def _members(act: str, offset: int) -> list[tuple[str, Span]]:
    """The members of 侵占、损毁或者擅自移动设施. The first and last share words with the rest of the phrase."""
    cuts = list(_SEPARATOR.finditer(act))
    if not cuts:
        return []
    starts, ends = [0] + [cut.end() for cut in cuts], [cut.start() for cut in cuts] + [len(act)]
    members = []
    for number, (start, end) in enumerate(zip(starts, ends, strict=True)):
        tokens = rjieba.cut(act[start:end])
        if tokens and number == 0:
            start = end - len(tokens[-1])
        elif tokens and (number == len(cuts) or end - start > _LONGEST_ITEM):
            end = start + len("".join(tokens[: 2 if tokens[0] in ("擅自", "非法", "变相", "违法") else 1]))
        members.append((act[start:end], Span(offset + start, offset + end)))
    return members


def _dropped(pairing: Pairing, draft_text: str) -> list[Span]:
    ours, theirs = pairing.ours, pairing.theirs
    members = _members(theirs.act, theirs.span.end - len(theirs.act))
    kept = [text for text, _ in members if plain(text) in plain(ours.act)]
    missing = [span for text, span in members if len(text) > 1 and plain(text)[-2:] not in draft_text]
    their_text = plain(pairing.other.text)
    added = [text for text, _ in _members(ours.act, 0) if plain(text)[-2:] not in their_text]
    # Where the draft has words of its own in the list, they may stand for the missing ones.
    return missing if kept and len(added) < len(missing) and len(members) > 1 else []


def _difference(ours: Span, other: Passage, dropped: list[Span], verdict: Verdict) -> Difference:
    acts = "".join(other.quote(span) for span in dropped)
    return Difference(
        "scope",
        verdict,
        Message(f"leaves {acts} out of its list", f"列举的禁止事项中少了{acts}"),
        Message("bans that too", "对此同样禁止"),
        (ours,),
        tuple(dropped),
    )
