"""A reversed stance: the draft allows what is banned, or bans what is allowed or required."""

import re
from collections.abc import Iterator, Sequence

from engine.errors import Message
from engine.policy.checking.alignment import Pairing, kept_elsewhere
from engine.policy.checking.comparison import Bar, Comparison, Difference
from engine.policy.checking.passages import Passage
from engine.policy.checking.results import Span
from engine.policy.checking.rules import EXCEPTION, SANCTION, Force, Rule
from engine.policy.checking.wording import Lexicon, plain

_BAR = Bar(review=0.48, conflict=0.54)
_STATEMENT_BAR = Bar(review=0.58, conflict=0.65)  # where neither side says "may", a reversal is less plain
_OWN_CASE = 0.8  # the weight of the words that define a case
_NAMED = 0.45  # the share of a case or an act from which another wording names it
_OPPOSITE = Message("The stances are opposite.", "两者立场相反。")

# What turns an act into a wrong: a ban that has one of these leaves the act itself alone.
_UNAPPROVED = re.compile("擅自|非经|未经|随意|任意|无故|无正当理由")
_WRONGFUL = re.compile(
    "非法|违反|违规|违背|未(?!成年|来)|非因|不(?![得准动同少断]|特定)|无(?![线人害障形偿居民论])|没有"
    "|超[过出越标]|低于|高于|少于|虚假"
)
_OFFICE = re.compile("政府|部门|机关")
_NO_LEAVE = re.compile("下列|方可|方能|但是?不")
_SPECIAL_NEED = re.compile("确需|确有必要|特殊[情需]")
_OUTSIDE = re.compile("[之以围区]外")
_APPROVED = re.compile(
    "(?<![未不])经[^,营]{0,24}(?:批准|同意|许可|审[批核查]|核准)"
    "|(?<!未)(?:依法|按照[^,]{0,12}规定|取得)|办理[^,]{0,8}手续|报请?[^,]{0,16}批准"
)
# 不得阻挠检查 protects the inspection: only a draft that allows the obstruction reverses it.
_HARMS = re.compile(
    "(?:拒绝|阻碍|干扰|干涉|干预|妨害|限制|侵[犯害占]|损[害毁]|危[害及]|破坏|影响|歧视|强[迫制行令]"
    "|泄露|隐瞒|伪造|拖[延欠]|推诿|挪[用作]"
    "|改变|降低|减少|停止|中断|代替|重复|低于|高于|少于|超[过出越]|抵触)"
)
_UNLAWFUL_HARM = re.compile(f"非法{_HARMS.pattern}")
# 有权制止破坏行为 names the act in order to fight it.
_COUNTERS = re.compile(
    "防[止范]|制止|检举|举报|投诉|打击|查处|拒绝|禁止|杜绝|避免|劝阻|纠正|监督|申请仲裁|提起诉讼|查验"
    "|检查|保密|暂停|停止|限制|划定|警示"
)


def compare_stances(draft: Passage, pairings: Sequence[Pairing], lexicon: Lexicon) -> Iterator[Comparison]:
    for pairing in pairings:
        ours, theirs, other = pairing.ours, pairing.theirs, pairing.other
        point = ("stance", ours.span)
        if (ours.force == "ban") == (theirs.force == "ban"):
            if _agrees(ours.force, theirs.force):
                yield Comparison(point, other, pairing.score)
            continue
        verdict = (_BAR if _grants(ours) or _grants(theirs) else _STATEMENT_BAR).verdict(pairing.score)
        if not verdict or not _names_acts(draft, pairing) or kept_elsewhere(pairing, pairings):
            continue
        if _forbids(pairing, lexicon) if ours.force == "ban" else _permits(pairing, lexicon):
            sayings, marks = (draft.says(ours), other.says(theirs)), (_marks(ours), _marks(theirs))
            difference = Difference("stance", verdict, *sayings, *marks, _OPPOSITE)
            yield Comparison(point, other, pairing.score, difference)


def _agrees(ours: Force, theirs: Force) -> bool:
    """A mere statement is no ground for a rule, nor is a duty for an option."""
    return ours == "plain" or (theirs != "plain" and (theirs != "duty" or ours == "duty"))


def _grants(rule: Rule) -> bool:
    return rule.force in ("may", "urge")


