"""Finds what a document's first and last lines say: its title, 文号, issuer and date of issue."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from engine.policy.dates import DATE, dates_in
from engine.policy.lines import DIVISION, MARKER, NUMBER, TITLE_END, Line, article_heading, squeeze
from engine.policy.outline import RULE
from engine.policy.places import territory_at_start

DOCUMENT_NUMBER = re.compile(r"[\u4e00-\u9fff]{1,12}[〔\[［﹝【(（]\d{4}[〕\]］﹞】)）]第?\d{1,5}号")

_BODY = "(?:政府|研究室|委员会|大会|常委会|国务院|法院|检察院|银行|办公厅|办公室|[部委局厅署办会])"
_ORGAN = re.compile(rf"[\u4e00-\u9fff、]{{0,60}}{_BODY}")
_MASTHEAD = re.compile(rf"(?:(.*{_BODY}|.*主席)(?:文件|令|公告|通告)|文件|公告|通告|目录)")
_ORDER = re.compile(
    rf"(?:^|[（(\d日\s])([\u4e00-\u9fff]{{2,24}}令)\s*[（(]?(?:\d{{4}}年)?第({NUMBER})号", re.M
)
_ADOPTED = re.compile(
    rf"日经?([\u4e00-\u9fff]{{0,20}}?)第?{NUMBER}届(全国)?(人民代表大会(?:常务委员会)?|人大常委会)"
    r"[^年]*?(通过|修订|修正|批准)"
)
_PUBLISHED = re.compile(
    rf"日(?:中华人民共和国)?([\u4e00-\u9fff、]{{0,30}}?{_BODY})(?:令第?\w+?号)?(?:公布|发布|批准|第\d+次常务会议)"
)
_NOTE_WORDS = re.compile("通过|公布|发布|批准|修正|修订")


class Heading(NamedTuple):
    title: str
    number: str
    issuer: str
    issued: date | None
    notes: str  # all that stands above the first article, without spaces
    body: int  # the index of the first line after the title


def read_heading(lines: Sequence[Line]) -> Heading:
    head = [squeeze(line.text) for line in takewhile(lambda line: not _numbered(line.text), lines[:40])]
    tail = [squeeze(line.text) for line in lines[-12:]]
    title, body = _title(head, more=len(lines) > len(head))
    # Only the brackets under the title tell of this document: its prose tells of others.
    notes = "".join(text for text in head if "。" not in text or "现予" in text)
    signers, signed = _signature([squeeze(line.text) for line in lines if len(line.text) < 70])
    adopted = dates_in(re.sub(DATE.pattern + "起", "", notes)) if _NOTE_WORDS.search(notes) else []
    issued = max(filter(None, (signed, *adopted)), default=None)
    return Heading(title, _number(head, tail), _issuer(title, notes, head, signers), issued, notes, body)


def _issuer(title: str, notes: str, head: Sequence[str], signers: str) -> str:
    adoptions = [found for found in _ADOPTED.finditer(notes) if found[4] != "批准"]
    if adoptions:
        place, national, body, _ = adoptions[0].groups()
        return (national or place) + body.replace("人大常委会", "人民代表大会常务委员会")
    if signers:
        return signers
    if "关于" in title and _ORGAN.fullmatch(named := re.split("关于|印发|转发", title)[0]):
        return named
    mastheads = (found[1] for text in head if "关于" not in text and (found := _MASTHEAD.fullmatch(text)))
    published = _PUBLISHED.search(notes)
    issuer = next(filter(None, mastheads), published[1] if published else "")
    return issuer.removeprefix("中华人民共和国")


def plain_number(number: str) -> str:
    return re.sub(r"[\[［﹝【(（](\d{4})[\]］﹞】)）]", r"〔\1〕", squeeze(number))


def _numbered(text: str) -> bool:
    return bool(article_heading(text) or DIVISION.match(text) or MARKER.match(text))


def _may_be_title(text: str) -> bool:
    """Whether a line could be a title or a part of one."""
    if (
        len(text) > 120
        or re.search("[。；;：:！？]" if "关于" in text[:30] else "[。；;：:，！？]", text)
        or DATE.search(text[:13])
    ):
        return False
    if DOCUMENT_NUMBER.fullmatch(text) or re.fullmatch(r"[（(].*[）)]|附件\d*|第\w+号", text):
        return False
    return "关于" in text or not _MASTHEAD.fullmatch(text)


def _title(head: Sequence[str], more: bool) -> tuple[str, int]:
    if not more and not any("。" in text for text in head):
        return "", 0
    for last, text in enumerate(head):
        if "。" in text and not re.search("现予|公布|发布|印发", text) and "公告" not in head[:last]:
            break
        following = head[last + 1] if last + 1 < len(head) else ""
        if not _may_be_title(text) or not TITLE_END.search(text) or following.startswith(("的", "》")):
            continue
        title = _with_earlier_lines(head, last)
        unfinished = title.count("《") > title.count("》") or ("关于" in title and "的" not in title)
        if unfinished and _may_be_title(following) and TITLE_END.search(following):
            continue
        # 应当遵守有关规定 is a clause that lacks its full stop. 关于禁止燃放烟花爆竹的通告 is a title.
        if "关于" not in title and re.search("应当|不得|必须|可以|^禁止.*[的或]", title):
            break
        if re.fullmatch(r"[（(](?:[^\d，]{1,10}|\d{4}年?版)[）)]", following):
            return title + following, last + 2
        return title, last + 1
    if more and len(head) == 1 and _may_be_title(head[0]) and not RULE.search(head[0]):
        return head[0], 1
    return "", 0


def _with_earlier_lines(head: Sequence[str], last: int) -> str:
    """A long title is set on two or three lines."""
    earlier = list(takewhile(_may_be_title, reversed(head[max(0, last - 4) : last])))
    title = head[last]
    if "关于" not in title.split("《")[0]:
        for count, text in enumerate(earlier, 1):
            opens = text.startswith("中华人民共和国") or territory_at_start(text)
            whole = territory_at_start(title) or title.startswith("中华人民共和国")
            if "关于" in text or (opens and not whole and not _ORGAN.fullmatch(text)):
                title, earlier = "".join(reversed(earlier[:count])) + title, earlier[count:]
                break
    if title.startswith("关于"):
        title = "、".join(reversed(list(takewhile(_ORGAN.fullmatch, earlier)))) + title
    return title


def _number(head: Sequence[str], tail: Sequence[str]) -> str:
    for text in (*head, *tail):
        own = re.sub(r"签发人.*|^(?:发文字号|文号)[：:]", "", text).strip("（()）")
        if DOCUMENT_NUMBER.fullmatch(own):
            return plain_number(own)
    order = _ORDER.search("\n".join(text for text in head if "。" not in text))
    return f"{order[1].split('日')[-1].removeprefix('中华人民共和国')}第{order[2]}号" if order else ""


def _signature(short_lines: Sequence[str]) -> tuple[str, date | None]:
    """The first date that stands on a line of its own, and the bodies that signed above it."""
    for index, text in enumerate(short_lines):
        found = DATE.search(text) if text[-1] in "日0123456789" else None
        if found and found.end() == len(text) and (days := dates_in(text)):
            beside = text[: found.start()]
            if beside and not _ORGAN.fullmatch(beside):
                continue
            above = takewhile(_ORGAN.fullmatch, reversed(short_lines[max(0, index - 8) : index]))
            return beside or "、".join(reversed(list(above))), days[0]
    return "", None
