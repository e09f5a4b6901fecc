"""Restores a document's paragraphs from the lines that a PDF, a web page or a paste left."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cn2an

from engine.policy.formats.markdown import without_markdown

HAN_NUMBER = "[一二三四五六七八九十百千零〇○两]{1,8}"
NUMBER = rf"(?:{HAN_NUMBER}|\d{{1,4}})"
ARTICLE = re.compile(rf"第\s*({NUMBER})\s*条(之{HAN_NUMBER})?")
DIVISION = re.compile(rf"第\s*{NUMBER}\s*(分?编|章|节|部分)(?!第|的|规定|所)[^。；，]{{0,40}}$")
# The ways to number an outline or a list. Which one matched is told by `lastindex`.
MARKER = re.compile(
    rf"(?:({HAN_NUMBER})\s*[、．.]|[（(]\s*({HAN_NUMBER})\s*[）)]、?"
    r"|(\d{1,3})\s*(?:、|[．.](?!\d{1,3}(?!\d)))|[（(]\s*(\d{1,3})\s*[）)]、?|([①-⑳]))\s*"
)
_TYPES = (
    "法|法典|修正案|条例|规定|细则|规则|规程|规范|通则|准则|章程|守则|标准|制度|决定|命令|决议|解释|批复|答复|通知|通告|公告|通报|"
    "意见|方案|措施|政策|规划|计划|纲要|要点|指南|指引|预案|清单|目录|报告|纪要|安排|函|草案|稿"
)
TITLE_END = re.compile(rf"(?:{_TYPES})》?(?:[（(][^（()）]*[）)])*$")

_WIDEST = 130  # a Chinese character counts 2, and no page holds more than 65 in a line
_PAGE = re.compile(r"[-—–－―\s]*\d{1,4}[-—–－―\s]*|第\s*\d+\s*页\W*(?:共\s*\d+\s*页)?|\d+\s*/\s*\d+")
_INVISIBLE = re.compile("[\f\u200b-\u200f\u2060\ufeff]")
_SPREAD = re.compile("(?<![A-Za-z]) (?![A-Za-z])|(?<![!-~]) | (?![!-~])")
_ENDED = re.compile(r"[。；;：:！？!?][”’」）)]*$")
# What follows an article's number when the article is cited, not begun.
_CITED = re.compile(rf"第{NUMBER}[款项]|[、，,。；至和的及或）]|规定的|规定，|所[列称规]|中的")
_INNER_ARTICLE = re.compile(rf"(?<=[^第])(?=第{NUMBER}[条章节]\s)|(?<=。)(?=第{NUMBER}条)")


class Line(NamedTuple):
    number: int
    text: str


@cache
def ordinal(digits: str) -> int:
    """The value of an article's or an item's number, or 0 if it is no number."""
    if "①" <= digits <= "⑳":
        return ord(digits) - ord("①") + 1
    if digits.isdecimal():
        return int(digits)
    try:
        return int(cn2an.cn2an(re.sub("[〇○]", "零", digits), "normal"))
    except ValueError:
        return 0


@cache
def in_words(number: int) -> str:
    return str(cn2an.an2cn(number))


def squeeze(text: str) -> str:
    """Without the spaces that spread a heading out. Those in Latin text part its words, and stay."""
    return _SPREAD.sub("", " ".join(text.split()))


def article_heading(text: str) -> re.Match[str] | None:
    """The number that opens an article, as against 第十条规定的… at the start of a line."""
    found = ARTICLE.match(text)
    return found if found and not _CITED.match(text, found.end()) else None


def paragraphs(text: str) -> list[Line]:
    """The text's paragraphs, each with the line on which it starts. Page numbers are left out."""
    raw = without_markdown(re.sub(r"\r\n?", "\n", _INVISIBLE.sub("", text))).split("\n")
    lines = [
        Line(number, line.rstrip())
        for number, counted in enumerate(raw, 1)
        for line in counted.splitlines()  # Word's manual breaks, which editors do not count as lines
        if (bare := line.strip()) and not (len(bare) < 20 and _PAGE.fullmatch(bare))
    ]
    return list(_separate_articles(_unwrap(lines)))


