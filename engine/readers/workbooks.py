"""Excel and OpenDocument workbooks, and the HTML tables that shops' back offices save as .xls."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

import python_calamine as calamine

from engine import limits
from engine.errors import UserError
from engine.readers.cells import as_text, grid
from engine.readers.containers import check_zip, damaged
from engine.readers.table import Table, table_in

ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"

_WIDE_COLUMN = re.compile(rb' r="([A-Z]{2,})\d')
_DEEP_ROW = re.compile(rb' r="[A-Z]+(\d{5,12})"')


def read_workbook(data: bytes, name: str) -> list[Table]:
    """A table for each visible sheet."""
    if data.startswith(ZIP):
        check_zip(data, name)
        _check_extent(data, name)
    try:
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            titles = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible
                and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
            return [
                table_in(
                    grid(_rows(book.get_sheet_by_name(title, load_merged_cells=False)), name),
                    sheet=title * (len(titles) > 1),
                )
                for title in titles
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


def _rows(sheet: calamine.CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    if sheet.start is not None:
        for number, row in enumerate(sheet.iter_rows(), start=1):
            yield number, [cell if isinstance(cell, str) else as_text(cell) for cell in row]


def _check_extent(data: bytes, name: str) -> None:
    """calamine sets memory aside for a sheet's whole rectangle, so one far cell could end the process."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in (member for member in archive.namelist() if "worksheets/" in member):
                letters = max(
                    _matches(archive, member, _WIDE_COLUMN), key=lambda at: (len(at), at), default=b""
                )
                if letters:
                    width = sum((letter - 64) * 26**place for place, letter in enumerate(letters[:4][::-1]))
                    limits.check_shape(
                        max(map(int, _matches(archive, member, _DEEP_ROW)), default=0), width, name
                    )
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise damaged(name) from error


def _matches(archive: zipfile.ZipFile, member: str, pattern: re.Pattern[bytes]) -> Iterator[bytes]:
    with archive.open(member) as stream:
        tail = b""
        while block := stream.read(limits.MEGABYTE):
            yield from set(pattern.findall(tail + block))
            tail = block[-32:]


def read_html_tables(text: str, name: str) -> list[Table]:
    import lxml.etree

    page = lxml.etree.fromstring(text.encode(), lxml.etree.HTMLParser(encoding="utf-8"))
    if page is None:
        return []
    for line_break in page.iter("br"):
        line_break.tail = f"\n{line_break.tail or ''}"
    tables = []
    for table in page.xpath("//table[not(.//table)]"):
        rows = ([cell.xpath("string()").strip() for cell in row.iter("td", "th")] for row in table.iter("tr"))
        tables.append(table_in(grid(enumerate(rows, start=1), name)))
    return tables
