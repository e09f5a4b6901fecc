"""Decides which column holds what: a header proposes, and the cells must bear it out."""

import re
from collections.abc import Callable, Iterable
from statistics import mean, median
from typing import Any

from engine.errors import NoColumnError
from engine.readers.cells import (
    SPEECH,
    is_merchant_speech,
    is_speech,
    is_starred_name,
    is_typed,
    prose,
    share,
)
from engine.readers.headers import Role, meaning
from engine.readers.results import Columns
from engine.readers.stars import is_band, stars
from engine.readers.table import Table
from engine.readers.times import is_time, parse_time

PRODUCT_LINK = re.compile(r"(?:jd\.(?:com|hk)/(?:product/)?|[?&](?:id|goods_id|itemId|productId)=)(\d{4,})")

_OPEN = (Role.UNNAMED, Role.UNKNOWN)
_SPECIFICATION = re.compile(r"^已购|(?:颜色|分类|尺码|尺寸|规格|口味|容量|含量|套餐|版本)\w{0,3}[:：]")
_VARIANT = re.compile(
    r"\d\s*(?:[gG克斤]|kg|KG|ml|mL|L|cm|[寸码支袋盒罐瓶片包装])|[黑白红蓝绿金银灰粉紫]色|^【"
)
_ABOUT_SHOPPER = re.compile(r"\*\*|会员|用户|客户端|^来自|匿名|^jd_|[省市区县路]\w*[市区县路号]")


def find_columns(table: Table, chosen: Columns) -> Columns:
    """Fills in what the user left open, or named by a header that this table lacks."""
    given = {
        role: value
        for role, value in vars(chosen).items()
        if value is not None and set(headers_in(value)) <= set(table.headers)
    }
    taken = {header for value in given.values() for header in headers_in(value)}
    found = Columns()
    for role, find in _FINDERS.items():
        free = [header for header in table.headers if header not in taken]
        value: Any = given[role] if role in given else find(table, free, found)
        taken.update(headers_in(value))
        value = headers_in(value) if role == "sku" else value
        found = Columns(**vars(found) | {role: value})
    return found


def headers_in(value: str | Iterable[str] | None) -> tuple[str, ...]:
    return () if not value else (value,) if isinstance(value, str) else tuple(value)


def no_column(
    name: str, tables: list[Table], what: tuple[str, str], remedy: tuple[str, str]
) -> NoColumnError:
    headers = tuple(dict.fromkeys(header for table in tables for header in table.headers))
    found = ", ".join(header[:30] for header in headers[:20]) + (", …" if len(headers) > 20 else "")
    return NoColumnError(
        f"{name}: no column {what[0]}. Found: {found}. {remedy[0]}",
        f"{name}：找不到{what[1]}的列。现有的列：{found}。{remedy[1]}",
        headers,
    )


def _among(table: Table, free: Iterable[str], *roles: Role) -> list[str]:
    allowed = set(free)
    return [header for header in table.named(*roles) if header in allowed]


def find_text(table: Table, free: list[str]) -> str:
    sample = table.sample
    named = _among(table, free, Role.TEXT)
    # 评价 may head 好评 and 差评, and 评论 a count.
    worded = [
        header
        for header in named
        if share(sample[header], lambda cell: not (is_typed(cell) or stars(cell))) > 0.2
    ]
    if worded:
        scores = {header: prose(sample[header]) for header in worded}
        return next(header for header in worded if scores[header] >= max(scores.values()) / 3)
    others = [header for header in _among(table, free, *_OPEN) if share(sample[header], is_typed) < 0.5]
    if len(table.headers) > 1:
        others = [header for header in others if share(sample[header], is_speech) >= 0.2]
    elif not others:  # lines that begin with a date may go on as sentences
        others = [
            header for header in _among(table, free, *_OPEN) if share(sample[header], SPEECH.search) > 0.5
        ]
    best = max(others, key=lambda header: prose(sample[header]), default="")
    if best and (not named or sample[named[0]]):
        return best
    return next((header for header in named if meaning(header).rank < 2 or len(table.headers) == 1), "")


