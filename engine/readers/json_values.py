"""The values in JSON, JSON Lines, JSONP pages and the printed dictionaries of Python scrapers."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

import orjson

from engine.errors import TooLargeError, UserError
from engine.limits import MAX_JSON_DEPTH

BROKEN = object()

_OPENING = r"""\{\s*["'}]|\[\s*(?:\{\s*["'}]|\[|["'\]])"""
_BARE, _QUOTED = r"[A-Za-z\d.()-]+,\s*", r"""(?:"[^\n]*"|'[^\n]*')\s*"""
# A printed row: ('很好', 5) or [1, '很好'].
_ROW = rf"(?:\[?\(|\[)\s*(?:(?:{_BARE})*{_QUOTED}[,\]]|(?:{_BARE})+{_QUOTED}\))"
_STRING = r'"[\w (\[]*\{(?:\\[nt]|\s)*\\"'  # a page that was dumped as a string
_OPENER = re.compile(rf"{_OPENING}|[\[{{]\s*$|^(?:\s+(?=\())?{_ROW}|^{_STRING}")
_LOOKS_LIKE_JSON = re.compile(
    r"""\s*(?:\{\s*(?:"[^"\n]*"\s*:|'[^'\n]*'\s*:|\})|\[\s*[\[{\]])"""
    rf"|\s*{_ROW}|{_STRING}"
    rf"|(?:[^\n]*\n){{1,6}}?(?=\(.*\)\s*\n\(){_ROW}"  # tuples under a title
    r"""|(?:[^\n]*\n){0,3}?(?:[^\n,]*\w\(\s*|[^\n,"]*)\{\s*"\w+"\s*:"""
)
_PRINTED_TIME = re.compile(r"datetime\.date(?:time)?\((\d+(?:, \d+){2,6})\)")  # as database drivers give it
_DECODER = json.JSONDecoder(strict=False)
# Python's parser needs about a hundred times a line's size in memory.
_LONGEST_LITERAL = 2_000_000


def looks_like_json(head: str) -> bool:
    return _LOOKS_LIKE_JSON.match(head[:2000]) is not None


def json_values(text: str, name: str) -> list[Any]:
    """Every value, or an error that names the first broken line."""
    values = []
    for line, value in scan_json(text, name):
        if value is BROKEN:
            raise invalid_json(name, line)
        values.append(value)
    return values


def scan_json(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each value with its line number. A line that holds no whole value gives BROKEN and spoils no other."""
    start, number = 0, 1
    while start < len(text):
        stop = text.find("\n", start) + 1 or len(text)
        line = text[start:stop]
        try:
            values, open_at = _in_line(line)
            if open_at is not None:
                value, stop = _DECODER.raw_decode(text, start + open_at)
                values.append(value)
        except RecursionError as error:
            raise _too_deep(name) from error
        except ValueError as error:
            raise invalid_json(name, getattr(error, "lineno", number)) from error
        may_be_deep = open_at is not None or line.count("{") + line.count("[") > MAX_JSON_DEPTH
        if may_be_deep and _is_too_deep(values):
            raise _too_deep(name)
        yield from ((number, value) for value in values)
        number += text.count("\n", start, stop)
        start = stop


def _in_line(line: str) -> tuple[list[Any], int | None]:
    """The line's values, and where one opens that goes on below."""
    if line.startswith("{") and len(line) < _LONGEST_LITERAL:
        try:
            return [orjson.loads(line)], None
        except orjson.JSONDecodeError:
            pass
    values: list[Any] = []
    at = 0
    while opener := _OPENER.search(line, at):
        try:
            value, at = _DECODER.raw_decode(line, opener.start())
        except ValueError:
            value = literal(line[opener.start() :])
            if value is BROKEN and line.rstrip().endswith(("{", "[", ",")):
                return values, opener.start()
            at = len(line)
        values += _in_line(value)[0] if isinstance(value, str) else [value]
    return values, None


def literal(text: str) -> Any:
    """A dictionary, list or tuple as Python prints it, or BROKEN."""
    if len(text) > _LONGEST_LITERAL:
        return BROKEN
    try:
        with warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(_PRINTED_TIME.sub(_quoted_time, text).strip().removesuffix(","))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return BROKEN
    if isinstance(value, list | tuple):
        return [list(item) if isinstance(item, tuple) else item for item in value]
    return value if isinstance(value, dict) else BROKEN


def _quoted_time(found: re.Match[str]) -> str:
    return "'{}-{}-{} {}:{}:{}'".format(*found[1].split(", "), 0, 0, 0)


def _is_too_deep(level: list[Any]) -> bool:
    for _ in range(MAX_JSON_DEPTH):
        children = (
            value.values() if isinstance(value, dict) else value for value in level if value is not BROKEN
        )
        level = [child for inner in children for child in inner if isinstance(child, dict | list)]
    return bool(level)


def invalid_json(name: str, line: int) -> UserError:
    return UserError(
        f"{name}: the JSON is damaged or cut short at line {line}. Save or download the file again.",
        f"{name}：JSON 在第 {line} 行损坏或不完整。请重新保存或下载。",
    )


def _too_deep(name: str) -> TooLargeError:
    return TooLargeError(
        f"{name}: the JSON is nested past the limit of {MAX_JSON_DEPTH} levels. Save a flat list instead.",
        f"{name}：JSON 的嵌套超过了 {MAX_JSON_DEPTH} 层的上限。请把记录保存为不嵌套的列表。",
    )
