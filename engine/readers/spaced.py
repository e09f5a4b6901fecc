"""Lines with no header, in which spaces set a date or stars apart from the text: 2025-02-05 5星 很好"""

import re
from collections.abc import Callable, Iterator
from itertools import islice, takewhile

from engine.readers.cells import is_fact, is_typed, share
from engine.readers.mending import Row, misfit
from engine.readers.results import Rejected
from engine.readers.stars import is_band, stars
from engine.readers.table import HEAD_ROWS

_WORD = re.compile(r"\S+(?: \d\d?:\d\d(?::\d\d)?(?!\S))?")  # a clock belongs to its date
_DATE = re.compile(r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?[ T\d:.]*").fullmatch
_MOST_CELLS = 4  # on either side of the text


def spaced_rows(data: bytes, head: bytes, misfits: list[Rejected]) -> Iterator[Row] | None:
    """None for plain lines, whose spaces are the shoppers' own."""
    lines = list(islice(filter(None, map(_WORD.findall, head.decode().split("\n"))), HEAD_ROWS))
    after = list(takewhile(lambda at: _is_mostly(lines, at, is_fact), range(-1, -_MOST_CELLS - 1, -1)))
    rest = [words[: len(words) - len(after)] for words in lines]
    before = [at for at in range(_MOST_CELLS) if _is_mostly(rest, at, is_fact)]
    # A number may only count the lines, and one or two shoppers may well begin with 五星 themselves.
    is_sure = _is_date_or_stars if len(lines) > 2 else _DATE
    if not any(rest) or not any(_is_mostly(lines, at, is_sure) for at in before + after):
        return None
    return _rows(data.decode(), before, after, misfits)


def _is_mostly(lines: list[list[str]], at: int, test: Callable[[str], object]) -> bool:
    return share([words[at] if -len(words) <= at < len(words) else "" for words in lines], test) >= 0.7


def _is_date_or_stars(word: str) -> bool:
    return bool(_DATE(word) or (stars(word) and not is_typed(word) and not is_band(word)))


def _rows(text: str, before: list[int], after: list[int], misfits: list[Rejected]) -> Iterator[Row]:
    start = max(before, default=-1) + 1
    for number, line in enumerate(text.split("\n"), start=1):
        found = list(_WORD.finditer(line))
        words, stop = [word[0] for word in found], len(found) - len(after)
        if stop >= start and all(is_fact(words[at]) for at in before + after):
            said = line[found[start].start() : found[stop - 1].end()] if stop > start else ""
            yield number, [*words[:start], said, *words[stop:]]
        elif words:
            misfits.append(misfit(number, words))
