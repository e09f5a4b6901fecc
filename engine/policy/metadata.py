"""Makes a Document of a text, guessing whatever its source does not state."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date
from typing import Any

from engine.policy.dates import dates_in, effective_date, expiry_date
from engine.policy.documents import KINDS, ORDINARY, Document, Status, Territory, title_key
from engine.policy.heading import DOCUMENT_NUMBER, plain_number, read_heading
from engine.policy.lines import paragraphs
from engine.policy.outline import split_clauses
from engine.policy.places import is_placed, parse_territory, territory_at_start, territory_by_short_name
from engine.policy.validity import find_repeals

_STATUSES: dict[str, Status] = {
    "已修改": "amended",
    "已被修改": "amended",
    "amended": "amended",
    "已废止": "repealed",
    "废止": "repealed",
    "失效": "repealed",
    "已失效": "repealed",
    "repealed": "repealed",
}
_NATIONAL_KINDS = ("宪法", "法律", "行政法规", "监察法规", "司法解释", "部门规章")
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A font has one glyph for 人 and for the radical ⼈, so text from a PDF often holds the radical.
_LOOK_ALIKE = re.compile("[\u2e80-\u2fd5\uff61\uff64]")
# Those that Unicode's own normalisation leaves alone, or makes traditional.
_RADICALS = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⼾",
    "民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟户",
)
_YEAR_LATER = re.compile(r"^\d{9}|\d\D+\d{4}")  # or a Unix time
_CENTRAL = re.compile("中华人民共和国|全国|国务院|国家|最高|中共中央|中央|中国(?![（(])")
_RULES_TITLE = re.compile(r"(?:条例|规定|办法|细则|规则|规程)(?:试行|暂行)?$")


def parse_document(text: str) -> Document:
    """Text with no title is read as loose clauses, one a line."""
    return from_record({"text": text})


def from_record(record: Mapping[str, Any]) -> Document:
    """A text with what its source knows of it: a line of JSON Lines, or a web page's table of facts.

    Fields: text, title, issuer, doc_number, kind, level, territory, date, effective, repealed, status.
    """

    def stated(field: str) -> str:
        return plain_text(str(record.get(field) or "")).strip()

    text = plain_text(record["text"])
    lines = paragraphs(text)
    heading = read_heading(lines)
    title = stated("title") or heading.title
    clauses = split_clauses(lines[heading.body :], loose=not title)
    if not title:
        return Document("", clauses=clauses, text=text)

    issuer = stated("issuer") or heading.issuer
    number = plain_number(stated("doc_number")) or heading.number
    national = stated("kind") in _NATIONAL_KINDS or stated("level") in ("national", "ministry")
    territory = parse_territory(stated("territory"))
    if not stated("territory") and not national:
        territory = _territory(title, issuer, heading.notes, text)
    articles = any(clause.article.startswith("第") for clause in clauses)
    kind = stated("kind") if stated("kind") in KINDS else _kind(title, issuer, number, territory, articles)
    issued = _day(stated("date")) or heading.issued
    prose = "\n".join(line.text for line in lines)
    effective = _day(stated("effective")) or effective_date(prose, issued)
    return Document(
        title=title,
        issuer=issuer,
        number=number,
        kind=kind,
        territory=territory,
        issued=issued,
        effective=effective,
        repealed=_day(stated("repealed")) or expiry_date(prose, effective),
        status=_STATUSES.get(stated("status"), "valid"),
        repeals=find_repeals(clauses),
        clauses=clauses,
        text=text,
    )


def unread_date(record: Mapping[str, Any]) -> str | None:
    """A field whose date is not written year first. Passed over, it could leave a repealed law in force."""
    stated = {field: str(record.get(field) or "")[:40].strip() for field in ("date", "effective", "repealed")}
    return next((field for field, day in stated.items() if _YEAR_LATER.search(day) and not _day(day)), None)


def draft_date(draft: Document) -> date:
    """The day for which a draft is checked: the one on which it takes effect, or else today."""
    today = date.today()
    # A revision still carries the dates of the text that it revises.
    revision = re.search("修[订正改].{0,4}(?:草案|稿)", draft.title)
    return max(draft.start or today, today) if revision else draft.start or today


def plain_text(text: str) -> str:
    """Without what no database or Word file can hold, and without look-alikes for Chinese characters."""
    return _LOOK_ALIKE.sub(_meant, _UNSTORABLE.sub("", text))


def _meant(look_alike: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", look_alike[0].translate(_RADICALS))


def _day(text: str) -> date | None:
    if re.fullmatch(r"(?:19|20)\d\d", text):
        return date(int(text), 1, 1)
    return next(iter(dates_in(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))), None)


def _territory(title: str, issuer: str, notes: str, text: str) -> Territory:
    if _CENTRAL.match(issuer or title):
        return ()
    found = max(territory_at_start(issuer), territory_at_start(title), key=len)
    if not found and re.search("[本我][省市州]|经济特区|自由贸易|[省市]人民政府", text):
        found = territory_by_short_name(title)
    if is_placed(found):
        return found
    # A county is placed by the congress that approved its regulation, or by the local rules that it cites.
    names = re.findall(r"日经?([^\W\d]+?)第[^\W年]+?届[^年]*?批准", notes) or re.findall("《([^》]+)", text)
    above = max(filter(is_placed, map(territory_at_start, names)), key=len, default=())
    return (*above[:2], *found)


def _kind(title: str, issuer: str, number: str, territory: Territory, articles: bool) -> str:
    key = title_key(title).removesuffix("草案").removesuffix("征求意见稿")
    if re.fullmatch(r"宪法(?:修正案)?[\d年]*", key):
        return "宪法"
    if territory:
        return _local_kind(key, issuer, number, territory, articles)
    if "全国人民代表大会" in issuer or re.search("(?<![办做方])法(?:典|修正案.*)?$", key):
        return "法律"
    if (issuer or title).startswith("最高人民") or re.match("法释|高检发释", number):
        return "司法解释"
    if not _RULES_TITLE.search(key):
        return ORDINARY
    if issuer.startswith("国家监察委员会"):
        return "监察法规"
    if re.match("国务院(?:$|、)", issuer) or number.startswith("国务院令") or (not issuer and "条例" in key):
        return "行政法规"
    return "部门规章" if articles and not DOCUMENT_NUMBER.fullmatch(number) else ORDINARY


def _local_kind(key: str, issuer: str, number: str, territory: Territory, articles: bool) -> str:
    congress = re.search("人民代表大会|人大", issuer or key)
    if congress or key.endswith("条例") or (not issuer and re.search("实施.+法办法$", key)):
        return "地方性法规"
    # Only the government of a province or a prefecture makes 规章, and it does so by an order (令).
    county = len(territory) > 2 or bool(re.search("[县旗镇乡]$|(?<!自治)区$", territory[-1]))
    government = not issuer or issuer.endswith("政府")
    ordered = "令" in number or (articles and not number and _RULES_TITLE.search(key))
    return "地方政府规章" if government and ordered and not county else ORDINARY
