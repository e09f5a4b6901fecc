"""A Word file set as official documents are (GB/T 9704-2012): margins, typefaces and page numbers."""

import io
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import docx
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from engine.policy.checking.results import Span
from engine.policy.metadata import plain_text

# Name: typeface, points, line pitch, first-line indent in characters. Every Chinese Windows has these.
_STYLES = {
    "Normal": ("仿宋", 16, 28, 0),
    "Body Text": ("仿宋", 16, 28, 2),
    "Title": ("宋体", 22, 34, 0),
    "Heading 1": ("黑体", 16, 28, 2),
    "Heading 2": ("楷体", 16, 28, 2),
    "No Spacing": ("仿宋", 12, 20, 0),
    "Footer": ("宋体", 14, 20, 0),
}


class Quotation(NamedTuple):
    source: str
    text: str
    marks: Sequence[Span] = ()


class Paper:
    def __init__(self, title: str) -> None:
        self._file: Any = docx.Document()
        properties = self._file.core_properties
        properties.title, properties.author, properties.comments = _clean(title)[:255], "", ""
        section = self._file.sections[0]
        section.page_width, section.page_height = Mm(210), Mm(297)
        section.top_margin, section.bottom_margin = Mm(37), Mm(35)
        section.left_margin, section.right_margin, section.footer_distance = Mm(28), Mm(26), Mm(25)
        for name, setting in _STYLES.items():
            _set_style(self._file.styles[name], *setting)
        _number_pages(section.footer.paragraphs[0])
        heading = self._file.add_paragraph(_clean(title), "Title")
        heading.alignment, heading.paragraph_format.space_after = Align.CENTER, Pt(28)
        heading.runs[0].bold = True

    def heading(self, text: str, level: int = 1) -> None:
        self._file.add_paragraph(_clean(text), f"Heading {level}")

    def paragraph(self, text: str, label: str = "") -> None:
        paragraph = self._file.add_paragraph(style="Body Text")
        paragraph.alignment = Align.JUSTIFY
        if label:
            paragraph.add_run(label).bold = True
        paragraph.add_run(_clean(text))

    def side_by_side(self, quotations: Sequence[Quotation]) -> None:
        table = self._file.add_table(2, len(quotations), "Table Grid")
        table.alignment = WD_TABLE_ALIGNMENT.CENTER
        for row in table.rows:
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        for column, quotation in zip(table.columns, quotations, strict=True):
            source, wording = (cell.paragraphs[0] for cell in column.cells)
            source.style = wording.style = "No Spacing"
            source.alignment, source.paragraph_format.keep_with_next = Align.CENTER, True
            source.add_run(_clean(quotation.source)).bold = True
            marked = {index for start, end in quotation.marks for index in range(start, end)}
            for differs, indexes in groupby(range(len(quotation.text)), marked.__contains__):
                run = wording.add_run(_clean("".join(quotation.text[index] for index in indexes)))
                if differs:
                    # Underlined too, so that the marks survive a black and white printer.
                    run.bold = run.underline = True
                    run.font.highlight_color = WD_COLOR_INDEX.YELLOW

    def sign_off(self, lines: Sequence[str]) -> None:
        for index, line in enumerate(lines):
            paragraph = self._file.add_paragraph(line)
            layout = paragraph.paragraph_format
            layout.alignment, layout.right_indent, layout.keep_with_next = Align.RIGHT, Pt(64), True
            layout.space_before = Pt(0 if index else 42)

    def to_bytes(self) -> bytes:
        out = io.BytesIO()
        self._file.save(out)
        return out.getvalue()


def _clean(text: str) -> str:
    return re.sub("[\v\f]", "", plain_text(text))


def _set_style(style: Any, typeface: str, points: int, pitch: int, indent: int) -> None:
    # The template's theme fonts, colours and rules would win over ours.
    for inherited in style.element.xpath("w:rPr|w:pPr/w:pBdr"):
        inherited.getparent().remove(inherited)
    style.font.name, style.font.size, style.font.color.rgb = "Times New Roman", Pt(points), RGBColor(0, 0, 0)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), typeface)
    style.element.rPr.rFonts.set(qn("w:hint"), "eastAsia")
    style.element.rPr.append(OxmlElement("w:lang", {qn("w:eastAsia"): "zh-CN"}))
    layout = style.paragraph_format
    layout.line_spacing, layout.first_line_indent = Pt(pitch), Pt(points * indent)
    layout.space_before = layout.space_after = Pt(0)


def _number_pages(footer: Any) -> None:
    footer.alignment = Align.CENTER
    footer.add_run("— ")
    field = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    field.append(footer.add_run("1").element)
    footer.add_run(" —").element.addprevious(field)
