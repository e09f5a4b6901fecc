"""Cuts a text into sentences, and suggests the things on which they take a stance."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.policy.documents import Clause, Document

_SENTENCE = re.compile(r"[^。！？!?]+[。！？!?]*[”’）)]*")
_DEFINED = re.compile(r"所称的?[“\"]?(\w{2,12}?)[”\"]?(?:[，,（(]|是指|包括)")
_CUE = re.compile(
    "(?:禁止|严禁|不得|打击|取缔|淘汰|限制|控制|防治|预防|制止|减少|惩治|查处|防止|"
    "鼓励|支持|促进|保护|发展|推广|推进|推动|扶持|保障|提倡|救助|培育|允许)$"
)
_TITLE_FRAME = re.compile(
    r"^.*关于|^中华人民共和国|[（(].*?[）)]|[《》〈〉]|印发|的?(?:若干|暂行|实施|指导|工作)*"
    r"(?:条例|办法|规定|细则|规则|通知|意见|方案|措施|决定|通告|法)(?=[》〉（(]|$)"
)
_TITLE_VERBS = re.compile(
    r"^(?:实施|进一步|加强|加快|促进|推进|支持|规范|禁止|限制|预防|制止|做好|开展|和|反)+|(?:监督|管理|保护|促进|防治|保障|发展|工作|和|与)+$"
)
# Words that every document uses, whatever it is about.
_COMMON = re.compile(
    "政府|委员会|部门|机关|国务院|人民|主管|行政|区域|本市|本省|本法|条例|规定|办法|法规|法律|应当|有关|相关|依法|下列|情节|责令|罚款|规章|"
    "^(?:单位|个人|工作|管理|活动|行为|社会|组织|国家|建设|发展|情况|责任|措施|制度|人员|机构|职责|保护|监督管理|监督|方式|内容|"
    "服务|企业|标准|规划|条件|要求|信息|机制|体系|能力|水平|重点|领域|原则|情形|范围|项目|当事人|合法权益|县级|设施|地区|意见|问题|程序|实际情况|管理机构)$"
)
_NOUN_TAGS = ("n", "vn", "l", "j", "b", "eng", "i")


class Sentence(NamedTuple):
    text: str
    place: str  # of its clause; empty where the text is not numbered


def sentences(clauses: Sequence[Clause], naming: str = "") -> list[Sentence]:
    """A list's item is read with its lead-in, which holds the 禁止 or the 鼓励 that governs it."""
    found = []
    for clause, following in zip(clauses, (*clauses[1:], None), strict=False):
        if naming not in clause.text:
            continue
        own = _cut(clause.text)
        if following and following.lead_in == clause.full_text:
            own = own[:-1]
        if own and clause.lead_in:
            own[0] = "".join(_cut(clause.lead_in)[-1:]) + own[0]
        found += [Sentence(text, clause.place) for text in own if naming in text]
    return found


def suggest_targets(document: Document, limit: int = 8) -> list[str]:
    """The title's subject first, then what is defined, urged, banned or often named."""
    texts = [sentence.text for sentence in sentences(document.clauses)]
    scores: Counter[str] = Counter()
    for text in texts:
        scores.update(dict(sorted(_phrases(text), key=lambda phrase: phrase[1])))
        scores.update(dict.fromkeys(_DEFINED.findall(text), 6))
    ranked = sorted(scores, key=lambda phrase: -scores[phrase] * min(len(phrase), 5) ** 0.5)
    chosen = _title_subjects(document, "".join(texts))
    for phrase in ranked:
        if len(chosen) >= limit:
            break
        if not any(phrase in other for other in chosen):
            chosen.append(phrase)
    return chosen[:limit]


def _cut(text: str) -> list[str]:
    return [piece.strip() for piece in _SENTENCE.findall(text) if re.search(r"\w", piece)]


def _title_subjects(document: Document, body: str) -> list[str]:
    subject = _TITLE_FRAME.sub("", _TITLE_FRAME.sub("", document.title))
    for place in (*document.territory, "中华人民共和国"):
        subject = subject.replace(place, "")
    subject = _TITLE_VERBS.sub("", subject)
    if len(subject) >= 2 and subject in body:
        return [subject]
    return [phrase for phrase, _ in _phrases(subject) if phrase in body][:2]


def _phrases(text: str) -> Iterator[tuple[str, int]]:
    """Runs of nouns, each with a weight that is higher after a word such as 禁止 or 鼓励."""
    import rjieba

    run, weight = "", 1
    for word, tag in (*rjieba.tag(text), ("", "")):
        cue = bool(_CUE.match(word))
        if tag.startswith(_NOUN_TAGS) and not cue:
            run += word
            continue
        if 2 <= len(run) <= 10 and not _COMMON.search(run):
            yield run, weight
        # 禁止燃放烟花爆竹: one verb may stand between the cue and its object.
        weight = 3 if cue or (weight > 1 and not run and tag == "v") else 1
        run = ""
