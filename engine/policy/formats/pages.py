"""PDF and OFD, which hold lines placed on pages and know nothing of paragraphs."""

import posixpath
import re
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from engine.policy.lines import paragraphs

_PDFIUM = threading.Lock()  # PDFium is not thread-safe
_SPACE_BY_DIGIT = re.compile(r"(?<=\d) +(?=[^\x00-\x7f])|(?<=[^\x00-\x7f条章节]) +(?=\d)")


class PlacedLine(NamedTuple):
    left: float
    size: float  # of its type, in the unit of `left`
    text: str


Page = list[PlacedLine]


def pdf_pages(data: bytes) -> list[Page]:
    import pypdfium2

    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
        return [_pdf_lines(page.get_textpage()) for page in document]


def _pdf_lines(page: Any) -> Page:
    lines = []
    for line in re.finditer(r"\S[^\r\n]*", page.get_text_range()):
        left, bottom, _, top = page.get_charbox(min(line.start(), page.count_chars() - 1), loose=True)
        lines.append(PlacedLine(left, top - bottom, line[0].replace("\xad", "-")))
    return lines


def is_ofd(archive: ZipFile) -> bool:
    return "OFD.xml" in archive.namelist()


def ofd_pages(archive: ZipFile) -> list[Page]:
    """OFD is GB/T 33190: a zip of XML files, with one for each page."""

    def read(folder: str, location: str) -> tuple[str, Element]:
        path = posixpath.normpath(posixpath.join("/", folder, location.strip())).lstrip("/")
        return posixpath.dirname(path), ElementTree.fromstring(archive.read(path))

    pages = []
    for root in read("", "OFD.xml")[1].iterfind(".//{*}DocRoot"):
        folder, document = read("", root.text or "")
        for page in document.iterfind("{*}Pages/{*}Page"):
            pages.append(_ofd_lines(read(folder, page.attrib["BaseLoc"])[1]))
    return pages


def _ofd_lines(page: Element) -> Page:
    runs = []
    for box in page.iterfind(".//{*}TextObject"):
        left, top, *_ = map(float, box.attrib["Boundary"].split())
        scale_x, _, _, scale_y, shift_x, shift_y = map(float, box.get("CTM", "1 0 0 1 0 0").split())
        size = abs(float(box.get("Size", 5)) * scale_y)
        x = y = 0.0
        for code in box.iterfind("{*}TextCode"):
            x, y = float(code.get("X", x)), float(code.get("Y", y))
            run = PlacedLine(left + x * scale_x + shift_x, size, code.text or "")
            runs.append((top + y * scale_y + shift_y, run))
    rows: list[tuple[float, Page]] = []
    for baseline, run in sorted(runs):
        if not rows or baseline - rows[-1][0] > run.size / 2:
            rows.append((baseline, []))
        rows[-1][1].append(run)
    ordered = [sorted(row, key=lambda run: run.left) for _, row in rows]
    return [row[0]._replace(text="".join(run.text for run in row)) for row in ordered]


def is_scan(pages: Sequence[Page]) -> bool:
    """A seal page or a map may lack text. A third of the pages may not."""
    bare = sum(len("".join(line.text for line in page)) < 10 for page in pages)
    return bare == len(pages) or (bare > 1 and bare > len(pages) / 3)


def page_text(pages: Sequence[Page]) -> str:
    """One line a paragraph, without page numbers and running heads."""
    edges = Counter(text for page in pages for text in {line.text for line in page[:1] + page[-2:]})
    running = {text for text, count in edges.items() if count >= max(3, len(pages) / 2) and "。" not in text}
    lines = []
    for number, page in enumerate(pages):
        margin = min((line.left for line in page if len(line.text) > 12), default=0)
        for index, line in enumerate(page):
            if line.text not in running or (number == 0 and index < len(page) - 2):
                indent = "　　" if line.left - margin > line.size else ""
                lines.append(indent + _SPACE_BY_DIGIT.sub("", line.text.strip()))
    return "\n".join(line.text for line in paragraphs("\n".join(lines)))
