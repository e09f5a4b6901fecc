"""Reads a file of reviews, however a scraper saved it."""

import re
from typing import NamedTuple

import pandas as pd

from engine.errors import Message, NoColumnError
from engine.limits import MAX_TEXT_LENGTH
from engine.privacy import mask
from engine.readers import texts
from engine.readers.cells import EMPTY, by_distinct, is_empty, matches, share
from engine.readers.columns import PRODUCT_LINK, find_columns, headers_in, no_column, unread_ratings
from engine.readers.formats import read_tables
from engine.readers.headers import Role, meaning
from engine.readers.identity import find_origins
from engine.readers.results import Columns, Rejected, ReviewFile, Totals
from engine.readers.stars import stars
from engine.readers.table import Table
from engine.readers.times import beside_date, read_times

LONGEST_NAME = 300

_FOOTER = Message("The row is a total or a note, not a review.", "该行是合计或说明，不是评论。")
_PAGE_TITLE = re.compile(
    r"【[^【】]*(?:行情|报价|价格|评测)[^【】]*】\s*-\s*京东.*|-(?:京东|淘宝网|tmall\.com天猫)$"
)
_COUNT = re.compile(r"(\d{1,12}(?:\.\d+)?)(万?)\+?")


class _Part(NamedTuple):
    """What one table gave."""

    reviews: pd.DataFrame
    origins: pd.DataFrame
    rejected: list[Rejected]
    totals: dict[str | None, Totals]
    notes: list[Message]


def read_reviews(data: bytes, name: str, columns: Columns | None = None) -> ReviewFile:
    """`columns` holds the user's own choices; the rest are found by header and by content."""
    tables = read_tables(data, name)
    del data  # frees it, unless the caller keeps it
    sheets = _review_sheets(tables, columns or Columns(), name)
    parts = [_read(table, found, name) for table, found in sheets]
    first, found = sheets[0]
    if not any(len(part.reviews) for part in parts):
        reason = parts[0].rejected[0].reason
        raise NoColumnError(
            f"{name}: no row holds a review in column {found.text}. {reason.en}",
            f"{name}：“{found.text}”列里没有可读的评论。{reason.zh}",
            first.headers,
        )
    return ReviewFile(
        name=name,
        reviews=pd.concat([part.reviews for part in parts], ignore_index=True),
        rejected=tuple(row for part in parts for row in part.rejected),
        columns=found,
        headers=first.headers,
        totals={product: totals for part in parts for product, totals in part.totals.items()},
        notes=tuple(note for part in parts for note in part.notes),
        origins=pd.concat([part.origins for part in parts], ignore_index=True),
    )


def _review_sheets(tables: list[Table], chosen: Columns, name: str) -> list[tuple[Table, Columns]]:
    """The tables of reviews, without the sheets of notes and sums beside them."""
    known = {header for table in tables for header in table.headers}
    for header in (header for value in vars(chosen).values() for header in headers_in(value)):
        if header not in known:
            raise no_column(
                name, tables, (f"is named {header}", f"名为“{header}”"), ("Choose one.", "请从中选择。")
            )
    sheets = [(table, found) for table in tables if (found := find_columns(table, chosen)).text]
    if not sheets:
        remedy = (
            "Head it 评论内容, or name it with --text-column.",
            "请把该列的表头改为“评论内容”，或用 --text-column 指定。",
        )
        raise no_column(name, tables, ("holds review text", "评论内容所在"), remedy)

    def is_sure(found: Columns) -> bool:
        is_named = found.text == chosen.text or meaning(found.text or "").role is Role.TEXT
        return is_named or bool(found.time or found.rating)

    return [sheet for sheet in sheets if is_sure(sheet[1])] or sheets


