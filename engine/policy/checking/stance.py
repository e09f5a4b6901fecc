"""A reversed stance: the draft allows what is banned, or bans what is allowed or required."""

import re
from collections.abc import Iterator, Sequence

from engine.errors import Message
from engine.policy.checking.alignment import Pairing
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Span
from engine.policy.checking.rules import EXCEPTION, Force, Rule
from engine.policy.checking.wording import Lexicon, overlap, plain

_BAR = Bar(review=0.55, conflict=0.6)
_STATEMENT_BAR = Bar(review=0.7, conflict=0.75)  # for a draft that states or orders, and does not permit

DOES: dict[Force, Message] = {
    "ban": Message("bans", "禁止"),
    "duty": Message("requires", "要求"),
    "may": Message("allows", "允许"),
    "urge": Message("encourages", "鼓励"),
    "exempt": Message("waives", "不再要求"),
    "plain": Message("provides for", "规定"),
}
# What turns an act into a wrong: a ban that has one of these leaves the act itself alone.
_UNAPPROVED = re.compile("擅自|非经|未经|随意|任意|无故|无正当理由")
_WRONGFUL = re.compile(
    "非法|违反|违规|违背|未(?!成年|来)|不(?![得准动同少断]|特定)|无(?![线人害障形偿居民论])|没有|超[过出越标]|低于|高于|少于|虚假|以外|之外"
)
_APPROVED = re.compile(
    "经[^,营]{0,24}(?:批准|同意|许可|审[批核查]|核准)|依法|按照[^,]{0,12}规定|办理[^,]{0,8}手续|取得|报请?[^,]{0,16}批准"
)
# 不得阻挠检查 protects the inspection: only a draft that allows the obstruction reverses it.
_AGAINST = re.compile(
    "拒绝|阻碍|干扰|干涉|干预|妨害|限制|侵[犯害占]|损[害毁]|危[害及]|破坏|影响|歧视|强[迫制行令]|泄露|隐瞒|伪造|拖[延欠]|推诿|挪[用作]"
    "|改变|降低|减少|停止|中断|代替|重复|低于|高于|少于|超[过出越]|抵触|指定|收[取费]"
)
_SANCTIONS = re.compile("罚款|责令|没收|处分|追究|处罚")


def compare_stances(draft: Passage, pairings: Sequence[Pairing], lexicon: Lexicon) -> Iterator[Comparison]:
    for pairing in pairings:
        ours, theirs = pairing.ours, pairing.theirs
        point = ("stance", ours.span)
        if (ours.force == "ban") == (theirs.force == "ban"):
            if theirs.force != "plain" or ours.force == "plain":
                yield Comparison(point, pairing.other, pairing.score)
            continue
        reverses = _forbids if ours.force == "ban" else _permits
        bar = _STATEMENT_BAR if ours.force in ("plain", "duty") else _BAR
        verdict = bar.verdict(pairing.score)
        if verdict and reverses(draft, pairing, lexicon):
            difference = Difference(
                "stance",
                verdict,
                describe(draft, ours),
                describe(pairing.other, theirs),
                (cue_or_act(ours),),
                (cue_or_act(theirs),),
            )
            yield Comparison(point, pairing.other, pairing.score, difference)


def describe(passage: Passage, rule: Rule) -> Message:
    """What a rule does, as the predicate of a sentence: allows “…”."""
    does = DOES[rule.force]
    own_cue = rule.span.start <= rule.cue.start < rule.span.end
    start = rule.cue.end if own_cue and rule.cue.end < rule.span.end else rule.span.start
    act = passage.quote(Span(start, rule.span.end))
    return Message(f"{does.en} {act}", f"{does.zh}{act}")


def cue_or_act(rule: Rule) -> Span:
    return rule.span if rule.force == "plain" else rule.cue


def _permits(draft: Passage, pairing: Pairing, lexicon: Lexicon) -> bool:
    """Whether the draft's rule lets through the very thing that the other bans."""
    ours, ban = pairing.ours, pairing.theirs
    if ours.force == "exempt" or _SANCTIONS.search(ours.sentence.text):
        return False
    if not _same_act(ban, ours, lexicon) or pairing.their_act.share < 0.5:
        return False
    return not _excepted(ours, pairing.other, ban, lexicon)


def _forbids(draft: Passage, pairing: Pairing, lexicon: Lexicon) -> bool:
    """Whether the draft bans the very thing that the other grants or requires."""
    ban, theirs = pairing.ours, pairing.theirs
    if theirs.force in ("exempt", "plain") or _SANCTIONS.search(theirs.sentence.text):
        return False
    return _same_act(ban, theirs, lexicon) and pairing.our_act.share >= 0.6


def _same_act(ban: Rule, grant: Rule, lexicon: Lexicon) -> bool:
    """Whether `grant` has everything that makes the banned act a wrong."""
    banned, granted = plain(ban.text), plain(grant.text)
    harms = _AGAINST.findall(plain(ban.act))
    if harms and not any(harm in granted for harm in harms):
        return False
    if _UNAPPROVED.search(banned):
        return not _APPROVED.search(grant.sentence.text) or bool(_UNAPPROVED.search(granted))
    if _WRONGFUL.search(banned) and not _WRONGFUL.search(granted):
        return False
    return overlap(lexicon.phrase(ban.act), plain(grant.act)).share >= 0.3


def _excepted(grant: Rule, other: Passage, ban: Rule, lexicon: Lexicon) -> bool:
    """Whether the ban's own article leaves room for the case that the draft allows."""
    for passage in other.article:
        for sentence in passage.sentences:
            for segment in sentence.segments:
                leaves_room = EXCEPTION.search(segment.text) or re.search("确需|确有必要|特殊", segment.text)
                if leaves_room and lexicon.overlap(segment.text, grant.sentence.text).share > 0.5:
                    return True
    return False
