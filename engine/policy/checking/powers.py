"""A penalty, licence or coercive measure created by a document that has no power to create one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.errors import Message
from engine.policy.checking.fines import compare_fines
from engine.policy.checking.matching import Matcher
from engine.policy.checking.passages import Passage, Source
from engine.policy.checking.results import Finding, Reference, Span
from engine.policy.checking.sentences import Sentence
from engine.policy.documents import ORDINARY, RANKS, Document, title_key


class Power(NamedTuple):
    name: Message
    words: re.Pattern[str]  # in a draft, these use the power
    basis: re.Pattern[str]  # in a higher clause, these grant it
    lowest: int  # the lowest rank that may create it
    law: str
    article: str
    provision: str  # the law's own words, shown where the library lacks it


_PENALTIES = (
    "罚款|没收|吊销|暂扣[^,]{0,8}(?:许可证|执照|证件)|(?:责令其?|一律)(?:停[产业]|停止营业|关闭)|降低资质等级"
    r"|行政拘留|限制从业|限制开展生产经营|(?:给予|予以|处以)警告(?!处分)|罚金?(?=[\d一二两三四五六七八九十百千万]+元)"
)
_COERCION = (
    "查封|扣押|扣留|暂扣(?![^,]{0,8}(?:证|执照|资金|款|奖))|冻结[^,]{0,6}(?:存款|账户|汇款|资金)"
    "|强制(?:拆除|隔离|拖[离移]|带离|划拨)|限制人身自由"
)
_LICENCES = (
    "(?:须|应当?|需要?)[^,]{0,16}(?:取得|申领|申请|办理|领取)[^,]{0,16}(?:许可|准[入运营]证|资格证|资质证|经营证|审批手续)"
    "|(?:未经|未取得|非经)[^;]{0,24}(?:许可|批准|审批|核准|(?:局|部门|政府)同意|准[入运营]证|资格证)[^;]{0,20}(?:不得|禁止)"
    "|(?:批准|审批|核准|许可|审查同意|审核同意|证书?)后?,?(?:方可|方能|才能|才可)|实行[^,]{0,12}(?:许可|审批|核准)(?:制|管理)"
    "|(?:须|应当?)(?:事先|先)?报?经[^,]{0,20}(?:部门|局|机关)[^,]{0,4}(?:许可|审批|批准|核准)|(?:设[立定]|增设)[^,]{0,12}许可"
)
_PENALTY = Power(
    Message("an administrative penalty", "行政处罚"),
    re.compile(_PENALTIES),
    re.compile(_PENALTIES),
    RANKS["部门规章"],
    "中华人民共和国行政处罚法",
    "第十六条",
    "除法律、法规、规章外，其他规范性文件不得设定行政处罚。",
)
_LICENCE = Power(
    Message("an administrative licence", "行政许可"),
    re.compile(_LICENCES),
    re.compile("许可|批准|审批|核准|资格|资质|审查|同意"),
    RANKS["部门规章"],
    "中华人民共和国行政许可法",
    "第十七条",
    "除本法第十四条、第十五条规定的外，其他规范性文件一律不得设定行政许可。",
)
_MEASURE = Power(
    Message("a coercive measure", "行政强制措施"),
    re.compile(_COERCION),
    re.compile(_COERCION),
    RANKS["地方性法规"],
    "中华人民共和国行政强制法",
    "第十条",
    "法律、法规以外的其他规范性文件不得设定行政强制措施。",
)
_REVOKES = re.compile("吊销[^,]{0,8}营业执照")
_REVOCATION = Power(
    Message("the revoking of a business licence", "吊销营业执照的处罚"),
    _REVOKES,
    _REVOKES,
    RANKS["行政法规"],
    "中华人民共和国行政处罚法",
    "第十二条",
    "地方性法规可以设定除限制人身自由、吊销营业执照以外的行政处罚。",
)
_DETAINS = re.compile("拘留(?!所)")
_DETENTION = Power(
    Message("a penalty of detention", "限制人身自由的处罚"),
    _DETAINS,
    _DETAINS,
    RANKS["法律"],
    "中华人民共和国行政处罚法",
    "第十条",
    "限制人身自由的行政处罚，只能由法律设定。",
)
# 严禁乱罚款, 规范查封行为, 罚款收入: the word is there, and no power is used.
_ONLY_MENTIONS = re.compile(
    "(?:不得|严禁|禁止|杜绝|防止|避免|规范|清理|取消|减少|慎用|解除|纠正|整治|无[需须]|不再|不予|免[予于]|被|受到|因|乱)[^,]*$"
)
_NOUN_AFTER = re.compile("收入|决定|行为|事项|程序|数额|票据|的|等(?:行政)?(?:处罚|强制)?(?:信息|记录|情况)")
_LEANS_ON_LAW = re.compile(
    "依法|依规|(?:依照|依据|根据|按照?)[^,]{0,30}(?:法律|法规|规章|《[^》]*(?:法|条例|规定|细则)》)"
)
# An office's own affairs need no law: 行政许可法第三条.
_INTERNAL = re.compile(
    "经费|预算|编制|出差|请假|公务|政府采购|调整方案|工作人员|领导|各(?:单位|部门|地|县|区)|资金|规划"
)
_SAME_MATTER = 0.65
_ALIKE = 0.42
_SAME_OFFENCE = 0.55


def check_powers(
    passage: Passage, others: Sequence[Passage], laws: Sequence[Document], matcher: Matcher
) -> Iterator[Finding]:
    """`others` are the clauses nearest to it, and `laws` all the documents that bind the draft."""
    penalties = (_PENALTY,) if passage.document.kind == ORDINARY else (_REVOCATION, _DETENTION)
    for power in (*penalties, _LICENCE, _MEASURE):
        if passage.document.rank <= power.lowest:
            continue
        for sentence in passage.sentences:
            span = _use(power, passage, sentence)
            if span is None or _granted(power, passage, sentence, others, matcher):
                continue
            leans = _LEANS_ON_LAW.search(sentence.text)
            if leans and "《" not in leans[0] and not re.search(r"[\d十百千万]元", sentence.text):
                continue
            unsure = bool(leans) or (power is _LICENCE and bool(_INTERNAL.search(sentence.text)))
            yield _finding(power, passage, span, unsure, laws)
            break


def _use(power: Power, passage: Passage, sentence: Sentence) -> Span | None:
    start, end = sentence.span
    # What a lead-in imposes is reported there, and not again at each item.
    for match in power.words.finditer(passage.text, max(start, len(passage.clause.lead_in)), end):
        mentioned = _ONLY_MENTIONS.search(passage.text, start, match.start())
        if not mentioned and not _NOUN_AFTER.match(passage.text, match.end()):
            return Span(*match.span())
    return None


def _granted(
    power: Power, passage: Passage, sentence: Sentence, others: Sequence[Passage], matcher: Matcher
) -> bool:
    """Whether a document that has the power has already used it on this matter."""
    able = [other for other in others if other.document.rank <= power.lowest]
    if power is _PENALTY and passage.fines:
        items = [each for each in passage.article if each.clause.lead_in] if passage.leads_in else [passage]
        return all(
            any(each.score >= _SAME_OFFENCE for each in compare_fines(item, able, matcher)) for item in items
        )
    matter = ",".join(each.text for each in sentence.segments if each.condition) or sentence.text
    return any(
        matcher.lexicon.overlap(matter, other.surroundings).share >= _SAME_MATTER
        and matcher.likeness(sentence.text, theirs.text).share >= _ALIKE
        for other in able
        for theirs in other.sentences
        if power.basis.search(theirs.text)
    )


def _finding(power: Power, passage: Passage, span: Span, unsure: bool, laws: Sequence[Document]) -> Finding:
    kind = passage.document.kind
    law, words = f"《{power.law}》{power.article}", passage.quote(span)
    advice = (
        Message("Check that a higher document provides for it.", "请核实其上位法依据。")
        if unsure
        else Message("Delete it, or state its basis in law.", "应当删除，或者写明上位法依据。")
    )
    reason = Message(
        f"{words} is {power.name.en}, for which the library shows no basis. "
        f"A document of this type ({kind}) may not create one ({law}). {advice.en}",
        f"{words}属于{power.name.zh}，文件库中未找到其依据。依照{law}，{kind}无权设定{power.name.zh}。{advice.zh}",
    )
    return Finding("review" if unsure else "conflict", "power", reason, _reference(power, laws), (span,))


def _reference(power: Power, laws: Sequence[Document]) -> Reference:
    for law in laws:
        if title_key(power.law) in law.keys:
            for clause in law.clauses:
                if (clause.article, clause.text) == (power.article, power.provision):
                    return Source(law).passage(clause).reference()
    return Reference(power.law, power.article, power.provision, power.article, "法律")
