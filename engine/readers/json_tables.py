"""Finds the records in JSON of any shape, and lays them out as a table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from engine import limits
from engine.errors import Message, UserError
from engine.readers.cells import as_text, grid, is_fact, share
from engine.readers.headers import Role, meaning
from engine.readers.json_values import BROKEN, invalid_json, json_values, literal, looks_like_json, scan_json
from engine.readers.results import Rejected
from engine.readers.table import Table, distinct_names, table_in

Path = tuple[str, ...]
Record = dict[Any, Any]

# What hangs on a review or a page and has a `content` or `text` of its own.
_ASIDE = re.compile(
    r"repl(?:y|ies)|answer|question|tags?(?:list|stat|$)|image|img|pic|video|回复", re.IGNORECASE
)
_INHERITED = (Role.PRODUCT, Role.PRODUCT_ID, Role.GOOD_COUNT, Role.NEUTRAL_COUNT, Role.BAD_COUNT)
_DATED = re.compile(r"20\d\d[-/]\d\d?[-/]\d[\d :]*").fullmatch
_MOST_BROKEN = 1000  # lines, once they outnumber the sound ones
_BROKEN_LINE = Message("The line is not valid JSON.", "该行不是有效的 JSON。")


def read_json(text: str, name: str) -> Table:
    """Rows are numbered by line in JSON Lines, and otherwise by their place among the records."""
    limits.check_shape(_count_records(text), 0, name)
    positions: dict[str, int] = {}
    groups: dict[Path, int] = {}
    group_of: list[int] = []
    merits: dict[int, tuple[bool, bool]] = {}
    broken: list[Rejected] = []
    has_rows, has_inner_json = _has_rows(text), '\\":' in text

    def rows() -> Iterator[tuple[int, list[str]]]:
        number = 0
        for line, value in scan_json(text, name):
            if value is BROKEN:
                broken.append(Rejected(line, "", _BROKEN_LINE))
                if len(broken) > max(_MOST_BROKEN, number):
                    raise invalid_json(name, broken[0].row)
                continue
            value = _opened(value, "", name) if has_inner_json else value
            is_row = isinstance(value, list) and (has_rows or _is_row(value))
            for path, record in _records([value] if is_row else value, (), {}):
                fields = _flat(record)
                group = groups.setdefault(path, len(groups))
                group_of.append(group)
                merits[group] = max(merits.get(group, (False, False)), _merit(tuple(fields)))
                places = [positions.setdefault(key, len(positions)) for key in fields]
                limits.check_shape(0, len(positions), name)
                row = [""] * len(positions)
                for at, cell in zip(places, fields.values(), strict=True):
                    row[at] = cell
                number = number + 1 if path else max(line, number + 1)
                yield number, row

    cells = grid(rows(), name)
    if broken and not group_of:
        raise invalid_json(name, broken[0].row)
    best = max(merits.values(), default=None)
    kept = {group for group, merit in merits.items() if merit == best}
    if best and not best[0]:
        kept = {Counter(group for group in group_of if group in kept).most_common(1)[0][0]}
    cells = cells.set_axis(distinct_names(list(positions)), axis="columns")
    if len(kept) < len(groups):
        cells = cells[[group in kept for group in group_of]]
        cells = cells.loc[:, (cells != "").any()]
        cells = cells if groups.get(()) in kept else cells.set_axis(range(1, len(cells) + 1))
    if all(header.isdigit() for header in cells.columns):  # rows saved as lists may start with a header
        return table_in(cells, tuple(broken))
    return Table(cells, tuple(broken))


def _count_records(text: str) -> int:
    """By what each record repeats, since an array cannot be parsed a part at a time."""
    if key := _text_key(text):
        return text.count(f'"{key}"')
    is_one_list_of_texts = re.match(r'\s*\[\s*"', text) and "\n[" not in text
    return text.count('",' if is_one_list_of_texts else "\n{")


def _text_key(text: str) -> str:
    keys = re.findall(r'"(\w+)"\s*:', text[:10_000])
    return next((key for key in keys if meaning(key).role is Role.TEXT), "")


def _opened(value: Any, key: Any, name: str) -> Any:
    """Parses the strings that hold reviews as JSON. A text that merely looks like JSON stays a text."""
    if isinstance(value, dict):
        return {key: _opened(inner, key, name) for key, inner in value.items()}
    if isinstance(value, list):
        return [_opened(inner, key, name) for inner in value]
    if not isinstance(value, str) or not looks_like_json(value):
        return value
    try:
        inner = _opened(json_values(value, name), "", name)
    except UserError:
        if _is_text(key, value) or not _text_key(value):
            return value
        raise
    merits = (_merit(tuple(map(str, record))) for _, record in _records(inner, (), {}))
    if not any(has_text and (is_rated or not _is_text(key, value)) for has_text, is_rated in merits):
        return value
    return inner[0] if len(inner) == 1 else inner


def _has_rows(text: str) -> bool:
    """Whether each line is one review's cells, not a page of texts. Only a column of many lines shows it."""
    rows = [row for row in map(literal, text[:50_000].split("\n")[:20]) if isinstance(row, list)]
    columns = zip(*([as_text(cell) for cell in row] for row in rows), strict=False)
    return text.startswith("(") or (len(rows) > 2 and any(share(cells, is_fact) > 0.6 for cells in columns))


def _is_row(value: list[Any]) -> bool:
    """A line may hold one review's cells as a list. A list of texts has no number or date among them."""
    return len(value) < 30 and any(
        isinstance(cell, int) or (isinstance(cell, str) and _DATED(cell)) for cell in value
    )