def _marks(rule: Rule) -> tuple[Span]:
    return (rule.span if rule.force == "plain" else rule.cue,)


def _names_acts(draft: Passage, pairing: Pairing) -> bool:
    """A lead-in leaves its acts to its items, and a penalty or a definition takes no stance of its own."""
    ours, theirs = pairing.ours, pairing.theirs
    leads_in = "下列" in ours.act + theirs.act or (draft.leads_in and "下列" in ours.setting)
    return not leads_in and not SANCTION.search(ours.sentence.text + theirs.text)


def _permits(pairing: Pairing, lexicon: Lexicon) -> bool:
    """Whether the draft's rule lets through the very thing that the other bans."""
    ours, ban = pairing.ours, pairing.theirs
    if ours.force == "exempt" or (ban.inherited and not _grants(ours)) or not pairing.covers(0.45, 0.5):
        return False
    # A bare phrase that opens a sentence is its topic, and one that opens with 但是不 is no leave.
    topic = ours.span == ours.sentence.segments[0].span and len(ours.sentence.segments) > 1
    if ours.force == "plain" and (topic or _NO_LEAVE.search(ours.text)):
        return False
    # 达到报废标准的机动车不得上路 bans a case, which the draft must name.
    case = lexicon.overlap(ban.setting.rstrip(",").rpartition(",")[2], ours.sentence.text)
    if "的" in ban.setting and case.missed > _OWN_CASE and case.share < _NAMED:
        return False
    return _same_act(ban, ours, lexicon) and not _excepted(ours, pairing.other, ban, lexicon)


def _forbids(pairing: Pairing, lexicon: Lexicon) -> bool:
    """Whether the draft bans the very thing that the other grants or requires."""
    ban, theirs = pairing.ours, pairing.theirs
    if ban.inherited or theirs.force in ("exempt", "plain") or not pairing.covers(0.6, 0.5):
        return False
    if theirs.inherited and not _grants(theirs):
        return False
    # 禁止未安装…, 不得在航区之外航行: banning the opposite of an act demands the act.
    banned, granted = plain(ban.act), plain(theirs.act)
    if any(words.search(banned) and not words.search(granted) for words in (_WRONGFUL, _OUTSIDE)):
        return False
    return _same_act(ban, theirs, lexicon)


def _same_act(ban: Rule, grant: Rule, lexicon: Lexicon) -> bool:
    """Whether `grant` has everything that makes the banned act a wrong."""
    banned, granted = plain(ban.text), plain(grant.text)
    said = grant.act if _grants(grant) else grant.sentence.text
    if set(_COUNTERS.findall(said)) - set(_COUNTERS.findall(ban.sentence.text)):
        return False
    harms = [_harm(member) for member in re.split("[、或]", plain(ban.act))[:2]]
    if all(harms) and not _HARMS.search(granted) and not any(harm[0] in granted for harm in harms):
        return False
    if _UNAPPROVED.search(banned) or (_grants(grant) and _UNLAWFUL_HARM.match(plain(ban.act))):
        official = _OFFICE.search(grant.setting) and not _OFFICE.search(ban.setting)
        if (official or _APPROVED.search(grant.text)) and not _UNAPPROVED.search(granted):
            return False
    elif _WRONGFUL.search(banned) and not _WRONGFUL.search(granted):
        return False
    return lexicon.overlap(ban.act, grant.act).share >= _NAMED


def _harm(act: str) -> str:
    """The harm that the act is. In 进行危及安全的爆破 the harm only describes it."""
    harms = (harm for harm in _HARMS.finditer(act) if not harm.start() or "的" not in act[harm.end() :])
    return next((harm[0] for harm in harms), "")


def _excepted(grant: Rule, other: Passage, ban: Rule, lexicon: Lexicon) -> bool:
    """Whether the ban's own article leaves room for the case that the draft allows."""
    later = [passage for passage in other.article if passage.clause.paragraph > other.clause.paragraph]
    sentences = other.sentences[other.sentences.index(ban.sentence) :]
    sentences += [sentence for passage in later for sentence in passage.sentences]
    return any(
        lexicon.beyond(segment.text, ban.text, grant.text).share > 0.5
        for sentence in sentences
        for segment in sentence.segments
        if EXCEPTION.search(segment.text) or _SPECIAL_NEED.search(segment.text)
    )
