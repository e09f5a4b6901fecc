"""Tells a file's format by its content, since scrapers' file names often mislead."""

import re

from engine import limits
from engine.errors import TooLargeError, UserError
from engine.readers.containers import IMAGES, OLE, UNREAD_FORMATS, ZIP, unpack
from engine.readers.delimited import read_delimited
from engine.readers.encoding import as_utf8
from engine.readers.fields import read_fields
from engine.readers.json_tables import read_json
from engine.readers.json_values import looks_like_json
from engine.readers.table import Table
from engine.readers.workbooks import read_markup_tables, read_workbook

_DOCUMENTS = (*IMAGES, *UNREAD_FORMATS, b"%PDF", b"SQLite format")
_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html|head|meta|style|body|table)\b", re.IGNORECASE)
_JOINED = "\n\ufeff".encode()  # files joined end to end each bring their BOM
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def read_tables(data: bytes, name: str) -> list[Table]:
    """The file's tables that have rows: one, or one for each sheet."""
    data = unpack(data, name)
    if data.startswith(_DOCUMENTS):
        raise _not_a_table(name)
    try:
        tables = read_workbook(data, name) if data.startswith((ZIP, OLE)) else _in_text(data, name)
    except MemoryError:
        raise TooLargeError(
            f"{name}: this computer has too little memory to read the file. Split it, or save it as CSV.",
            f"{name}：这台电脑的内存不足以读取该文件。请拆分文件，或另存为 CSV。",
        ) from None
    tables = [table for table in tables if not table.cells.empty]
    if not tables:
        raise UserError(
            f"{name}: the file has no rows of data. Check that it was saved in full.",
            f"{name}：文件里没有数据行。请确认文件已完整保存。",
        )
    limits.check_shape(sum(len(table.cells) for table in tables), 1, name)
    return tables


def _in_text(data: bytes, name: str) -> list[Table]:
    data = as_utf8(data, name).replace(_JOINED, b"\n")
    head = data[:6000].decode(errors="ignore")
    if len(_CONTROL.findall(head)) > len(head) / 10:
        raise _not_a_table(name)
    if looks_like_json(head):
        return [read_json(data.decode(), name)]
    if not _MARKUP.match(head):
        for line_end in (b"\r\r\n", b"\r\n", b"\r"):  # Python's csv module writes the first on Windows
            data = data.replace(line_end, b"\n")
        return [read_fields(data, name) or read_delimited(data, name)]
    if tables := read_markup_tables(data, name):
        return tables
    raise _not_a_table(name)


def _not_a_table(name: str) -> UserError:
    return UserError(
        f"{name}: this kind of file holds no table. Use CSV, Excel, JSON or plain text.",
        f"{name}：无法从这种文件读出表格。请使用 CSV、Excel、JSON 或纯文本。",
    )
