"""Excel and OpenDocument workbooks, and the HTML tables that shops' back offices save as .xls."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import python_calamine as calamine

from engine import limits
from engine.errors import UserError
from engine.readers.cells import as_text, grid
from engine.readers.containers import ZIP, check_zip, damaged
from engine.readers.table import Table, table_in

_WIDE_COLUMN = re.compile(rb' r="([A-Z]{2,})\d')
_DEEP_ROW = re.compile(rb' r="[A-Z]+(\d{5,12})"')


def read_workbook(data: bytes, name: str) -> list[Table]:
    """A table for each visible sheet."""
    may_have_merges = True
    if data.startswith(ZIP):
        check_zip(data, name)
        may_have_merges = _survey(data, name)  # calamine reads a sheet a second time to find them
    try:
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            titles = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible
                and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
            sheets = (book.get_sheet_by_name(title, load_merged_cells=may_have_merges) for title in titles)
            return [
                table_in(grid(_rows(sheet, may_have_merges), name), sheet=sheet.name * (len(titles) > 1))
                for sheet in sheets
            ]
    except calamine.PasswordError as error:
        raise UserError(
            f"{name}: the workbook has a password. Save a copy without one.",
            f"{name}：工作簿设有密码。请另存一份不带密码的副本。",
        ) from error
    except BaseException as error:
        # A panic in calamine's Rust is no Exception, and its class cannot be imported.
        if (
            not isinstance(error, calamine.CalamineError | OSError)
            and type(error).__name__ != "PanicException"
        ):
            raise
        raise UserError(
            f"{name}: this is no workbook, or a damaged one. "
            "Save the table as xlsx or CSV; unpack an archive first.",
            f"{name}：这不是 Excel 工作簿，或者已损坏。请把表格另存为 xlsx 或 CSV；压缩包请先解压。",
        ) from error


def _rows(sheet: calamine.CalamineSheet, may_have_merges: bool) -> Iterator[tuple[int, list[str]]]:
    """A cell merged down several rows, such as their product or target, stands in each of them."""
    if sheet.start is None:
        return
    merges = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if may_have_merges else ():
        merges[top].append((column - sheet.start[1], bottom))
    held: dict[int, tuple[int, str]] = {}
    for at, row in enumerate(sheet.iter_rows()):
        cells = [cell if isinstance(cell, str) else as_text(cell) for cell in row]
        if held and any(cells):
            for column, (bottom, cell) in held.items():
                cells[column] = cell if at <= bottom else cells[column]
        for column, bottom in merges.get(at, ()):
            if 0 <= column < len(cells):
                held[column] = (bottom, cells[column])
        yield at + 1, cells


def _survey(data: bytes, name: str) -> bool:
    """Whether any cells are merged. Refuses a sheet that reaches too far.

    calamine sets memory aside for a sheet's whole rectangle, so one far cell could end the process.
    """
    has_merges = False
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in (member for member in archive.namelist() if "worksheets/" in member):
                letters = {b""}
                for block in _blocks(archive, member):
                    letters.update(_WIDE_COLUMN.findall(block))
                    has_merges |= b"mergeCell " in block
                if widest := max(letters, key=lambda at: (len(at), at)):
                    width = sum((letter - 64) * 26**place for place, letter in enumerate(widest[:4][::-1]))
                    rows = (row for block in _blocks(archive, member) for row in _DEEP_ROW.findall(block))
                    limits.check_shape(max(map(int, rows), default=0), width, name)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise damaged(name) from error
    return has_merges


def _blocks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """They overlap, so that none of what is looked for is cut in two."""
    with archive.open(member) as stream:
        tail = b""
        while block := stream.read(limits.MEGABYTE):
            yield tail + block
            tail = block[-32:]


def read_markup_tables(data: bytes, name: str) -> list[Table]:
    """HTML's tables, and those of Excel's XML Spreadsheet 2003."""
    import lxml.etree

    limits.check_shape(sum(map(data.count, (b"<tr", b"<TR", b"<Row"))), 1, name)
    page = lxml.etree.fromstring(data, lxml.etree.HTMLParser(encoding="utf-8"))
    if page is None:
        return []
    for line_break in page.iter("br"):
        line_break.tail = f"\n{line_break.tail or ''}"
    return [
        table_in(grid(enumerate(map(_markup_cells, table.iter("tr", "row")), start=1), name))
        for table in page.xpath("//table[not(.//table)]")
    ]


def _markup_cells(row: Any) -> list[str]:
    cells: list[str] = []
    for cell in row.iter("td", "th", "cell"):
        if re.fullmatch("[0-9]{1,4}", place := cell.get("ss:index", "")):  # it follows empty cells
            cells += [""] * (int(place) - 1 - len(cells))
        cells.append(cell.xpath("string()").strip())
    return cells
