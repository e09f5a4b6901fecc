"""Reads a sentence as rules: in what setting which act is banned, required, allowed or urged."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from engine.policy.checking.results import Span
from engine.policy.checking.sentences import Segment, Sentence

Force = Literal["ban", "exempt", "duty", "may", "urge", "plain"]

# The lookarounds keep out words that only contain a modal verb: 许可, 可能, 相应, 应急, 需要.
_CUES: dict[Force, str] = {
    "exempt": "可以?不(?:再|予|必|用)?|可以?免[予于除]?|无[需须]|不必|不需要?|不要求|不作强制要求|不再(?:要求)?|免[予于]",
    "ban": "(?:严格|一律|全面)?禁止|严禁|不得|不准(?!确)|不允许|不许|不可以?(?![抗分避移再降预或缺])|不应当?|不予|无权"
    "|不能|杜绝",
    "may": "(?:原则上|一般)(?:应当|应|要)(?!求)|可以|(?<![许认宁方才即])可(?![能靠持再回降循燃行见视疑溯追移操供用食比控]|$)"
    "|可(?=视情|视具|用于)|允许|准许|有权(?![机部限利属])|享有|自愿|自行决定|自主决定|酌情|尽量|尽可能",
    "duty": "应当|必须|(?<![无必])须(?!知)|(?<![相适响供对反效感答顺理])应(?![急对用诉届邀聘试税纳缴收付有答])|有义务|有责任"
    "|(?<![需主重必摘纪概只想首紧次纲提简])要(?![求素点件害闻])",
    "urge": "鼓励|提倡|倡导|(?:^|(?<=国家)|(?<=政府))(?:支持|引导|推广)",
}
_CUE = re.compile("|".join(f"(?P<{force}>{words})" for force, words in _CUES.items()))
# 在禁止燃放的区域, 国家明令禁止的: here the modal verb describes a thing and makes no rule.
_DESCRIBES = re.compile(r"(?:明令|规定|列入|属于|划定|划为|确定|设置|设立|限制或者?|限制、|违反|在|对|的)$")
_DESCRIBED = re.compile(r"的|性|区|期|标志|目录|名录|[或和、]者?限制.*的")
_SOFTENER = re.compile(r"(?:根据[^,]{0,6}(?:需要|情况))?(?:自愿|自行决定|自主决定|酌情|视情|尽量|尽可能)")
EXCEPTION = re.compile(
    r"^(?:但是?)?除(?!了?依法).+外$|除外$|不在此限$|不受.{0,12}限制$|不适用(?:本|前|上述).{0,6}$"
)


class Rule(NamedTuple):
    force: Force
    cue: Span  # the modal verb; empty in a plain statement
    act: str
    setting: str  # who is bound, and when
    span: Span  # of the phrase that names the act
    sentence: Sentence

    @property
    def text(self) -> str:
        return f"{self.setting},{self.act}"


def find_rules(sentence: Sentence) -> Iterator[Rule]:
    """One rule for each phrase that names an act. 应当A，B requires both A and B."""
    subject = ""
    for part in sentence.parts():
        setting: list[str] = []
        force: Force = "plain"
        cue = Span(0, 0)
        for segment in part:
            if EXCEPTION.search(segment.text):
                continue
            if segment.condition:
                setting = [*(setting if force == "plain" else ()), segment.text]
                force = "plain"
                continue
            act = segment.text
            if match := _cue(segment):
                force, cue = _force(match), Span(segment.start + match.start(), segment.start + match.end())
                before, act = act[: match.start()], act[match.end() :]
                setting.append(before)
                subject = subject or ",".join(setting)
            elif force == "plain":
                cue = Span(segment.start, segment.start)
            # 不能密闭的，应当… names no one, and so binds whoever the sentence began with.
            named = ",".join(setting)
            whole = named if subject in named or len(named) > 12 else f"{subject},{named}"
            yield Rule(force, cue, act, whole, segment.span, sentence)
            if force == "plain":
                setting.append(act)


def _cue(segment: Segment) -> re.Match[str] | None:
    text = segment.text
    found = [match for match in _CUE.finditer(text) if not _describes(text, match)]
    # 对应当登记的品种不得…: a modal verb inside the topic gives way to the one after it.
    while len(found) > 1 and _in_topic(text, found[0], found[1]):
        del found[0]
    return found[0] if found else None


def _describes(text: str, match: re.Match[str]) -> bool:
    if _DESCRIBED.match(text, match.end()):
        return True
    return (
        match[0] == "禁止" and bool(_DESCRIBES.search(text, 0, match.start())) and "的" in text[match.end() :]
    )


def _in_topic(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    between = text[first.end() : second.start()]
    if first[0] in ("自愿", "享有", "要", "不能", "可", "应") and second[0] in (
        "应当",
        "不得",
        "必须",
        "可以",
    ):
        return True
    return first.start() < 3 and first[0] == "应当" and "的" in between and second.lastgroup == "ban"


def _force(match: re.Match[str]) -> Force:
    if match.lastgroup == "duty" and _SOFTENER.match(match.string, match.end()):
        return "may"
    return cast(Force, match.lastgroup)
