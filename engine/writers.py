"""Tables written for spreadsheets and programs. Rows stream, private numbers are masked, text stays text."""

import csv
import io
import math
import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from functools import cache
from itertools import chain, count, islice
from pathlib import PurePath
from tempfile import TemporaryDirectory
from types import NoneType
from typing import IO, Any, Literal, NamedTuple

import orjson

from engine.errors import UserError
from engine.privacy import mask

Format = Literal["xlsx", "csv", "jsonl"]
Edit = Callable[[str], str]

MEDIA_TYPES: dict[Format, str] = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
    "jsonl": "application/x-ndjson",
}

EXCEL_ROWS = 1_048_575  # under the header
EXCEL_CELL_LENGTH = 32_767
EXCEL_NAME_LENGTH = 31

# What a spreadsheet would run. Leading apostrophes count too, so that the readers can undo the guard.
FORMULA = r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])"
_FORMULA = re.compile(FORMULA)
_WORDED = (str, dict)
_ROWS_AT_ONCE = 500


class Sheet(NamedTuple):
    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]


def format_of(filename: str | PurePath) -> Format:
    for format in MEDIA_TYPES:
        if PurePath(filename).suffix.lower() == f".{format}":
            return format
    raise UserError(
        f"{filename}: cannot write this kind of file. End its name with .xlsx, .csv or .jsonl.",
        f"{filename}：无法导出这种文件。文件名请以 .xlsx、.csv 或 .jsonl 结尾。",
    )


def write_table(out: IO[bytes], format: Format, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    """Returns the number of rows written."""
    if format == "xlsx":
        return write_workbook(out, [Sheet("Guandian", header, rows)])
    if format == "csv":
        return _write_csv(out, header, rows)
    return write_json_lines(out, (dict(zip(header, row, strict=True)) for row in rows))


def write_json_lines(out: IO[bytes], records: Iterable[Mapping[str, Any]]) -> int:
    written = 0
    for record in records:
        out.write(_json(_masked_record(record)) + b"\n")
        written += 1
    return written


def write_workbook(out: IO[bytes], sheets: Iterable[Sheet]) -> int:
    """A table with more rows than Excel allows goes on in further sheets."""
    from xlsxwriter.exceptions import FileCreateError

    packed = io.BytesIO()  # a zip file that meets a full disk prints a traceback as it is collected
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            written = _write_sheets(packed, sheets, scratch)
    except (FileCreateError, UnicodeDecodeError) as error:  # a full disk may cut a character in two
        cause = error.__context__ or error  # the OSError that its temporary files met
        for each in (error, cause):
            traceback.clear_frames(each.__traceback__)  # closes the zip file while `packed` is still open
        raise cause from None
    out.write(packed.getbuffer())
    return written


def _write_sheets(out: IO[bytes], sheets: Iterable[Sheet], scratch: str) -> int:
    import xlsxwriter  # slow to load, and the command line imports this module

    options = {"constant_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    written = 0
    with xlsxwriter.Workbook(out, options | {"tmpdir": scratch}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        for name, header, table in sheets:
            rows = _sheet_rows(header, table, _fit_for_excel)
            first = list(islice(rows, 100))
            while True:
                page = book.add_worksheet(_free_name(name, book.sheetnames))
                for column, title in enumerate(header):
                    page.set_column(column, column, _width([title, *(row[column] for row in first)]))
                    page.write_string(0, column, title, bold)
                filled = _fill(page, islice(chain(first, rows), EXCEL_ROWS))
                page.freeze_panes(1, 0)
                page.autofilter(0, 0, filled, len(header) - 1)
                written += filled
                if not (first := list(islice(rows, 100))):
                    break
    return written


def _fill(page: Any, rows: Iterable[Sequence[Any]]) -> int:
    # `write` would work out each cell's type again, and take some texts for formulas or links.
    by_type = {int: page.write_number, float: page.write_number, datetime: page.write_datetime}
    line = 0
    for line, row in enumerate(rows, start=1):
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                page.write_string(line, column, cell)
            elif cell is not None:
                by_type.get(type(cell), page.write)(line, column, cell)
    return line


def _fit_for_excel(text: str) -> str:
    """XlsxWriter copies a string of the form <r>...</r> into the file as XML, unescaped."""
    text = text[:EXCEL_CELL_LENGTH]
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _free_name(wanted: str, taken: Iterable[str]) -> str:
    stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", wanted).strip() or "Sheet"
    used = {name.lower() for name in taken}
    endings = chain([""], (f" ({number})" for number in count(2)))
    names = (stem[: EXCEL_NAME_LENGTH - len(ending)] + ending for ending in endings)
    return next(name for name in names if name.lower() not in used)


def _width(cells: list[Any]) -> int:
    # A Chinese character is two columns wide, and two bytes in GB18030.
    widths = (19 if isinstance(cell, date) else len(str(cell).encode("gb18030", "replace")) for cell in cells)
    return min(max(widths) + 3, 70)


def _write_csv(out: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    # Without a BOM, Chinese Excel reads the file as GBK.
    stream = io.TextIOWrapper(out, encoding="utf-8-sig", newline="")
    written = 0
    try:
        writer = csv.writer(stream)
        writer.writerow(map(_guarded, header))
        for row in _sheet_rows(header, rows, _guarded):
            writer.writerow(row)
            written += 1
    finally:
        stream.detach()  # `out` is the caller's to close
    return written


def _guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _sheet_rows(header: Sequence[str], rows: Iterable[Sequence[Any]], safe: Edit) -> Iterator[Sequence[Any]]:
    """Goes by columns, most of which hold nothing to change, or a few texts that recur."""
    rows = iter(rows)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        columns = zip(header, zip(*batch, strict=True), strict=True)
        yield from zip(*(_sheet_column(cells, title, safe) for title, cells in columns), strict=True)


def _sheet_column(cells: Sequence[Any], title: str, safe: Edit) -> Sequence[Any]:
    kinds = set(map(type, cells)) - {NoneType}
    if kinds <= {int, bool, datetime}:
        return cells
    if kinds == {str}:
        return list(map({text: _sheet_cell(text, title, safe) for text in set(cells)}.get, cells))
    return [_sheet_cell(cell, title, safe) for cell in cells]


def _sheet_cell(cell: Any, title: str, safe: Edit) -> Any:
    if isinstance(cell, str):
        return safe(_masked(cell, title))
    if isinstance(cell, float):
        return float(cell) if math.isfinite(cell) else None
    return safe(_json(cell).decode()) if isinstance(cell, list) else cell


def _masked(cell: Any, title: str) -> Any:
    """A list holds labels and offsets, never users' text."""
    if isinstance(cell, str):
        return cell if cell.isdigit() and _is_about_product(title) else mask(cell)
    return _masked_record(cell) if isinstance(cell, dict) else cell


def _masked_record(record: Mapping[str, Any]) -> dict[str, Any]:
    return {key: _masked(cell, key) if isinstance(cell, _WORDED) else cell for key, cell in record.items()}


@cache
def _is_about_product(title: str) -> bool:
    """A product's id has as many digits as an order's; it stands alone, under one of these headers."""
    return re.search("product|sku|商品|产品|规格", title, re.IGNORECASE) is not None


def _json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
