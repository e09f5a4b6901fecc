"""A table of strings under headers, found in a grid among titles, blank rows and repeated headers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count, pairwise
from statistics import median

import numpy as np
import pandas as pd

from engine.errors import Message
from engine.privacy import mask
from engine.readers.cells import EMPTY, SPACES, change, is_speech, is_typed, matches, share
from engine.readers.headers import Role, is_known, meaning
from engine.readers.json_values import literal
from engine.readers.results import Rejected

SAMPLE_ROWS = 300
HEAD_ROWS = 60
_MOST_TITLE_ROWS = 20
_QUOTED_LENGTH = 500
_LONGEST_HEADER = 100
# ="007" keeps Excel from reading a number, and ['很好'] is XPath's list as Python prints it.
_WRAPPED = r"""(?s)^(?:="[^"]*"|\['.*'\])$"""


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` is indexed by row number in the file. `broken` are the rows that gave no cells."""

    cells: pd.DataFrame
    broken: tuple[Rejected, ...] = ()
    sheet: str = ""

    @cached_property
    def headers(self) -> tuple[str, ...]:
        return tuple(self.cells.columns)

    @cached_property
    def sample(self) -> dict[str, list[str]]:
        """Each column's filled cells, from rows spread over the whole table."""
        rows = self.cells.iloc[:: len(self.cells) // SAMPLE_ROWS + 1]
        stripped = {header: map(str.strip, rows[header].tolist()) for header in self.headers}
        return {header: [cell for cell in cells if cell not in EMPTY] for header, cells in stripped.items()}

    def filled(self, header: str) -> float:
        return len(self.sample[header]) / max(1, *map(len, self.sample.values()))

    def named(self, *roles: Role) -> list[str]:
        """The headers with one of these roles, likeliest first."""
        found = [header for header in self.headers if meaning(header).role in roles]
        return sorted(found, key=lambda header: (roles.index(meaning(header).role), meaning(header).rank))

    def sift(
        self, faults: dict[Message, pd.Series], quoted: Iterable[str]
    ) -> tuple[pd.Series, list[Rejected]]:
        """Which rows have no fault, and the rest, shown by `quoted` alone: other columns name shoppers."""
        headers = list(dict.fromkeys(filter(None, quoted)))
        kept, refused = pd.Series(True, self.cells.index), list(self.broken)
        for reason, faulty in faults.items():
            rows = self.cells.loc[faulty & kept, headers].itertuples(name=None)
            refused += [rejected(row, [self.sheet, *cells], reason) for row, *cells in rows]
            kept &= ~faulty
        return kept, sorted(refused)


def rejected(row: int, cells: Iterable[str], reason: Message) -> Rejected:
    content = " | ".join(cell.strip() for cell in cells if cell.strip())
    return Rejected(int(row), mask(content[:_QUOTED_LENGTH].replace("\0", "")), reason)


def table_in(grid: pd.DataFrame, broken: tuple[Rejected, ...] = (), sheet: str = "") -> Table:
    for column in grid:
        grid[column] = change(grid[column], _WRAPPED, _unwrapped)
    grid = _without_blank_rows(grid)
    head = grid.iloc[:HEAD_ROWS].to_numpy().tolist()
    header_at = find_header(head)
    if header_at is None:
        names = [""] * grid.shape[1]
        body = grid.iloc[_count_titles(head) :]
    else:
        names = [cell.strip() for cell in head[header_at]]
        # A scraper that appends may have written its first header after some rows.
        start = next(at for at, row in enumerate(head) if at == header_at or _is_data(row, names))
        body = _without_headers(grid.iloc[start:], names)
        for upper, lower in pairwise(head[max(0, header_at - 1) : header_at + 2]):
            if start == header_at and _is_two_tiered(upper, lower):
                body = body if lower is head[header_at] else _without_headers(body, lower)
                names = _joined_tiers(upper, lower)
    return Table(body.set_axis(distinct_names(names), axis="columns"), broken, sheet)


def _unwrapped(cell: str) -> str:
    if cell.startswith("="):
        return cell[2:-1]
    pieces = literal(cell)
    return " ".join(map(str, pieces)) if isinstance(pieces, list) else cell


def _is_two_tiered(upper: list[str], lower: list[str]) -> bool:
    """Whether the upper row names groups of columns, as 追评 does above 内容 and 时间."""
    spans = any(name and not group for group, name in zip(upper, lower, strict=True))
    is_named = all(map(is_known, _filled(upper))) and not any(map(is_typed, lower))
    return spans and is_named and len(_filled(upper)) > 1 and header_score(lower) > 3


def _joined_tiers(upper: list[str], lower: list[str]) -> list[str]:
    groups: Iterable[str] = accumulate(
        [cell.strip() for cell in upper], lambda before, group: group or before
    )
    return [
        group + name if group != name and is_known(group + name) else name or group
        for group, name in zip(groups, map(str.strip, lower), strict=True)
    ]


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The position of the header among the first rows, none of them blank."""
    scores = [header_score(row) for row in rows[:_MOST_TITLE_ROWS]]
    if any(scores):
        at = scores.index(max(scores))
        names = _filled(rows[at])
        # Far down a list of plain lines, a lone 评价 is somebody's review.
        if (
            len(names) > 1
            or at == 0
            or (at <= 3 and meaning(names[0]).role is Role.TEXT and len(names[0]) > 2)
        ):
            return at
    at = _count_titles(rows)
    if len(rows) < at + 2:
        return None
    first = _filled(rows[at])
    if first == [str(number) for number in range(len(first))]:  # pandas' own names
        return at
    if any(is_typed(cell) or len(cell) > 30 for cell in first):
        return None
    if all(meaning(cell).role is Role.UNNAMED and len(cell) > 2 and cell[-1].isalnum() for cell in first):
        return at
    if _heads_sentences(rows[at], rows[at + 1 :]):
        return at
    typed = _typed_columns(rows[at + 1 :])
    return at if any(_filled(rows[at][column : column + 1]) for column in typed) else None


def _heads_sentences(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """One name that we know is enough beside a bare word that stands over long sentences."""
    columns = list(zip(map(str.strip, row), *below, strict=False))
    return any(is_known(name) and name not in cells for name, *cells in columns) and any(
        not is_speech(name) and not is_known(name) and median(map(len, cells)) > max(15, 3 * len(name))
        for name, *cells in columns
    )


def header_score(row: Sequence[str]) -> int:
    """How many cells are headers that we know, the text's counting thrice; 0 for a row of data."""
    cells = _filled(row)
    known = {cell for cell in cells if is_known(cell)}
    has_text = any(meaning(cell).role is Role.TEXT for cell in known)
    strange = [cell for cell in cells if meaning(cell).role is Role.UNKNOWN]
    if not has_text and (len(known) < 2 or len(known) < len(strange) / 2):
        return 0
    if len(known) <= 2 and any(is_typed(cell) or (is_speech(cell) and len(cell) > 6) for cell in strange):
        return 0
    return len(known) + 2 * has_text


def _filled(row: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _typed_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    width = max(map(len, rows), default=0)
    columns = ([row[at] if at < len(row) else "" for row in rows] for at in range(width))
    return [at for at, cells in enumerate(columns) if share(cells, is_typed) >= 0.7]


def _count_titles(rows: Sequence[Sequence[str]]) -> int:
    """Titles are the lone cells above rows that have several, numbers or dates among them."""
    lone = next((at for at, row in enumerate(rows) if len(_filled(row)) > 1), 0)
    return lone if lone <= 5 and _typed_columns(rows[lone + 1 :]) else 0


def _is_data(row: Sequence[str], names: Sequence[str]) -> bool:
    cells = _filled(row)
    return (
        len(cells) >= max(2, 0.7 * len(_filled(names)))
        and any(map(is_typed, cells))
        and not any(is_known(cell) or cell.endswith((":", "：")) for cell in cells)
    )


def _without_blank_rows(grid: pd.DataFrame) -> pd.DataFrame:
    blank = np.ones(len(grid), dtype=bool)
    for _, cells in grid.items():
        blank &= ((cells == "") | cells.str.isspace()).to_numpy()
        if not blank.any():
            return grid
    return grid[~blank]


def _without_headers(grid: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Drops the header and its repeats, which scrapers write again for each page."""
    named = [at for at, name in enumerate(names) if name.strip()]
    repeats = np.ones(len(grid), dtype=bool)
    for at in {named[0], named[-1]}:
        name = re.escape(names[at].strip().strip('"')[:_LONGEST_HEADER])
        repeats &= matches(grid.iloc[:, at], f'{SPACES}"?{name}"?{SPACES}').to_numpy()
    # A slice copies nothing, and most files have one header.
    return grid.iloc[1:] if repeats[0] and repeats.sum() == 1 else grid[~repeats]


def distinct_names(names: list[str]) -> list[str]:
    """A column with no header goes by its letter, as in a spreadsheet."""
    distinct: dict[str, None] = {}
    for at, header in enumerate(names):
        stem = header[:_LONGEST_HEADER].replace("\0", "").encode(errors="replace").decode()
        stem = stem or (chr(ord("A") + at) if at < 26 else str(at + 1))
        options = (stem if number == 1 else f"{stem} ({number})" for number in count(1))
        distinct[next(option for option in options if option not in distinct)] = None
    return list(distinct)
