"""CSV, TSV and plain lines, as scrapers write them: often by joining cells with no quoting at all."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from engine import limits
from engine.errors import Message
from engine.readers.cells import change, grid, is_speech, is_typed, prose, share
from engine.readers.headers import Role, meaning
from engine.readers.results import Rejected
from engine.readers.table import HEAD_ROWS, Table, find_header, header_score, rejected, table_in
from engine.readers.texts import FOOTER
from engine.writers import FORMULA

Row = tuple[int, list[str]]

# The last two also stand inside sentences, so only a header can show that they part cells.
_DELIMITERS = ("\t", ",", ";", "|", "，", " ")
_HEAD_LENGTH = 200_000
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_QUOTED_OR_LINE = re.compile(r'"((?:[^"]|""){0,40000}+)"(?:\n|\Z)|[^\n]*\n|[^\n]+')
_MISFIT = Message(
    "The row's cells do not line up with the columns; a separator inside a cell may lack quotes.",
    "该行的单元格与各列对不上，可能是单元格里的分隔符没有加引号。",
)


class _Layout(NamedTuple):
    delimiter: str
    width: int
    header_row: int  # 0 if there is none
    text_at: int
    typed: tuple[int, ...]  # the columns of numbers and dates

    def fits(self, cells: list[str]) -> bool:
        return all(is_typed(cells[at]) or not cells[at].strip() for at in self.typed)


def read_delimited(text: str, name: str) -> Table:
    table = _read(text, name)
    for header in table.headers:  # our own exports put an apostrophe before what looks like a formula
        table.cells[header] = change(table.cells[header], f"^'{FORMULA}", lambda cell: cell[1:])
    return table


def _read(text: str, name: str) -> Table:
    if "\r" in text:
        text = re.sub(r"\r\r?\n|\r", "\n", text)  # Python's csv writes \r\r\n on Windows
    text = re.sub(r"\Asep=.\n", "\n", text) if text.startswith("sep=") else text  # Excel's hint
    is_csv = bool(re.search(r"\.[ct]sv(\.gz)?$", name, re.IGNORECASE))
    layout = _find_layout(text[:_HEAD_LENGTH], is_csv)
    if layout is None:
        return table_in(grid(_lines(text, is_csv), name))
    limits.check_shape(0, layout.width, name)
    if (cells := _well_formed(text, layout, name)) is not None:
        return table_in(cells)
    misfits: list[Rejected] = []
    cells = grid(_mended(_rows(text, layout.delimiter), layout, misfits), name)
    return table_in(cells, tuple(misfits))


def _lines(text: str, is_csv: bool) -> Iterator[Row]:
    """One cell a line. Quotes are the shopper's own, unless a spreadsheet put them around a cell."""
    for number, found in enumerate(_QUOTED_OR_LINE.finditer(text), start=1):
        quoted = found[1]
        if quoted is not None and (is_csv or "\n" in quoted):
            yield number, [quoted.replace('""', '"')]
        else:
            yield number, [found[0].removesuffix("\n")]


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """A quote that opens no proper cell is text, and does not swallow the rows after it."""
    source = (found[0] for found in _LINE.finditer(text))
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


def _find_layout(head: str, is_csv: bool) -> _Layout | None:
    """None for plain lines, whose commas are punctuation."""
    best: tuple[tuple[int, float], _Layout] | None = None
    for delimiter in (delimiter for delimiter in _DELIMITERS if delimiter in head):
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
                _Layout(delimiter, width, header_row, _text_at(header, columns), typed),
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


def _well_formed(text: str, layout: _Layout, name: str) -> pd.DataFrame | None:
    """The fast way, for a file that is properly quoted and whose rows are all of one width."""
    delimiter = layout.delimiter
    if delimiter in "， " or f"{delimiter} " in text[: text.find("\n")]:
        return None
    data = text.encode()
    cell = rf'(?:"(?:[^"]|"")*"|[^"\n{delimiter}][^\n{delimiter}]*|)'
    whole = pa.LargeBinaryArray.from_buffers(
        pa.large_binary(), 1, [None, pa.array([0, len(data)]).buffers()[1], pa.py_buffer(data)]
    )
    if (
        b'"' in data
        and not pc.match_substring_regex(whole, rf"\A{cell}(?:[\n{delimiter}]{cell})*\z")[0].as_py()
    ):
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
        ):
            batches.append(batch)
            height += len(batch)
            limits.check_shape(height, layout.width, name)
    except pa.ArrowInvalid:
        return None
    return pa.Table.from_batches(batches).to_pandas().set_axis(pd.RangeIndex(1, height + 1))


def _mended(rows: Iterator[Row], layout: _Layout, misfits: list[Rejected]) -> Iterator[Row]:
    """Rejoins a text that its own delimiters cut into several cells."""
    delimiter, width, at = layout.delimiter, layout.width, layout.text_at
    for number, cells in _rejoined_lines(rows, layout):
        if number == layout.header_row and len(cells) == width - 1 and 0 in layout.typed:
            # R names no column for its row numbers.
            shift = meaning(cells[at]).role is Role.TEXT and at in layout.typed
            cells = ["", *cells] if shift else cells
        while len(cells) > width and not cells[-1].strip() and not layout.fits(_folded(cells, layout)):
            cells.pop()
        if len(cells) <= width or number <= layout.header_row:
            yield number, cells[:width]
        elif layout.fits(folded := _folded(cells, layout)):
            folded[at] = folded[at].rstrip(delimiter)
            yield number, folded
        elif layout.fits(cells) and any(column > at for column in layout.typed):
            yield number, cells[:width]
        else:
            misfits.append(rejected(number, [max(cells, key=lambda cell: prose([cell]))], _MISFIT))


def _folded(cells: list[str], layout: _Layout) -> list[str]:
    start, stop = layout.text_at, layout.text_at + len(cells) - layout.width + 1
    return [*cells[:start], layout.delimiter.join(cells[start:stop]), *cells[stop:]]


def _rejoined_lines(rows: Iterator[Row], layout: _Layout) -> Iterator[Row]:
    """Rejoins a text that its own line breaks cut into several rows."""
    held: Row | None = None
    pieces = 0
    for number, cells in rows:
        if not cells:
            continue
        if held and held[0] > layout.header_row and pieces < 100 and _continues(held[1], cells, layout):
            held[1][-1:] = [f"{held[1][-1]}\n{cells[0]}", *cells[1:]]
            pieces += 1
            continue
        if held:
            yield held
        held, pieces = (number, cells), 0
    if held:
        yield held


def _continues(before: list[str], cells: list[str], layout: _Layout) -> bool:
    at, width = layout.text_at, layout.width
    ends_in_text = at > 0 and len(before) > at and (len(before) < width or at == width - 1)
    if not ends_in_text or len(cells) >= width or is_typed(cells[0]) or re.fullmatch(FOOTER, cells[0]):
        return False
    # Else a row that merely leaves out its last cells would be joined to the next.
    return not any(map(is_typed, before[at:])) and (len(cells) == 1 or not _starts_row(cells, layout))


def _starts_row(cells: list[str], layout: _Layout) -> bool:
    leading = [at for at in layout.typed if at < layout.text_at]
    if leading:
        return all(at < len(cells) and is_typed(cells[at]) for at in leading)
    return len(cells) > layout.text_at and not any(map(is_typed, cells[1:]))
