"""CSV, TSV and plain lines."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from engine import limits
from engine.readers.cells import change, grid, is_speech, is_typed, prose, share
from engine.readers.dialects import as_ordinary, is_made_of
from engine.readers.headers import Role, meaning
from engine.readers.mending import Layout, Row, mended
from engine.readers.results import Rejected
from engine.readers.spaced import spaced_rows
from engine.readers.table import HEAD_ROWS, Table, find_header, header_score, table_in
from engine.writers import FORMULA

# The last two also stand inside sentences, so only a header can show that they part cells.
_DELIMITERS = ("\t", ",", ";", "|", "，", " ")
_HEAD_BYTES = 400_000
_QUOTED_CELL = re.compile(rb'"(?<![^\n\t,;| ]")(?:[^"]++|"")*+"(?![^\n\t,;|])')
_QUOTED_OR_LINE = re.compile(r'"((?:[^"]|""){0,40000}+)"(?:\n|\Z)|[^\n]*\n|[^\n]+')


def read_delimited(data: bytes, name: str) -> Table:
    """`data` is UTF-8 with \\n for line ends."""
    if data.startswith(b"sep="):  # Excel's hint
        data = data[data.find(b"\n") :]
    is_csv = bool(re.search(r"\.[ct]sv(\.gz)?$", name, re.IGNORECASE))
    data = as_ordinary(data)
    _check_height(data, 1, name)
    head = data[:_HEAD_BYTES].decode(errors="ignore").encode()
    layout = _find_layout(head, is_csv)
    misfits: list[Rejected] = []
    _check_height(data, layout.width if layout else 1, name)
    if layout is None:
        cells = grid(spaced_rows(data, head, misfits) or _lines(data.decode(), is_csv), name)
    elif (whole := _well_formed(data, layout, name)) is not None:
        cells = whole
    else:
        cells = grid(mended(_rows(data, layout.delimiter), layout, misfits), name)
    for column in cells:  # our own exports put an apostrophe before what looks like a formula
        cells[column] = change(cells[column], f"^'{FORMULA}", lambda cell: cell[1:])
    return table_in(cells, tuple(misfits))


def _check_height(data: bytes, width: int, name: str) -> None:
    """Refuses too many rows before any is read. Only a file of too many lines is searched for quoted ones."""
    rows = data.count(b"\n")
    if rows > min(limits.MAX_ROWS, limits.MAX_CELLS // width):
        rows -= sum(cell[0].count(b"\n") for cell in _QUOTED_CELL.finditer(data))
    limits.check_shape(rows, width, name)


def _lines(text: str, is_csv: bool) -> Iterator[Row]:
    """One cell a line. Quotes are the shopper's own, unless a spreadsheet put them around a cell."""
    for number, found in enumerate(_QUOTED_OR_LINE.finditer(text), start=1):
        quoted = found[1]
        if quoted is not None and (is_csv or "\n" in quoted):
            yield number, [quoted.replace('""', '"')]
        else:
            yield number, [found[0].strip()]


def _rows(data: bytes, delimiter: str) -> Iterator[Row]:
    """A quote that opens no proper cell is text, and does not swallow the rows after it."""
    source = map(bytes.decode, io.BytesIO(data))
    again: deque[str] = deque()
    taken: list[str] = []

    def next_line() -> str:
        taken.append(again.popleft() if again else next(source, ""))
        return taken[-1]

    number = 0
    while True:
        try:
            for cells in csv.reader(
                iter(next_line, ""), delimiter=delimiter, strict=True, skipinitialspace=True
            ):
                number += 1
                taken.clear()
                yield number, cells
            return
        except csv.Error:
            number += 1
            yield number, taken[0].removesuffix("\n").split(delimiter)
            again.extendleft(reversed([line for line in taken[1:] if line]))
            taken.clear()


def _find_layout(head: bytes, is_csv: bool) -> Layout | None:
    """None for plain lines, whose commas are punctuation."""
    best: tuple[tuple[int, float], Layout] | None = None
    for delimiter in (delimiter for delimiter in _DELIMITERS if delimiter.encode() in head):
        numbered = list(islice((row for row in _rows(head, delimiter) if "".join(row[1]).strip()), HEAD_ROWS))
        rows = [cells[: limits.MAX_COLUMNS + 1] for _, cells in numbered]
        header_at = find_header(rows)
        header = [] if header_at is None else rows[header_at]
        body = rows if header_at is None else rows[header_at + 1 :]
        widths = Counter(len(cells) for cells in body if len(cells) > 1)
        width, regular = max(widths.items(), key=lambda seen: (seen[1], -seen[0]), default=(0, 0))
        if header and (
            regular < max(3, 0.9 * len(body)) or width < len(header) or not _adds_columns(body, header)
        ):
            width = len(header)
        if width < 2 or len(header) == 1:
            continue
        columns = list(zip(*(cells for cells in body if len(cells) == width), strict=True))
        typed = tuple(at for at, cells in enumerate(columns) if share(cells, is_typed) >= 0.8)
        score = header_score(header)
        if delimiter in "， ":
            is_table = score >= len(header) + 2
        else:
            regularity = regular / max(1, len(body))
            marked = (
                delimiter == "\t"
                or is_csv
                or any(share(cells, lambda cell: "**" in cell) for cells in columns)
            )
            is_table = (
                score > 0
                or (regularity > 0.5 and bool(typed))
                or (regularity >= 0.9 and marked and regular > 2)
            )
        if is_table and (best is None or (score, len(typed)) > best[0]):
            header_row = 0 if header_at is None else numbered[header_at][0]
            best = (
                (score, len(typed)),
                Layout(delimiter, width, header_row, _text_at(header, columns), typed),
            )
    return best[1] if best else None


def _adds_columns(body: list[list[str]], header: list[str]) -> bool:
    """Whether rows wider than their header hold further columns, not the pieces of a text."""
    at = _text_at(header, [])
    pairs = [cells[at : at + 2] for cells in body if len(cells) > len(header)]
    return sum(is_speech(first) and not is_typed(second) for first, second in pairs) <= len(pairs) / 2


def _text_at(header: list[str], columns: list[tuple[str, ...]]) -> int:
    named = [at for at, cell in enumerate(header) if meaning(cell.strip()).role is Role.TEXT]
    if not columns:
        return named[0] if named else 0
    return max(named or range(len(columns)), key=lambda at: prose(columns[at]))


def _well_formed(data: bytes, layout: Layout, name: str) -> pd.DataFrame | None:
    """The fast way, for a file that is properly quoted and whose rows are all of one width."""
    delimiter = layout.delimiter
    if delimiter in "， " or f"{delimiter} ".encode() in data[: data.find(b"\n")]:
        return None
    cell = rf'"(?:[^"]|"")*"|[^"\n{delimiter}][^\n{delimiter}]*|'
    if b'"' in data and not is_made_of(data, cell, f"\n{delimiter}"):
        return None
    names = [str(at) for at in range(layout.width)]
    batches, height = [], 0
    try:
        for batch in pyarrow.csv.open_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
            pa.system_memory_pool(),  # Arrow's own would hold on to twice the table's size
        ):
            batches.append(batch)
            height += len(batch)
            limits.check_shape(height, layout.width, name)
    except pa.ArrowInvalid:
        return None
    return pa.Table.from_batches(batches).to_pandas().set_axis(pd.RangeIndex(1, height + 1))
