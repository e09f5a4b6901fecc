"""Text files in which a scraper wrote each value after its name: 用户：… 评分：… 评论内容：…"""

import re
from collections import Counter
from collections.abc import Iterator

from engine import limits
from engine.readers.cells import grid, is_merchant_speech, is_speech, share
from engine.readers.headers import Role, is_known, meaning
from engine.readers.table import Table, header_score

_HEAD_BYTES = 50_000
_NAMED = r"(?:^|(?<=[\s,，;；|]))({})[:：]"
_FACTS = {Role.RATING, Role.TIME, Role.NICKNAME}
# What parts one review from the next: a rule, or its number.
_BETWEEN = re.compile(r"^(?:[-=*#_~]{3,}.*|第\s*\d+\s*[条页].{0,4})$", re.MULTILINE)


def read_fields(data: bytes, name: str) -> Table | None:
    """None for any other kind of text. Rows are numbered by their place among the reviews."""
    head = data[:_HEAD_BYTES].decode(errors="ignore")
    names = _field_names(head)
    if not names or _are_a_shoppers(names, head):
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


def _are_a_shoppers(names: list[str], head: str) -> bool:
    """A review of a book may run 内容：很好 评分：5. Then it has a header above it, or others below."""
    above = re.split(_NAMED.format("|".join(names)), head, maxsplit=1)[0].split("\n")[:-1]
    if any(header_score(re.split("[\t,;|]", line)) > 3 for line in above):
        return True
    facts = [at for at, name in enumerate(names) if meaning(name).role in _FACTS]
    after_facts = [[line for at in facts for line in row[at].split("\n")[1:]] for row in _rows(head, names)]
    return share([" ".join(filter(_is_review, lines)) for lines in after_facts], bool) > 0.3


def _is_review(line: str) -> bool:
    return is_speech(line) and not is_merchant_speech(line) and not re.search("[:：]", line)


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
            row[name] = value.strip().rstrip(",，;；| ")
    yield [row.get(each, "") for each in names]
