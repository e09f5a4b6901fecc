"""Cells as strings, and what a sample of them looks like."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import islice, zip_longest
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine import limits
from engine.readers.stars import stars

# How scrapers and databases write an empty cell.
EMPTY = (
    "",
    "NO_MESSAGE",
    "nan",
    "NaN",
    "NaT",
    "None",
    "null",
    "NULL",
    "N/A",
    "#N/A",
    "<NA>",
    "\\N",
    "[]",
    "{}",
)

SPACES = r"[\s\p{Z}]*"  # for RE2, whose \s lacks the wide ones
_EMPTY = f"{SPACES}(?:{'|'.join(map(re.escape, EMPTY))}){SPACES}"

CHUNK_ROWS = 20_000

_TYPED = re.compile(
    r"-?\d+(?:\.\d+)?(?:[eE]\+?\d+)?|\d{1,4}[-/.年]\d\d?[-/.月]\d.{0,50}|.{0,14}star\d|https?://\S+"
)
_HAN = re.compile("[一-鿿]")
SPEECH = re.compile("[，。！？!…~～了很不好的也还太挺没就差快慢]|[a-z]+ [a-z]+ [a-z]")
_MERCHANT = re.compile("您|亲[，,~亲爱]|尊敬的|小店|本店")


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, datetime):
        return (pd.Timestamp(value).round("s") if value.microsecond else value).isoformat(" ")
    return "" if value is None else str(value)


def grid(rows: Iterable[tuple[int, Sequence[str]]], name: str) -> pd.DataFrame:
    """Numbered rows as a frame of strings. A chunk at a time, since Python's own strings are costly."""
    rows = iter(rows)
    chunks: list[pd.DataFrame] = []
    height = width = 0
    while chunk := list(islice(rows, CHUNK_ROWS)):
        numbers, cells = zip(*chunk, strict=True)
        height, width = height + len(chunk), max(width, *map(len, cells))
        limits.check_shape(height, width, name)
        columns = {at: _strings(column) for at, column in enumerate(zip_longest(*cells, fillvalue=""))}
        chunks.append(pd.DataFrame(columns, index=numbers))
    return pd.concat(chunks).fillna("") if chunks else pd.DataFrame()


def _strings(cells: Sequence[str]) -> Any:
    try:
        return pd.array(cells, dtype="str")
    except UnicodeEncodeError:  # half an emoji, where a site cut a text short
        return pd.array([cell.encode(errors="replace").decode() for cell in cells], dtype="str")


def by_distinct(cells: pd.Series, read: Callable[[str], Any], dtype: str) -> pd.Series:
    """Reads each distinct cell once."""
    codes, distinct = pd.factorize(cells)
    values = pd.Series([read(cell) for cell in distinct.tolist()], dtype=dtype)
    return values.take(codes).set_axis(cells.index)


def holds(cells: pd.Series, pattern: str) -> pd.Series:
    """Searches with Arrow's RE2. pandas would go cell by cell in Python for a pattern with \\s or \\d."""
    found = pc.match_substring_regex(pa.array(cells), pattern)
    return pd.Series(found.to_numpy(zero_copy_only=False), cells.index, dtype=bool)


def matches(cells: pd.Series, pattern: str) -> pd.Series:
    return holds(cells, f"^(?:{pattern})$")


def change(texts: pd.Series, pattern: str, edit: Callable[[str], str]) -> pd.Series:
    """Finds the few texts that need Python on the whole column, and changes only those."""
    found = holds(texts, pattern)
    if found.any():
        texts = texts.copy()
        texts[found] = [edit(text) for text in texts[found].tolist()]
    return texts


def is_empty(cells: pd.Series) -> pd.Series:
    return matches(cells, _EMPTY)


def is_typed(cell: str) -> bool:
    """A number, date or link: something that neither a header nor a piece of a sentence would be."""
    return _TYPED.fullmatch(cell.strip()) is not None


def share(cells: Sequence[str], test: Callable[[str], Any]) -> float:
    return sum(1 for cell in cells if test(cell)) / len(cells) if cells else 0.0


def is_speech(cell: str) -> bool:
    return SPEECH.search(cell) is not None and not is_typed(cell)


def is_merchant_speech(cell: str) -> bool:
    return _MERCHANT.search(cell) is not None


def is_starred_name(cell: str) -> bool:
    return "**" in cell and len(cell) < 20


def is_fact(cell: str) -> bool:
    """What stands beside a review's text: its date, stars, a number or the shopper's name."""
    return bool(is_typed(cell) or stars(cell) or is_starred_name(cell))


def prose(cells: Iterable[str]) -> float:
    """How much shoppers say in these cells. Titles repeat, replies flatter and cut words are spaced out."""
    total = 0.0
    for cell in {cell[:200] for cell in cells if not is_typed(cell)}:
        length = max(len(_HAN.findall(cell)), len(cell) / 4)
        length /= 1 + 4 * (cell.count(" ") + cell.count("'") + cell.count("/")) / (len(cell) + 1)
        total += length**0.5 * (1 if is_speech(cell) and not is_merchant_speech(cell) else 0.2)
    return total
