"""Mends rows whose cells were joined with no quoting, so that a text's commas and line breaks cut it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.errors import Message
from engine.readers.cells import is_typed, prose
from engine.readers.headers import Role, meaning
from engine.readers.results import Rejected
from engine.readers.table import rejected
from engine.readers.texts import FOOTER

Row = tuple[int, list[str]]

_MISFIT = Message(
    "The row's cells do not line up with the columns; a separator inside a cell may lack quotes.",
    "该行的单元格与各列对不上，可能是单元格里的分隔符没有加引号。",
)


class Layout(NamedTuple):
    delimiter: str
    width: int
    header_row: int  # 0 if there is none
    text_at: int
    typed: tuple[int, ...]  # the columns of numbers and dates

    def fits(self, cells: list[str]) -> bool:
        return all(is_typed(cells[at]) or not cells[at].strip() for at in self.typed)


def mended(rows: Iterator[Row], layout: Layout, misfits: list[Rejected]) -> Iterator[Row]:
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
            misfits.append(misfit(number, cells))


def misfit(number: int, cells: list[str]) -> Rejected:
    """Shown by the likeliest text alone, since another cell may name the shopper."""
    return rejected(number, [max(cells, key=lambda cell: prose([cell]))], _MISFIT)


def _folded(cells: list[str], layout: Layout) -> list[str]:
    start, stop = layout.text_at, layout.text_at + len(cells) - layout.width + 1
    return [*cells[:start], layout.delimiter.join(cells[start:stop]), *cells[stop:]]


def _rejoined_lines(rows: Iterator[Row], layout: Layout) -> Iterator[Row]:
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


def _continues(before: list[str], cells: list[str], layout: Layout) -> bool:
    at, width = layout.text_at, layout.width
    if at == 0:
        return _opens_text(before, layout) and not _is_furniture(cells[0])
    ends_in_text = len(before) > at and (len(before) < width or at == width - 1)
    if not ends_in_text or len(cells) >= width or is_typed(cells[0]) or re.fullmatch(FOOTER, cells[0]):
        return False
    # Else a row that merely leaves out its last cells would be joined to the next.
    return not any(map(is_typed, before[at:])) and (len(cells) == 1 or not _starts_row(cells, layout))


def _opens_text(cells: list[str], layout: Layout) -> bool:
    """With the text first, a line that lacks both its stars and its date is only the start of a row."""
    if not layout.header_row or len(layout.typed) < 2 or _is_furniture(cells[0]) or not cells[-1].strip():
        return False
    return not any(map(is_typed, cells)) and (len(cells) == 1 or len(cells) > layout.typed[0])


def _is_furniture(cell: str) -> bool:
    """A total, a page number or a repeated header."""
    return bool(re.fullmatch(FOOTER, cell)) or meaning(cell.strip()).role is Role.TEXT


def _starts_row(cells: list[str], layout: Layout) -> bool:
    leading = [at for at in layout.typed if at < layout.text_at]
    if leading:
        return all(at < len(cells) and is_typed(cells[at]) for at in leading)
    return len(cells) > layout.text_at and not any(map(is_typed, cells[1:]))
