"""A banned act dropped from a list that the draft otherwise repeats."""

import re
from collections.abc import Iterator, Sequence

import rjieba

from engine.errors import Message
from engine.policy.checking.alignment import Pairing
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.matching import Matcher
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Span, Verdict
from engine.policy.checking.rules import Rule
from engine.policy.checking.sentences import Sentence
from engine.policy.checking.wording import overlap, plain

_BAR = Bar(review=0.58, conflict=0.63)
_SEPARATOR = re.compile("、|或者|或|以及|和|及")
_OPEN_ENDED = re.compile("等|其他")
_CATCH_ALL = re.compile("其他[^,]*(?:行为|活动|情形)$")
_KEPT = 0.55
_LONGEST_ITEM = 3


def compare_lists(draft: Passage, pairings: Sequence[Pairing]) -> Iterator[Comparison]:
    for pairing in pairings:
        ours, theirs, other = pairing.ours, pairing.theirs, pairing.other
        if not ours.force == theirs.force == "ban" or not (verdict := _BAR.verdict(pairing.score)):
            continue
        point = ("list", ours.span)
        # A draft may ban the act in another clause.
        whole = draft.words if draft.document.loose else draft.source.words
        dropped = _dropped(pairing, whole)
        if not dropped:
            yield Comparison(point, other, pairing.score)
        elif pairing.our_act.share >= 0.5 and not _OPEN_ENDED.search(ours.act):
            yield Comparison(point, other, pairing.score, _difference(other, dropped, verdict))


def compare_items(draft: Passage, others: Sequence[Passage], matcher: Matcher) -> Iterator[Comparison]:
    """The same for a numbered list, reported at its lead-in: an item is gone, and nearly all others stay."""
    ours = _banned_items(draft)
    if len(ours) < 2 or draft.clause.item:
        return
    whole = draft.words if draft.document.loose else draft.source.words
    for lead in dict.fromkeys(_lead_in(other) for other in others):
        theirs = _banned_items(lead)
        listed = ",".join(rule.act for _, rule in ours)
        absent = [
            (passage, rule)
            for passage, rule in theirs
            if not _CATCH_ALL.search(rule.act) and matcher.lexicon.overlap(rule.act, listed).share < _KEPT
        ]
        gone = [pair for pair in absent if not _banned_elsewhere(pair[1], whole, matcher)]
        both = matcher.likeness(listed, ",".join(rule.act for _, rule in theirs))
        score = matcher.score(both.share, both, draft, lead)
        if gone and len(theirs) >= 3 * len(absent) and (verdict := _BAR.verdict(score)):
            passage, rule = gone[0]
            # A closing 其他…行为 may take in what the list no longer names.
            verdict = "review" if _CATCH_ALL.search(ours[-1][1].act) else verdict
            cue = ours[0][1].cue
            yield Comparison(("items", cue), passage, score, _difference(passage, [rule.span], verdict))


def _lead_in(passage: Passage) -> Passage:
    return next(each for each in passage.article if each.clause.paragraph == passage.clause.paragraph)


def _banned_items(lead: Passage) -> list[tuple[Passage, Rule]]:
    """The first rule of each item that 禁止下列行为 introduces, whether on lines of their own or not."""
    items = [
        each for each in lead.article if each.clause.paragraph == lead.clause.paragraph and each.clause.item
    ]
    firsts: dict[tuple[Passage, Sentence], Rule] = {}
    for passage in items or [lead]:
        for rule in passage.rules:
            if rule.force == "ban" and "下列" in rule.setting:
                firsts.setdefault((passage, rule.sentence), rule)
    return [(passage, rule) for (passage, _), rule in firsts.items()]


def _banned_elsewhere(rule: Rule, whole: str, matcher: Matcher) -> bool:
    return any(
        overlap(matcher.lexicon.phrase(rule.act), sentence).share >= _KEPT for sentence in whole.split("。")
    )


def _members(act: str, offset: int) -> list[tuple[str, Span]]:
    """The members of 侵占、损毁或者擅自移动设施, less the words that they share."""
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


def _difference(other: Passage, dropped: list[Span], verdict: Verdict) -> Difference:
    acts = "".join(other.quote(span) for span in dropped)
    return Difference(
        "scope",
        verdict,
        Message(f"leaves {acts} out of its list", f"列举的禁止事项中少了{acts}"),
        Message("bans that too", "对此同样禁止"),
        (),
        tuple(dropped),
        Message("That narrows the higher ban.", "这缩小了上位规定的禁止范围。"),
    )