def _text(table: Table, free: list[str], found: Columns) -> str:
    return find_text(table, free)


def _time(table: Table, free: list[str], found: Columns) -> str:
    def is_dated(header: str, least: float) -> bool:
        return share(table.sample[header][::5], is_time) >= least

    named = _among(table, free, Role.TIME)
    dated = [header for header in named if is_dated(header, 0.3)]
    if dated and meaning(dated[0]).rank < 2:
        return dated[0]
    alike = [header for header in dated if meaning(header).rank == 2] or [
        header
        for header in _among(table, free, *_OPEN, Role.SKU)
        if table.filled(header) > 0.5
        and is_dated(header, 0.7)
        and not _are_plain_numbers(table.sample[header])
    ]
    if alike:
        return max(alike, key=lambda header: _review_time_merit(table, header))
    # The time of purchase is the last resort, and a column of 3天前 is named so that the user is told of it.
    return next(iter(dated), "") or next((header for header in named if meaning(header).rank < 3), "")


def _are_plain_numbers(cells: list[str]) -> bool:
    """Counts and ids can pass for Excel's or Unix's times."""
    if not all(cell.isdigit() for cell in cells):
        return False
    return len(cells[0]) not in (8, 10, 13, 14) or len({cell[:6] for cell in cells}) < min(3, len(cells))


def _review_time_merit(table: Table, header: str) -> tuple[bool, bool, float]:
    """Few rows have a follow-up's time, a scrape's lie within a day, and a purchase precedes its review."""
    times = [time.toordinal() for time in map(parse_time, table.sample[header]) if time] or [0]
    return table.filled(header) > 0.8, max(times) - min(times) > 1, median(times)


def _rating(table: Table, free: list[str], found: Columns) -> str:
    def is_rating(header: str) -> bool:
        cells, (role, rank) = table.sample[header], meaning(header)
        rated, is_numeric = share(cells, stars), share(cells, is_typed) > 0.5 and "star" not in cells[0]
        # 1 beside 0 or -1 is a label, as in Taobao's `rate`; 1 to 10 is another scale.
        varies = any((stars(cell) or 0) > 1 for cell in cells)
        if role is Role.RATING and rank < 2:
            off_scale = share(cells, lambda cell: cell in ("6", "7", "8", "9", "10"))
            return rated >= 0.5 and off_scale < 0.1 and (varies or not {"0", "-1"} & set(cells))
        if not is_numeric:
            return (
                rated >= 0.8
                and table.filled(header) > 0.5
                and (role is not Role.LABEL or not cells[0].isascii())
            )
        if role is Role.UNNAMED:
            is_index = len(cells) > 1 and cells == [str(number + 1) for number in range(len(cells))]
            return (
                rated >= 0.95 and table.filled(header) > 0.8 and not is_index and (varies or bool(found.time))
            )
        return (
            role in (Role.RATING, Role.TEXT) and rated >= 0.8 and max(stars(cell) or 0 for cell in cells) > 3
        )

    headers = _among(table, free, Role.RATING, Role.TEXT, *_OPEN, Role.LABEL, Role.OTHER)
    ratings = [header for header in headers if table.sample[header] and is_rating(header)]
    if ratings and meaning(ratings[0]).role is Role.UNNAMED:
        ratings.sort(key=lambda header: -len(set(table.sample[header])))
    return min(ratings, key=lambda header: is_band(table.sample[header][0]), default="")


def unread_ratings(table: Table) -> str:
    """A column headed as stars that holds something else, such as marks out of ten, but no model's score."""
    for header in table.named(Role.RATING):
        cells = table.sample[header]
        is_score = share(cells, lambda cell: cell.startswith("0")) > 0.5
        if meaning(header).rank == 0 and cells and not is_score and share(cells, stars) < 0.9:
            return header
    return ""


