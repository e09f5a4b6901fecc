"""A citation of a repealed document, or of an article that does not exist."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from engine.errors import Message
from engine.policy.checking.passages import Passage, Source
from engine.policy.checking.references import CHAIN, Address, Outline, addresses
from engine.policy.checking.results import Finding, Reference, Span
from engine.policy.documents import Document, title_key
from engine.text import normalise

_CITATION = re.compile(rf"《((?:[^《》]|《[^《》]*》){{1,120}})》(?:\(([^()]{{0,40}})\))?的?({CHAIN})?")
_UNMARKED = re.compile(rf"(?:依照|按照|依据|根据|违反)([^\W本]{{1,24}}?(?:法|法典|条例))({CHAIN})")
# 《居住证》 and 《申请表》 are papers, not documents that a library could hold.
_DOCUMENT = re.compile(
    r"(?:法|法典|通则|总则|条例|规定|细则|规则|规程|准则|决定|决议|通知|意见|通告|公告|批复|解释|命令"
    r"|方案|纲要|修正案|函)(?:试行|暂行)?$"
)
_ENDS_IT = re.compile("废止|失效|停止执行|不再(?:执行|适用)")
_PAST = re.compile("(?:原|已经?[^,]{0,6}|施行[以之]?前[^。]{0,20}|实施[以之]?前[^。]{0,20})$")
_AMENDS = re.compile("修改为|删去|删除|增加一[条款项]|改为第")


class Citations:
    """Checks one draft's citations, and gathers the cited titles that the library lacks."""

    def __init__(self, draft: Source, documents: Sequence[Document], day: date) -> None:
        self._draft, self._day = draft, day
        self._held: dict[str, list[Document]] = defaultdict(list)
        self._repealers: dict[str, Document] = {}
        for document in (each for each in documents if not each.unadopted):
            for key in document.keys:
                self._held[key].append(document)
            if document.covers(draft.document.territory) and (document.start or date.min) <= day:
                self._repealers.update((title_key(repeal.title), document) for repeal in document.repeals)
        self.missing: dict[str, str] = {}

    def check(self, passage: Passage) -> Iterator[Finding]:
        own = len(passage.clause.lead_in)
        for match in _CITATION.finditer(passage.text, own):
            yield from self._cited(passage, match)
        for match in _UNMARKED.finditer(passage.text, own):
            # 依照消防法第十条. Without its marks, a title counts only if the library holds it.
            for document in self._current(title_key(match[1]))[:1]:
                yield from _absent(document, match[2], Span(*match.span(2)))
        if not passage.document.loose and self._draft.outline.numbered and not _AMENDS.search(passage.text):
            yield from self._own_articles(passage, own)

    def _cited(self, passage: Passage, match: re.Match[str]) -> Iterator[Finding]:
        key, title = title_key(match[1]), passage.clause.full_text[match.start(1) : match.end(1)]
        sentence = next((s.text for s in passage.sentences if s.span.end >= match.end(1)), passage.text)
        if key in self._draft.document.keys or _ENDS_IT.search(sentence):
            return
        held, current = self._named(key), self._current(key)
        if not held and key not in self._repealers and _DOCUMENT.search(key):
            self.missing.setdefault(key, title)
        if current and match[3]:
            yield from _absent(current[0], match[3], Span(*match.span(3)))
        elif not current and not _PAST.search(passage.text, 0, match.start()):
            yield from self._repealed(title, held, Span(match.start(), match.end(1) + 1))

    def _named(self, key: str) -> list[Document]:
        held = self._held.get(key, [])
        return [each for each in held if each.covers(self._draft.document.territory)] or held

    def _current(self, key: str) -> list[Document]:
        return [document for document in self._named(key) if document.in_force(self._day)]

    def _repealed(self, title: str, held: list[Document], span: Span) -> Iterator[Finding]:
        key = title_key(title)
        by = self._repealers.get(key)
        latest = max(held, key=lambda document: document.start or date.min, default=None)
        if latest:
            # A wording that was amended, or that is yet to take effect, belongs to a living document.
            over = latest.status != "amended" and (latest.start or date.min) <= self._day
            if not over:
                return
        elif by is None:
            return
        day = latest.repealed if latest else by.start if by else None
        ended_by = by.title if by else latest.ended_by if latest else ""
        reason = Message(
            f"《{title}》 no longer applies{f' since {day}' if day else ''}"
            + (f": 《{ended_by}》 repealed it" if ended_by else "")
            + ". Cite the document now in force.",
            f"引用的《{title}》已{f'于{day.year}年{day.month}月{day.day}日' if day else ''}"
            + (f"被《{ended_by}》" if ended_by else "")
            + "废止，应当改为引用现行有效的文件。",
        )
        reference = (by and _repealing_clause(by, key)) or _whole(latest or by)
        yield Finding("conflict", "citation", reason, reference, (span,))

    def _own_articles(self, passage: Passage, own: int) -> Iterator[Finding]:
        outline = self._draft.outline
        for pointer in outline.pointers(passage.text, passage.clause):
            lacking = [address for address in pointer.addresses if not outline.at(address)]
            if pointer.span.start < own or not lacking:
                continue
            address = lacking[0]
            reason = Message(
                f"The clause refers to {address}, which the draft does not have.",
                f"本条引用了{address}，但草案中没有这一{_unit(outline, address)}。",
            )
            nearest = outline.articles.get(address.article)
            reference = self._draft.passage(nearest[0]).reference() if nearest else None
            sure = not nearest or not _may_be_unnumbered(outline, address)
            yield Finding("conflict" if sure else "review", "citation", reason, reference, (pointer.span,))


def _may_be_unnumbered(outline: Outline, address: Address) -> bool:
    """Pasting loses a list's automatic numbers, and can run paragraphs together."""
    clauses = outline.articles[address.article]
    if address.item:
        return not any(clause.item for clause in clauses) and any("下列" in clause.text for clause in clauses)
    return sum(clause.text.count("。") for clause in clauses) >= address.paragraph


def _unit(outline: Outline, address: Address) -> str:
    return "条" if address.article not in outline.articles else "项" if address.item else "款"


def _absent(document: Document, chain: str, span: Span) -> Iterator[Finding]:
    outline = Outline(document.clauses)
    lacking = [each for each in addresses(chain) if each.article and not outline.at(each)]
    if not lacking or not outline.numbered:
        return
    address = lacking[0]
    last = [article for article in outline.articles if article.startswith("第")][-1]
    shown = outline.articles.get(address.article) or outline.articles[last]
    ends = (
        Message("", "")
        if address.article in outline.articles
        else Message(f" It ends at {last}.", f"，最后一条是{last}")
    )
    reason = Message(
        f"《{document.title}》 has no {address}.{ends.en}",
        f"引用的条文不存在：《{document.title}》没有{address}{ends.zh}。",
    )
    sure = address.article not in outline.articles or not _may_be_unnumbered(outline, address)
    reference = Source(document).passage(shown[0]).reference()
    yield Finding("conflict" if sure else "review", "citation", reason, reference, (span,))


def _repealing_clause(document: Document, key: str) -> Reference | None:
    for clause in reversed(document.clauses):
        for match in _CITATION.finditer(normalise(clause.full_text)):
            if title_key(match[1]) == key and _ENDS_IT.search(clause.full_text):
                return Source(document).passage(clause).reference([Span(match.start(), match.end(1) + 1)])
    return None


def _whole(document: Document | None) -> Reference | None:
    if document is None:
        return None
    return Reference(document.title, "", "", "", document.kind, document.territory, document.id)