@lru_cache(maxsize=1024)
def _merit(keys: tuple[str, ...]) -> tuple[bool, bool]:
    """Whether these keys hold a text, and whether it is dated or rated, as a page's captions are not."""
    roles = {meaning(key).role for key in keys}
    return Role.TEXT in roles, bool(roles & {Role.TIME, Role.RATING, Role.LABEL})


def _records(value: Any, path: Path, context: Record) -> Iterator[tuple[Path, Record]]:
    if isinstance(value, list):
        for item in value:
            if isinstance(item, list) and not any(isinstance(cell, dict | list) for cell in item):
                yield (*path, "[]"), dict(enumerate(item))
            elif isinstance(item, dict | list):
                yield from _records(item, path, context)
            elif isinstance(item, str):
                key = path[-1] if path and meaning(path[-1]).role is Role.TEXT else "0"
                yield (*path, ""), {**context, key: item}
        return
    value = _as_records(value)
    if isinstance(value, list):
        yield from _records(value, path, context)
        return
    nested = {str(key): inner for key, inner in value.items() if isinstance(inner, dict | list)}
    if nested:
        nested = {key: inner for key, inner in nested.items() if _may_hold_records(key)}
    has_text = bool(nested) and any(_is_text(key, inner) for key, inner in value.items())
    if has_text:
        # A product's description may be called `content` too; its reviews are then in a list beside it.
        nested = {key: inner for key, inner in nested.items() if meaning(key).role is Role.TEXT and inner}
    elif nested and not any(map(_holds_text, nested.values())) and _merit(tuple(map(str, value)))[1]:
        nested = nested if any(meaning(key).role is Role.TEXT for key in nested) else {}
    if not nested:
        yield path, {**context, **value} if context else value
        return
    context = {**context, **_about_product(value)}
    for key, inner in nested.items():
        # Keys that are numbers or titles name a page or a product, not a kind of record.
        yield from _records(inner, (*path, key if key.isascii() and key.isalpha() else _kind(key)), context)


def _kind(key: str) -> str:
    return key if meaning(key).role is Role.TEXT else "*"


def _is_text(key: Any, value: Any) -> bool:
    return isinstance(value, str) and meaning(str(key)).role is Role.TEXT


def _holds_text(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_holds_text, value))
    return isinstance(value, dict) and any(_is_text(*item) or _holds_text(item[1]) for item in value.items())


@lru_cache(maxsize=1024)
def _may_hold_records(key: str) -> bool:
    return not _ASIDE.search(key) and meaning(key).role not in (Role.FOLLOW_UP, Role.LABEL)


def _as_records(value: Record) -> Record | list[Record]:
    """Turns the layouts of pandas' to_json and of Label Studio into plain records."""
    data = value.get("data")
    if isinstance(data, dict) and ("annotations" in value or "predictions" in value):
        return {**data, **_choice(value.get("annotations"))}
    if isinstance(data, list) and isinstance(names := value.get("columns"), list):
        return [dict(zip(map(str, names), row, strict=False)) for row in data if isinstance(row, list)]
    if not all(isinstance(inner, dict | list) for inner in value.values()):
        return value
    columns = [list(inner.values()) if isinstance(inner, dict) else inner for inner in value.values()]
    is_indexed = all(
        isinstance(inner, list) or str(next(iter(inner), "")).isdigit() for inner in value.values()
    )
    has_texts = any(
        _is_text(key, cell) for key, cells in zip(value, columns, strict=True) for cell in cells[:20]
    )
    if is_indexed and has_texts and len({len(cells) for cells in columns}) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    return value


def _choice(annotations: Any) -> Record:
    """The latest choice among a Label Studio task's annotations. Its predictions are no labels."""
    done = (annotation for annotation in _objects(annotations) if not annotation.get("was_cancelled"))
    values = _objects(
        [result.get("value") for annotation in done for result in _objects(annotation.get("result"))]
    )
    choices = [value["choices"] for value in values if value.get("choices")]
    return {"label": choices[-1]} if choices else {}


def _objects(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _about_product(page: Record) -> Record:
    """What a page says of its product, for each of its reviews to carry."""
    about: Record = {key: cell for key, cell in _flat(page).items() if meaning(key).role in _INHERITED}
    summary = page.get("productCommentSummary")
    if isinstance(summary, dict):
        # JD now sends 0 for the three counts, but still counts each star, and gives rounded counts as text.
        for band, stars in (("good", (4, 5)), ("general", (2, 3)), ("poor", (1,))):
            exact = _sum(summary.get(f"score{star}Count") for star in stars)
            about[f"{band}Count"] = exact or summary.get(f"{band}Count") or summary.get(f"{band}CountStr")
        about.setdefault("productId", summary.get("productId"))
    return about


def _sum(counts: Iterable[Any]) -> int:
    return sum(count for count in counts if isinstance(count, int))


def _flat(record: Record, prefix: str = "") -> dict[str, str]:
    """A nested field is named by its path, as in afterUserComment.content."""
    fields: dict[str, str] = {}
    for key, value in record.items():
        # MongoDB wraps a value as {"$date": ...}.
        name = prefix[:-1] if prefix and str(key).startswith("$") else f"{prefix}{key}"
        if isinstance(value, str):
            fields[name] = value
        elif isinstance(value, dict):
            if prefix.count(".") < 2:
                fields |= _flat(value, f"{name}.")
        elif not isinstance(value, list):
            fields[name] = as_text(value)
        elif not any(isinstance(item, dict | list) for item in value):
            fields[name] = " ".join(map(as_text, value))
        elif isinstance(value[0], dict) and meaning(name).role is Role.FOLLOW_UP:
            fields |= _flat(value[0], f"{name}.")
    return fields