def _width(text: str) -> int:
    return len(text.encode("gb18030", "replace"))


def _wrap_width(lines: list[Line]) -> int | None:
    """The width at which the text was hard-wrapped: many lines stop there in mid-sentence."""
    broken = sorted(
        _width(text)
        for _, text in lines
        if len(text) >= 15 and not _ENDED.search(text[-4:]) and not DIVISION.match(text.lstrip())
    )
    if len(broken) < max(2, len(lines) // 8) or not any("。" in line.text for line in lines):
        return None
    width = broken[len(broken) // 2]
    # Two lines can be of much the same length by chance.
    leeway = width * (0.15 if len(broken) > 4 else 0.05)
    near = sum(abs(each - width) <= leeway for each in broken)
    wider = sum(_width(line.text) > width + 2 * leeway for line in lines)
    wrapped = near >= max(2, 0.6 * len(broken)) and wider <= len(lines) // 10
    return width if wrapped and width <= _WIDEST else None


def _unwrap(lines: list[Line]) -> Iterator[Line]:
    width = _wrap_width(lines)
    indents = sum(line.text[0].isspace() for line in lines)
    indented = len(lines) // 10 < indents < 0.8 * len(lines)
    head = next((line.number for line in lines if "。" in line.text), 0)
    start, parts, previous = 0, list[str](), ""
    for number, text in lines:
        whole = number <= head and _is_title_or_note("".join(parts)) and text.lstrip()[0] not in "，。、》的"
        if parts and (whole or not _continues(previous, text, width, indented)):
            yield Line(start, "".join(parts))
            parts = []
        start = start if parts else number
        parts.append(text.strip())
        previous = text
    if parts:
        yield Line(start, "".join(parts))


def _is_title_or_note(text: str) -> bool:
    """These end with no full stop, however near the margin."""
    if len(text) > 400 or re.search("[，：]|应当|不得", text):
        return False
    return bool(TITLE_END.search(text) or re.search("(?:通过|修正|修订|批准|公布|发布)[）)]$", text))


def _continues(previous: str, text: str, width: int | None, indented: bool) -> bool:
    if width is None:
        return previous[-1] in "，、" and not _opens(text.lstrip())
    bare = text.lstrip()
    # Some programs wrap at a count of characters, however narrow its digits make a line.
    if (_width(previous) < 0.8 * width and len(previous) < width // 2) or DIVISION.match(previous.lstrip()):
        return bare[0] in "，。；、：）》”"
    if indented and text != bare and MARKER.match(previous.lstrip()) and _width(previous) < width:
        return False  # a numbered heading that nearly fills its line
    if _ENDED.search(previous[-4:]):
        # A sentence that ends at the margin: only an indent can say whether its paragraph ends too.
        return not _opens(bare) and (previous[-1] in "；;" or (indented and text == bare))
    if heading := article_heading(bare):
        return not bare[heading.end() : heading.end() + 1].isspace()
    marker = MARKER.match(bare)
    return not DIVISION.match(bare) and (not marker or previous[-1] in "第、至")


def _opens(text: str) -> bool:
    return bool(article_heading(text) or MARKER.match(text) or DIVISION.match(text))


def _separate_articles(lines: Iterator[Line]) -> Iterator[Line]:
    """Web pages run articles together. One that begins inside a line must be the next in order."""
    last = 0
    for number, text in lines:
        current, *pieces = _INNER_ARTICLE.split(text) if text.find("第", 1) > 0 else (text,)
        if heading := article_heading(current):
            last = ordinal(heading[1])
        for piece in pieces:
            heading = article_heading(piece)
            follows = heading is not None and ordinal(heading[1]) == last + 1
            after_end = current.rstrip().endswith("。") or DIVISION.match(current)
            if (follows and (after_end or current[-1].isspace())) or (after_end and DIVISION.match(piece)):
                yield Line(number, current.strip())
                current, last = piece, last + follows
            else:
                current += piece
        yield Line(number, current.strip())
