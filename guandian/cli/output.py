"""What commands print: JSON Lines for programs, lines and tables for people, progress on standard error."""

import locale
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Annotated

import orjson
import typer

from engine.errors import Message

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON Lines, and nothing else.")]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """A terminal would obey the escape sequences in a review."""
    return _CONTROLS.sub(" ", text)


def _plain(value: object) -> object:
    """orjson passes on subclasses of the types that it knows: named tuples and pandas' timestamps."""
    if isinstance(value, date):
        return value.isoformat() if value == value else None  # NaT differs from itself
    if hasattr(value, "_asdict"):
        return value._asdict()
    raise TypeError(type(value))


def emit(rows: Iterable[object]) -> None:
    """Prints each dict or dataclass as a line of JSON."""
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    sys.stdout.flush()
    sys.stdout.buffer.writelines(orjson.dumps(row, _plain, options) for row in rows)
    sys.stdout.buffer.flush()


def say(text: str = "") -> None:
    print(harmless(text), flush=True)


def said(message: Message) -> str:
    """In the user's language. Windows sets no LANG, and names its locale in words."""
    name = os.environ.get("LANG") or locale.getlocale()[0] or ""
    return message.say("zh" if name.startswith(("zh", "Chinese")) else "en")


def warn(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(Text(header), overflow="fold") for header in headers]
    shown = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        shown.add_row(*(Text("" if cell is None else harmless(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(shown)


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Gives `report(done, total)`, which draws a bar where standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(harmless(description)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
