"""Word files. A docx is read here, since converters drop the 第一条 and （一） that Word numbers itself."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from engine.policy.lines import in_words

_MAIN = "word/document.xml"
_WORD_NUMBERS = ("chinese", "japanese", "taiwanese", "ideographDigital")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A text box is saved twice, and tracked changes keep what was deleted or moved away.
_GONE = ("del", "moveFrom")
_SKIPPED = {"pPr", "Fallback", *_GONE}
_DEEPEST_STYLE = 10  # styles that are based on each other may form a ring


class _Level(NamedTuple):
    start: int
    style: str
    pattern: str  # such as 第%1条


def is_docx(archive: ZipFile) -> bool:
    return _MAIN in archive.namelist()


def docx_text(archive: ZipFile) -> str:
    """One line a paragraph, as Word shows it with all changes accepted."""
    return _text(ElementTree.fromstring(archive.read(_MAIN)), _Numbering(archive))


def doc_text(data: bytes) -> str:
    import office_oxide

    return str(office_oxide.Document.from_bytes(data, "doc").plain_text())


def _text(element: Element, numbering: "_Numbering") -> str:
    tag = element.tag.rpartition("}")[2]
    if tag in _SKIPPED:
        return ""
    if tag == "t":
        return element.text or ""
    if tag in _CHARACTERS:
        return "" if _attribute(element, "type") == "page" else _CHARACTERS[tag]
    # A paragraph whose mark was deleted takes no number, and what is left of it joins the next.
    stands = tag == "p" and all(element.find(f"{{*}}pPr/{{*}}rPr/{{*}}{gone}") is None for gone in _GONE)
    label = numbering.next_label(element) if stands else ""
    inner = "".join(_text(child, numbering) for child in element)
    return f"{label}{inner}\n" if stands else inner


def _attribute(element: Element | None, name: str = "val") -> str:
    values = element.items() if element is not None else ()
    return next((value for key, value in values if key.endswith("}" + name)), "")


def _value(element: Element, *path: str) -> str:
    return _attribute(element.find("/".join("{*}" + step for step in path)))


class _Numbering:
    """Counts a document's automatic lists as Word does (ECMA-376, 17.9)."""

    def __init__(self, archive: ZipFile) -> None:
        def part(name: str) -> Element:
            return ElementTree.fromstring(archive.read(name) if name in archive.namelist() else "<none/>")

        numbering = part("word/numbering.xml")
        self.styles = {
            _attribute(style, "styleId"): style for style in part("word/styles.xml").iterfind("{*}style")
        }
        self.abstracts = {
            _attribute(each, "abstractNumId"): each for each in numbering.iterfind("{*}abstractNum")
        }
        self.lists = {_attribute(each, "numId"): each for each in numbering.iterfind("{*}num")}
        self._levels = cache(self._read_levels)
        self.begun: set[str] = set()
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)

    def next_label(self, paragraph: Element) -> str:
        list_id = self._inherited(paragraph, "numId")
        if list_id not in self.lists:
            return ""
        abstract = _value(self.lists[list_id], "abstractNumId")
        depth, levels = int(self._inherited(paragraph, "ilvl") or 0), self._levels(list_id, abstract)
        level = levels.get(depth)
        if level is None or level.style in ("bullet", "none"):
            return ""
        counts = self.counts[abstract]
        if list_id not in self.begun:
            self.begun.add(list_id)
            for override in self.lists[list_id].iterfind("{*}lvlOverride"):
                if restart := _value(override, "startOverride"):
                    counts[int(_attribute(override, "ilvl"))] = int(restart) - 1
        counts[depth] = counts.get(depth, level.start - 1) + 1
        self.counts[abstract] = {each: count for each, count in counts.items() if each <= depth}
        label = level.pattern
        for each, shown in levels.items():
            if (slot := f"%{each + 1}") in label:
                label = label.replace(slot, _numeral(counts.get(each, shown.start), shown.style))
        return label + ("　" if label.startswith("第") else "")

    def _inherited(self, paragraph: Element, name: str) -> str:
        """A paragraph's own setting, else its style's, else that of the style on which that is based."""
        source: Element | None = paragraph
        for _ in range(_DEEPEST_STYLE):
            if source is None:
                break
            if value := _value(source, "pPr", "numPr", name):
                return value
            source = self.styles.get(_value(source, "pPr", "pStyle") or _value(source, "basedOn"))
        return ""

    def _read_levels(self, list_id: str, abstract: str) -> dict[int, _Level]:
        """A list may redefine levels of the pattern that it follows."""
        return {
            int(_attribute(level, "ilvl")): _Level(
                int(_value(level, "start") or 1), _value(level, "numFmt"), _value(level, "lvlText")
            )
            for holder in (self.abstracts.get(abstract), self.lists[list_id])
            if holder is not None
            for level in holder.iterfind(".//{*}lvl")
        }


def _numeral(count: int, style: str) -> str:
    if style.startswith("decimalEnclosedCircle") and 1 <= count <= 20:
        return chr(ord("①") + count - 1)
    return in_words(count) if style.startswith(_WORD_NUMBERS) else str(count)
