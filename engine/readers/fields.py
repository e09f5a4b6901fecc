"""Text files in which a scraper wrote each value after its name: 用户：… 评分：… 评论内容：…"""

import re
from collections import Counter
from collections.abc import Iterator

from engine import limits
from engine.readers.cells import grid
from engine.readers.headers import Role, is_known, meaning
from engine.readers.table import Table

_HEAD_BYTES = 50_000
_NAMED = r"(?:^|(?<=[\s,，;；|]))({})[:：]"
_FACTS = {Role.RATING, Role.TIME, Role.NICKNAME}
# What parts one review from the next: a rule, or its number.
_BETWEEN = re.compile(r"^(?:[-=*#_~]{3,}.*|第\s*\d+\s*[条页].{0,4})$", re.MULTILINE)


def read_fields(data: bytes, name: str) -> Table | None:
    """None for any other kind of text. Rows are numbered by their place among the reviews."""
    names = _field_names(data[:_HEAD_BYTES].decode(errors="ignore"))
    if not names:
        return None
    limits.check_shape(data.count(names[0].encode()), len(names), name)
    cells = grid(enumerate(_rows(data.decode(), names), start=1), name)
    return Table(cells.set_axis(names, axis="columns"))


def _field_names(head: str) -> list[str]:
    """Shoppers name things too (口感：很好), but not a text and its stars or time on line after line."""
    counts = Counter(re.findall(_NAMED.format(r"\w{1,20}"), head))
    texts = max((count for name, count in counts.items() if meaning(name).role is Role.TEXT), default=0)
    names = [
        name for name, count in counts.items() if count == texts or (is_known(name) and count > texts / 2)
    ]
    roles = {meaning(name).role for name in names if f"{name}:" in head[:1000].replace("：", ":")}
    if texts < max(2, head.count("\n") / 20) or Role.TEXT not in roles or not roles & _FACTS:
        return []
    return names + [name for name in counts if meaning(name).role is Role.FOLLOW_UP and name not in names]


def _rows(text: str, names: list[str]) -> Iterator[list[str]]:
    pieces = iter(re.split(_NAMED.format("|".join(names)), _BETWEEN.sub("", text))[1:])
    row: dict[str, str] = {}
    for name, value in zip(pieces, pieces, strict=True):
        if name == names[0] and row:
            yield [row.get(each, "") for each in names]
            row = {}
        if name in row:  # the shopper's own words
            row[next(reversed(row))] += f" {name}：{value.rstrip()}"
        else:
            row[name] = value.strip().rstrip(",;|")
    yield [row.get(each, "") for each in names]