def _follow_up(table: Table, free: list[str], found: Columns) -> str:
    named = [
        header for header in _among(table, free, Role.FOLLOW_UP) if share(table.sample[header], is_typed) < 1
    ]
    if named:
        # Few rows have one, so the sample may show none.
        return max(named, key=lambda header: table.cells[header].str.len().sum())
    for header in _among(table, free, Role.UNNAMED):
        cells = table.sample[header]
        is_said = (
            share(cells, lambda cell: is_speech(cell) and len(cell) > 5 and not is_merchant_speech(cell))
            > 0.6
        )
        if is_said and table.filled(header) < 0.6 and len(set(cells)) > 0.7 * len(cells):
            return header
    return ""


def _product(table: Table, free: list[str], found: Columns) -> str:
    sample = table.sample
    for header in _among(table, free, Role.PRODUCT, Role.PRODUCT_ID):
        cells, (role, rank) = sample[header], meaning(header)
        if role is Role.PRODUCT and (
            share(cells, _SPECIFICATION.search) > 0.5
            or (rank and (not _repeats(cells) or share(cells, is_starred_name) > 0.3))
        ):
            continue  # 产品 often heads the SKU, and 标题 a review's own title or its writer
        if role is Role.PRODUCT_ID and rank == 2 and share(cells, PRODUCT_LINK.search) < 0.5:
            continue
        if set(cells) - {"0"} and not _names_each_review(table, header, found):
            return header
    titles = [
        header
        for header in _unnamed_labels(table, free)
        if share(sample[header], _SPECIFICATION.search) < 0.5 and mean(map(len, sample[header])) >= 6
    ]
    return max(titles, key=lambda header: _title_merit(sample[header]), default="")


def _title_merit(cells: list[str]) -> tuple[bool, float]:
    return not is_typed(cells[0]), mean(map(len, cells)) / len(set(cells))


def _names_each_review(table: Table, header: str, found: Columns) -> bool:
    """Some scrapers save the review's id under 商品id."""
    cells = table.sample[header]
    reviews = len(set(table.sample.get(found.text or "", ())))
    is_serial = all(cell.isdigit() and len(cell) == len(cells[0]) > 9 for cell in cells)
    return is_serial and len(set(cells)) >= max(3, 0.98 * reviews)


def _repeats(cells: list[str]) -> bool:
    return len(set(cells)) <= max(1, len(cells) / 2)


def _unnamed_labels(table: Table, free: list[str]) -> list[str]:
    """Columns with no header whose few values recur, and say nothing of the shopper."""

    def is_label(cell: str) -> bool:
        is_id = (cell.isdigit() and len(cell) >= 6) or PRODUCT_LINK.search(cell)
        return bool(is_id) or not (is_typed(cell) or _ABOUT_SHOPPER.search(cell) or is_merchant_speech(cell))

    return [
        header
        for header in _among(table, free, Role.UNNAMED)
        if table.filled(header) > 0.7
        and _repeats(table.sample[header])
        and share(table.sample[header], is_label) > 0.8
    ]


def _sku(table: Table, free: list[str], found: Columns) -> tuple[str, ...]:
    sample = table.sample
    named = [header for header in _among(table, free, Role.SKU) if (table.cells[header] != "").any()]
    if named:
        rank = meaning(named[0]).rank
        # Colour and size are the parts of one SKU.
        return tuple(header for header in named if meaning(header).rank == 1) if rank == 1 else (named[0],)
    for header in _among(table, free, Role.PRODUCT, *_OPEN):
        if share(sample[header], _SPECIFICATION.search) > 0.5:
            return (header,)
    return tuple(
        header for header in _unnamed_labels(table, free) if share(sample[header], _VARIANT.search) > 0.5
    )


# In this order: each takes its column from those after it, and may lean on what is already found.
_FINDERS: dict[str, Callable[[Table, list[str], Columns], Any]] = {
    "text": _text,
    "time": _time,
    "rating": _rating,
    "follow_up": _follow_up,
    "product": _product,
    "sku": _sku,
}
