"""Splits a document into clauses: 章, 条, 款 and 项, or an outline numbered 一、（一）1."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.policy.documents import Clause
from engine.policy.lines import DIVISION, HAN_NUMBER, MARKER, Line, article_heading, in_words, ordinal

RULE = re.compile("禁止|严禁|不得|不准|应当|必须|可以|罚款|一律|鼓励")
_LEADS = re.compile(r"[：:]$|(?:下列|如下)[^。]*。?$")
_GREETING = re.compile(r"如下[：:。]$")
_ANNEX = re.compile(r"附\s*[件录表]?\s*[\d一二三四五六七八九十]*\s*(?:[：:].*)?$")
_CONTENTS = re.compile(r"(?:\.{4,}|…{2,}|·{4,}|\t)\s*[（(]?\d+[）)]?$")
_NOTE = re.compile(
    r"[（(]?\s*(?:根据)?\d{4}\s*年.*(?:通过|公布|发布|批准|修正|修订|施行)\s*[）)]?$|[（(].*[）)]$"
)
_ADDRESSEE = re.compile(r"(?!.*(?:下列|如下|以下|的，|根据|《))[^。]*[：:]$")
_IMPRINT = re.compile(r"(?:抄送|抄报|主送|主题词)\s*[：:]")
_LABELLED = re.compile(
    r"(?:联系人|联系电话|联系方式|电话|(?:电子)?邮箱|索\s*引\s*号|标\s*题|来源|发文\w\w|\w\w日期|发布时间|主题分类)\s*[：:]"
)
_INNER_ITEM = re.compile(rf"(?<=[：:；;。])\s*(?=[（(]{HAN_NUMBER}[）)])")


class _Level(NamedTuple):
    """An open level of numbering. `lead_in` is empty unless it is an item of a list."""

    style: int
    number: int
    label: str
    text: str
    lead_in: str


@dataclass
class _Outline:
    """Reads paragraphs in order, and knows where in the document it is."""

    loose: bool
    clauses: list[Clause] = field(default_factory=list)
    levels: list[_Level] = field(default_factory=list)
    chapter: str = ""
    article: str = ""
    paragraph: int = 0
    opening: str = ""  # the current paragraph, which leads in any list that follows
    closed: bool = False  # in the imprint (版记) that follows the text

    def read(self, line: int, text: str) -> None:
        if heading := article_heading(text):
            self._restart(f"第{in_words(ordinal(heading[1]))}条{heading[2] or ''}")
            text = text[heading.end() :].lstrip().lstrip("：:")
        elif division := DIVISION.match(text):
            self._restart()
            if division[1] != "节":
                name = re.sub(r"\s", "", text[division.end(1) :])
                self.chapter = f"{text[: division.end(1)]} {name}".strip()
            return
        elif len(text) < 60 and "。" not in text and _ANNEX.match(text) and not self.loose:
            self._restart()
            self.chapter = "附件"
            return
        # A loose clause is judged as the one line that it is.
        for piece in [text] if self.loose else split_items(text):
            if marker := MARKER.match(piece):
                self._numbered(line, marker, piece[marker.end() :])
            elif piece:
                self._plain(line, piece)

    def _restart(self, article: str = "") -> None:
        self.article, self.paragraph, self.opening, self.levels = article, 0, "", []
        self.closed = False

    def _plain(self, line: int, text: str) -> None:
        self.closed |= bool(self.clauses and _IMPRINT.match(text))
        if not self.loose and (self.closed or self._is_furniture(text)):
            return
        self.levels = [] if self.article else [level for level in self.levels if not level.lead_in]
        self.paragraph += 1
        self.opening = text
        self._add(line, text)

    def _is_furniture(self, text: str) -> bool:
        """Titles, adoption notes, addressees, signatures and dates, which make no rule."""
        if self.article and self.paragraph == 0:
            return False
        if _IMPRINT.match(text) or _LABELLED.match(text) or _NOTE.match(text):
            return True
        if not self.clauses and _ADDRESSEE.match(text) and not RULE.search(text):
            return True
        return not re.search("[。；;，,：:！？]", text) and not (self.clauses and RULE.search(text))

    def _numbered(self, line: int, marker: re.Match[str], text: str) -> None:
        style, self.closed = marker.lastindex or 0, False
        number = ordinal(marker[style])
        styles = [level.style for level in self.levels]
        if style in styles:
            depth = styles.index(style)
            lead_in = self.levels[depth].lead_in
            del self.levels[depth:]
        else:
            # 一、 is the top of an outline, whatever came before it.
            if style == 1 and not self.article:
                self.levels = []
            lead_in = self._lead_in()
        label = (f"{in_words(number)}、", f"（{in_words(number)}）", f"{number}.", f"（{number}）", marker[0])
        self.levels.append(_Level(style, number, label[style - 1].strip(), text, lead_in))
        if not lead_in and not self.article:
            self.paragraph, self.opening = 1, text
            if len(text) <= 40 and not re.search("[。；;：:]", text) and not RULE.search(text):
                if len(self.levels) == 1:
                    self.chapter = self.levels[0].label + text
                if not self.loose:
                    self.paragraph = 0
                    return
        if text:
            self._add(line, text, lead_in)

    def _lead_in(self) -> str:
        if self.levels and self.levels[-1].lead_in:
            return self.levels[-1].lead_in + self.levels[-1].text
        if self.article and not self.loose:
            return self.opening
        # 现通知如下： opens the whole notice, and adds nothing to any one point of it.
        greeting = not self.levels and not self.article and _GREETING.search(self.opening)
        return self.opening if _LEADS.search(self.opening) and not greeting else ""

    def _add(self, line: int, text: str, lead_in: str = "") -> None:
        listed = [level for level in self.levels if level.lead_in or self.article]
        item, subitem, *_ = [level.number for level in listed] + [0, 0]
        article = self.article or "".join(level.label for level in self.levels if not level.lead_in)
        place = "" if self.article else "".join(map(self._cited, self.levels))
        paragraph = max(self.paragraph, 1)
        self.clauses.append(
            Clause(line, text, self.chapter, article, paragraph, item, subitem, lead_in, place)
        )

    def _cited(self, level: _Level) -> str:
        if level.style == 1:
            return f"第{in_words(level.number)}{'部分' if self.chapter.startswith(level.label) else '条'}"
        return f"第{level.label}项" if level.style == 2 else f"第{level.label.rstrip('.')}点"


def split_items(text: str) -> list[str]:
    """A list written on one line, as its lead-in and then each item with its number."""
    pieces = _INNER_ITEM.split(text) if "二）" in text or "二)" in text else []
    return pieces if len(pieces) > 1 else [text]


def split_clauses(lines: Sequence[Line], *, loose: bool = False) -> tuple[Clause, ...]:
    """The clauses in `lines`. With `loose`, no line is taken for a title, a note or a signature."""
    outline = _Outline(loose)
    for number, text in lines:
        if not (text[-1] in "0123456789）)" and _CONTENTS.search(text[-40:])):
            outline.read(number, text)
    divided = {clause.article for clause in outline.clauses if clause.paragraph > 1}
    return tuple(
        clause._replace(place=_place(clause, clause.article in divided))
        if clause.article.startswith("第")
        else clause
        for clause in outline.clauses
    )


def _place(clause: Clause, divided: bool) -> str:
    paragraph = f"第{in_words(clause.paragraph)}款" if divided else ""
    item = f"第（{in_words(clause.item)}）项" if clause.item else ""
    subitem = f"第{clause.subitem}目" if clause.subitem else ""
    return clause.article + paragraph + item + subitem
