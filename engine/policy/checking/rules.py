"""Reads a sentence as rules: in what setting which act is banned, required, allowed or urged."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, cast

from engine.policy.checking.results import Span
from engine.policy.checking.sentences import Segment, Sentence

Force = Literal["ban", "exempt", "duty", "may", "urge", "plain"]

# The lookarounds keep out words that only contain a modal verb: 许可, 可能, 相应, 应急, 所有权.
_CUES: dict[Force, str] = {
    "exempt": "(?<![许认])可以?(?:暂?不(?:再|予|必|用)?|免[予于除]?)|无[需须]|不必(?!要)|不需要?"
    "|不(?:再|作强制)?要求|不再|免[予于]",
    "ban": "(?:严格|一律|全面)?禁止|严禁|不得|不准(?!确)|不允许|不许(?!可)|不可以|不应当?|不予|无权|不能|杜绝"
    "|(?:应当?|必须)不(?=[低高少多]于|超过)",
    "may": "原则上(?:应当|应|要)?|一般应当?|(?<![适事便相不咸制时合])宜(?=[将在采设由向按])"
    "|可以|可(?=视情|视具|用于)|允许|准许|准予"
    "|(?<![所享拥])有权(?![机部限利属])|(?<!共)享有"
    "|(?<![许认宁方才即不的])可(?![能靠持再回降循燃行见视疑溯追移操供用食比控]|$)"
    "|自愿(?![、和的]|原则|$)|自[行主](?:决定|选择)|酌情|视情|尽量|尽可能",
    "duty": "应当|必须|(?<![无必])须(?!知)"
    "|(?<![相适响供对反效感答顺理])应(?![急对用诉届邀聘试税纳缴收付有答选])|有义务|有责任"
    "|(?<![需主重必摘纪概只想首紧次纲提简])要(?![求素点件害闻])",
    "urge": "鼓励|提倡|倡导|(?:^|(?<=国家)|(?<=政府))(?:支持|引导|推广)",
}
_CUE = re.compile("|".join(f"(?P<{force}>{words})" for force, words in _CUES.items()))
_FIRM = ("应当", "必须", "不得", "可以", "禁止", "严禁", "鼓励", "提倡", "允许")
# 在禁止燃放的区域, 国家明令禁止的, 批准或者不予批准: here the modal verb describes a thing and makes no rule.
_DESCRIBES = re.compile(r"(?:明令|规定|列入|属于|划[定为]|确定|设[置立]|违反|或者?|[、在对的])$")
_DESCRIBED = re.compile(r"[的性区期]|(?:开采|养殖|建设|开发|通行)区|标志|[目名]录|[或和、]者?限制.*的")
_RELATIVE = (
    "不能",
    "有权",
    "无权",
    "不予",
    "享有",
    "不需要",
    "自愿",
    "可",
)  # before a near 的, they describe too
_SOFTENER = re.compile(
    r"(?:根据[^,]{0,6}(?:需要|情况))?(?:自愿|自行决定|自主决定|酌情|视情况?(?!节)|尽量|尽可能)"
)
_REFRAINS = re.compile("不(?![断同少低高超足满仅论得按符具是属设适影])")  # 应当爱护环境，不随地吐痰
_DENIES = re.compile("(?<![并且但或也均])不(?=承担|负担|收取|收费|缴纳)(?!.*的$)")  # 当事人不承担听证费用
_MEANS = re.compile("利用|通过|以|因")  # 不得利用广告，对商品作虚假宣传
_UNRESTRICTED = re.compile("(?<=.)不[受作加](?:限制|禁止)$")
_POINTS_TO_LIST = re.compile("下列|以下(?:行为|活动|情形|规定)|如下")

EXCEPTION = re.compile(
    r"^(?:但是?)?除(?!了?依法).+外$|除外$|不在此限$|不受.{1,12}限制?$(?<!不受限制)"
    r"|不适用(?:本|前|上述).{0,6}$"
)
SANCTION = re.compile("罚款|责令|没收|给予处分|追究|处罚|给予警告|本(?:条例|办法|法|规定)所称|是指")


class Rule(NamedTuple):
    force: Force
    cue: Span  # the modal verb; empty in a plain statement
    act: str
    setting: str  # who is bound, and when
    span: Span  # of the phrase that names the act
    sentence: Sentence
    inherited: bool = False  # its modal verb stands before an earlier act

    @property
    def text(self) -> str:
        return f"{self.setting},{self.act}"


def find_rules(sentence: Sentence) -> Iterator[Rule]:
    """One rule for each phrase that names an act. 应当A，B requires both A and B."""
    subject = ""
    for part in sentence.parts():
        for rule in _part_rules([each for each in part if not EXCEPTION.search(each.text)], sentence):
            subject = subject or rule.setting
            # 不能密闭的，应当… names no one, and so binds whoever the sentence began with.
            understood = subject not in rule.setting and len(rule.setting) <= 12
            yield rule._replace(setting=f"{subject},{rule.setting}") if understood else rule


def _part_rules(part: Sequence[Segment], sentence: Sentence) -> Iterator[Rule]:
    cues = [None if segment.condition else _cue(segment.text) for segment in part]
    # Whatever comes before the first modal verb, or before the last condition, only sets the scene.
    scene = next((n for n, cue in enumerate(cues) if cue), 0)
    scene = scene if any(cues) else max((n + 1 for n, each in enumerate(part) if each.condition), default=0)
    setting = [segment.text for segment in part[:scene]]
    governing: Rule | None = None
    listing = False
    for segment, match in zip(part[scene:], cues[scene:], strict=True):
        if segment.condition:
            setting, governing = [*(setting if listing else ()), segment.text], governing if listing else None
            continue
        nowhere = Span(segment.start, segment.start)
        rule = Rule("plain", nowhere, segment.text, ",".join(setting), segment.span, sentence)
        if match and not (governing and _stays_under(governing, match, listing)):
            setting.append(segment.text[: match.start()])
            cue = Span(segment.start + match.start(), segment.start + match.end())
            rule = governing = Rule(
                _force(match), cue, segment.text[match.end() :], ",".join(setting), segment.span, sentence
            )
        elif (not governing or governing.force in ("duty", "urge")) and _REFRAINS.match(segment.text):
            rule = rule._replace(
                force="ban", cue=Span(segment.start, segment.start + 1), act=segment.text[1:]
            )
        elif not governing and (denial := _DENIES.search(segment.text)):
            cue = Span(segment.start + denial.start(), segment.start + denial.end())
            who = ",".join([*setting, segment.text[: denial.start()]])
            rule = Rule("ban", cue, segment.text[denial.end() :], who, segment.span, sentence)
        elif governing and (listing or _carries_over(governing, segment)):
            rule = rule._replace(force=governing.force, cue=governing.cue, inherited=not listing)
        if not match and (free := _UNRESTRICTED.search(segment.text)):
            cue = Span(segment.start + free.start(), segment.span.end)
            rule = rule._replace(force="may", cue=cue, act=segment.text[: free.start()])
        if _POINTS_TO_LIST.search(rule.act) and segment is not part[-1]:
            listing = True
            setting.append(rule.act)
            continue
        yield rule
        if rule.force == "plain":
            setting.append(rule.act)


def _stays_under(rule: Rule, match: re.Match[str], listing: bool) -> bool:
    """应当…，引导… is still a duty, and 不得有下列行为：允许… still a ban."""
    return match[0] in ("支持", "引导", "推广") or (listing and rule.force == "ban" and not match.start())


def _carries_over(rule: Rule, segment: Segment) -> bool:
    if rule.force == "duty" or segment.text.startswith(("或", "以及")):
        return True
    if rule.force == "ban":
        opens_anew = ("并", "由", "但") if _MEANS.match(rule.act) else ("并", "由", "但", "对", "依法")
        return not segment.text.startswith(opens_anew)
    return not segment.text.startswith(("由", "但"))


def _cue(text: str) -> re.Match[str] | None:
    found = [match for match in _CUE.finditer(text) if not _describes(text, match)]
    # 对应当登记的品种不得…: a modal verb inside the topic gives way to the one after it.
    while len(found) > 1 and _in_topic(text, found[0], found[1]):
        del found[0]
    return found[0] if found else None


def _describes(text: str, match: re.Match[str]) -> bool:
    after = text[match.end() :]
    if _DESCRIBED.match(after) or (match[0] in _RELATIVE and "的" in after[:3]):
        return True
    hemmed = _DESCRIBES.search(text, 0, match.start())
    if match[0] == "不能" or not hemmed:
        return match[0] == "不能" and "的" in after
    return hemmed[0][0] in "或、" or (match[0] == "禁止" and "的" in after)


def _in_topic(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    if first[0] not in _FIRM and first.lastgroup != "exempt":
        return second[0] in _FIRM
    between = text[first.end() : second.start()]
    return first.start() < 3 and first[0] == "应当" and "的" in between and second.lastgroup == "ban"


def _force(match: re.Match[str]) -> Force:
    if match.lastgroup == "duty" and _SOFTENER.match(match.string, match.end()):
        return "may"
    return cast(Force, match.lastgroup)
