"""Rewrites the tables of database exports and of Markdown as ordinary delimited text."""

import re

import pyarrow as pa
import pyarrow.compute as pc

_PARTS = r"\n,\t;|"
_DOUBLED_CELL = rf'"(?:[^"]|"")*"|[^"{_PARTS}]*'
_ESCAPED_CELL = rf'"(?:[^"\\]|\\.)*"|(?:[^"\\{_PARTS}]|\\.)*'
_QUOTED_OR_ESCAPE = re.compile(rb'"((?:[^"\\]++|\\.)*+)"|\\(.)', re.DOTALL)
_ESCAPE = re.compile(rb"\\(.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t"} | {bytes([mark]): bytes([mark]) for mark in b"\"'\\\n"}
_RULE = re.compile(rb"^(?=.*\|) *\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$", re.MULTILINE)


def as_ordinary(data: bytes) -> bytes:
    if b'\\"' in data and is_made_of(data, _ESCAPED_CELL) and not is_made_of(data, _DOUBLED_CELL):
        return _QUOTED_OR_ESCAPE.sub(_with_doubled_quotes, data)
    head = data[:6000]
    if (rule := _RULE.search(head)) and b"|" in head[: rule.start()].rstrip().rpartition(b"\n")[2]:
        return _without_markdown(data)
    return data


def is_made_of(data: bytes, cell: str, parts: str = _PARTS) -> bool:
    """Whether the whole file is such cells, with one of `parts` between each two."""
    whole = pa.LargeBinaryArray.from_buffers(
        pa.large_binary(), 1, [None, pa.array([0, len(data)]).buffers()[1], pa.py_buffer(data)]
    )
    return pc.match_substring_regex(whole, rf"(?s)\A(?:{cell})(?:[{parts}](?:{cell}))*\z")[0].as_py()


def _with_doubled_quotes(found: re.Match[bytes]) -> bytes:
    """Any other backslash stays: in \\N it marks an empty cell, and in \\(^o^)/ it is the shopper's."""
    if found[1] is None:
        return _ESCAPED.get(found[2], found[0])
    cell = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[0]), found[1])
    return b'"%s"' % cell.replace(b'"', b'""')


def _without_markdown(data: bytes) -> bytes:
    """A text's own bars and quotes become entities, which are unescaped with the rest."""
    data = re.sub(rb"(?m)^```\w*$", b"", _RULE.sub(b"", data))
    data = data.replace(b"\\|", b"&#124;").replace(b'"', b"&quot;").replace(b"<br>", b"&#10;")
    rows = (line.strip().removeprefix(b"|").removesuffix(b"|") for line in data.split(b"\n"))
    return b"\n".join(b"|".join(map(bytes.strip, row.split(b"|"))) for row in rows)