def _read(table: Table, columns: Columns, name: str) -> _Part:
    blank = pd.Series("", table.cells.index, dtype="str")

    def cells(header: str | None) -> pd.Series:
        return table.cells[header] if header else blank

    text = texts.read_texts(cells(columns.text))
    follow_up = texts.read_follow_ups(cells(columns.follow_up)) if columns.follow_up else blank
    if len(inline := texts.split_follow_ups(text)):
        text, follow_up = text.copy(), follow_up.copy()
        text[inline.index] = inline["text"]
        inline = inline[follow_up[inline.index] == ""]
        follow_up[inline.index] = inline["follow_up"]

    origins = find_origins(table, text)
    time = read_times(cells(columns.time), name)
    rating = by_distinct(cells(columns.rating), stars, "Int8")
    is_silent = (text == "") & (follow_up == "")
    # Where reviews are dated, stars with no date are the sheet's own average.
    is_rated = rating.notna() & time.notna() if columns.time else rating.notna()
    placeholder = texts.is_placeholder(text) | (is_silent & is_rated)
    reviews = pd.DataFrame(
        {
            "row": table.cells.index,
            "text": text,
            "rating": rating,
            "time": time,
            "product": by_distinct(cells(columns.product), _product, "str"),
            "sku": by_distinct(_sku_cells(table, columns, blank), _sku, "str"),
            "follow_up": follow_up.mask(follow_up == ""),
            "placeholder": placeholder,
            "scorable": ~placeholder & (text != ""),
        }
    )

    is_footer = rating.isna() & time.isna() & matches(text, texts.FOOTER)
    faults = {
        texts.NO_TEXT: is_silent & (~placeholder | bool(is_silent.all())),
        texts.TOO_LONG: (text.str.len() > MAX_TEXT_LENGTH) | (follow_up.str.len() > MAX_TEXT_LENGTH),
        # A shopper may write ----- too, so plain lines have rules and page numbers only if they recur.
        _FOOTER: is_footer & (len(table.headers) > 1 or is_footer.sum() > max(2, len(text) / 50)),
    }
    quoted = [header for value in vars(columns).values() for header in headers_in(value)]
    kept, rejected = table.sift(faults, quoted)
    notes = [
        *_unread(cells(columns.rating or unread_ratings(table))[kept & rating.isna()], ("stars", "星级")),
        *_unread(cells(columns.time)[kept & time.isna()], ("a date", "日期")),
    ]
    totals = _totals(table, reviews["product"])
    if not kept.all():  # choosing rows copies them
        reviews, origins = reviews[kept], origins[kept]
    return _Part(reviews, origins, rejected, totals, notes)


def _name(cell: str) -> str | None:
    name = " ".join(texts.restored(cell).split())[:LONGEST_NAME]
    return None if name in EMPTY else name


def _product(cell: str) -> str | None:
    if link := PRODUCT_LINK.search(cell):
        return link[1]
    return _name(re.sub(r"^'?(\d+)(?:\.0)?$", r"\1", _PAGE_TITLE.sub("", cell.strip()[: 2 * LONGEST_NAME])))


def _sku(cell: str) -> str | None:
    return _name(re.sub(r"^\s*已购[:：]?", "", cell))


def _sku_cells(table: Table, columns: Columns, blank: pd.Series) -> pd.Series:
    joined = blank
    for header in columns.sku or ():
        joined = joined + " " + table.cells[header].mask(is_empty(table.cells[header]), "")
    if not columns.sku and columns.time and share(table.sample[columns.time], beside_date) > 0.2:
        return by_distinct(table.cells[columns.time], beside_date, "str")
    return joined


def _totals(table: Table, products: pd.Series) -> dict[str | None, Totals]:
    bands = [table.named(role)[:1] for role in (Role.GOOD_COUNT, Role.NEUTRAL_COUNT, Role.BAD_COUNT)]
    if not all(bands):
        return {}
    counts = pd.DataFrame(
        {header: by_distinct(table.cells[header], _count, "Int64") for (header,) in bands}
    ).dropna()
    counts = counts[counts.sum(axis="columns") > 0]
    latest = products[counts.index].fillna("").drop_duplicates(keep="last")
    return {product or None: Totals(*map(int, counts.loc[row])) for row, product in latest.items()}  # type: ignore[call-overload]


def _count(cell: str) -> int | None:
    found = _COUNT.fullmatch(cell.strip().replace(",", ""))
    return round(float(found[1]) * (10_000 if found[2] else 1)) if found else None


def _unread(cells: pd.Series, what: tuple[str, str]) -> list[Message]:
    """Tells of the filled cells that gave no value. Their reviews are kept."""
    cells = cells[~is_empty(cells)]
    if cells.empty:
        return []
    row, example = cells.index[0], mask(texts.restored(cells.iloc[0].strip()[:30]))
    return [
        Message(
            f"Column {cells.name} could not be read as {what[0]} in {len(cells):,} of its rows, such as "
            f"row {row} ({example}). Those reviews are kept without it.",
            f"“{cells.name}”列有 {len(cells):,} 行无法识别为{what[1]}，如第 {row} 行（{example}）。"
            f"这些评论仍会保留，但没有{what[1]}。",
        )
    ]
