"""Rewrites the tables of database exports and of Markdown as ordinary delimited text."""

import re

import pyarrow as pa
import pyarrow.compute as pc

_PARTS = r"\n,\t;|"
_DOUBLED_CELL = rf'"(?:[^"]|"")*"|[^"{_PARTS}]*'
_ESCAPED_CELL = rf'"(?:[^"\\]|\\.)*"|(?:[^"\\{_PARTS}]|\\.)*'
_SURE_ESCAPE = rf"\\[\\Nnrt'{_PARTS}]"
_WHOLLY_ESCAPED_CELL = rf'"(?:[^"\\\n]|{_SURE_ESCAPE})*"|(?:[^"\\{_PARTS}]|{_SURE_ESCAPE})*'
# \N for an empty cell, or a backslash before a line break inside quotes.
_SIGN_OF_ESCAPES = rf'(?:\A|[{_PARTS}])(?:\\N(?:[{_PARTS}]|\z)|"[^"\n]*\\\n)'
_QUOTED_OR_ESCAPE = re.compile(rb'"((?:[^"\\]++|\\.)*+)"|\\(.)', re.DOTALL)
_ESCAPE = re.compile(rb"\\(.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t"} | {
    bytes([mark]): bytes([mark]) for mark in b"\"'\\\n\t,;|"
}
_FENCE = re.compile(rb"^```\w*$", re.MULTILINE)
_RULE = re.compile(rb"^(?=.*\|) *\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *$", re.MULTILINE)


def as_ordinary(data: bytes) -> bytes:
    if _FENCE.search(data[:6000].partition(b'"')[0]):
        data = _FENCE.sub(b"", data)
    if _is_escaped(data):
        return _QUOTED_OR_ESCAPE.sub(_with_doubled_quotes, data)
    return _without_markdown(data) if _is_markdown(data[:6000]) else data


def is_made_of(data: bytes, cell: str, parts: str = _PARTS) -> bool:
    """Whether the whole file is such cells, with one of `parts` between each two."""
    return _holds(data, rf"(?s)\A(?:{cell})(?:[{parts}](?:{cell}))*\z")


def _holds(data: bytes, pattern: str) -> bool:
    whole = pa.LargeBinaryArray.from_buffers(
        pa.large_binary(), 1, [None, pa.array([0, len(data)]).buffers()[1], pa.py_buffer(data)]
    )
    return pc.match_substring_regex(whole, pattern)[0].as_py()


def _is_escaped(data: bytes) -> bool:
    """Shoppers draw faces with backslashes, so it takes a sign that only a database leaves."""
    if b'\\"' in data:
        return is_made_of(data, _ESCAPED_CELL) and not is_made_of(data, _DOUBLED_CELL)
    has_escapes = b"\\" in data and _holds(data, r"\\[^N]")
    return has_escapes and _holds(data, _SIGN_OF_ESCAPES) and is_made_of(data, _WHOLLY_ESCAPED_CELL)


def _with_doubled_quotes(found: re.Match[bytes]) -> bytes:
    """Any other backslash stays: in \\N it marks an empty cell, and in \\(^o^)/ it is the shopper's."""
    if found[1] is None:  # outside quotes, only as an entity does a mark not end its cell
        return b"&#%d;" % ord(_ESCAPED[found[2]]) if found[2] in _ESCAPED else found[0]
    cell = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[0]), found[1])
    return b'"%s"' % cell.replace(b'"', b'""')


def _is_markdown(head: bytes) -> bool:
    """A rule under a table's first line, and not inside a quoted text."""
    if not (rule := _RULE.search(head)):
        return False
    above = head[: rule.start()]
    *titles, header = above.rstrip().split(b"\n")
    return b"|" in header and b"|" not in b"".join(titles[-1:]) and above.count(b'"') % 2 == 0


def _without_markdown(data: bytes) -> bytes:
    """A text's own bars and quotes become entities, which are unescaped with the rest."""
    data = _RULE.sub(b"", data).replace(b"\\|", b"&#124;").replace(b'"', b"&quot;")
    data = re.sub(rb"<br ?/?>", b"&#10;", data)
    rows = (line.strip().removeprefix(b"|").removesuffix(b"|") for line in data.split(b"\n"))
    return b"\n".join(b"|".join(map(bytes.strip, row.split(b"|"))) for row in rows)
