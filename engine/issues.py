"""Groups complaints into named issues: 发霉, 长毛 and 霉变 are one. The kinds are listed in issues.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from engine.errors import Message
from engine.labels import ASPECTS, Opinion
from engine.negation import asserted
from engine.text import normalise
from engine.wording import NAMES

_NOT = "(?:[不没无](?:是|太|够|怎么|咋|算|很|大|那么|特别|非常|有|什么|啥|任何|多少|一点儿?){0,3})"
_CLAUSE_REACH = 20
_CLAUSE_HEAD = re.compile(r"[^,。!?;~ ]*$")
_CLAUSE_TAIL = re.compile(r"[^,。!?;~ ]*")


@cache
def _kinds() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _patterns(aspect: str) -> list[tuple[str, re.Pattern[str]]]:
    patterns = []
    for issue, kind in _kinds().items():
        parts = [words for aspects, words in kind.get("within", {}).items() if aspect in aspects.split()]
        if source := "|".join(filter(None, [kind.get("words"), *parts])):
            patterns.append((issue, re.compile(source.replace("¬", _NOT).replace("…", ".{0,5}"))))
    return patterns


def name_issue(text: str, opinion: Opinion) -> str | None:
    """The issue of a complaint, from its own words or else from its clause. None for any other opinion.

    A complaint that names no known fault (质量太差) gets its aspect as its issue.
    """
    if opinion.polarity != "negative":
        return None
    first = max(opinion.start - _CLAUSE_REACH, 0)
    near = normalise(text[first : opinion.end + _CLAUSE_REACH])
    start, end = opinion.start - first, opinion.end - first
    head, tail = _CLAUSE_HEAD.search(near, 0, start), _CLAUSE_TAIL.match(near, end)
    clause = (head.start() if head else start, tail.end() if tail else end)
    for stretch in dict.fromkeys([(start, end), clause]):
        for issue, pattern in _patterns(opinion.aspect):
            if pattern.search(near, *stretch) and asserted(pattern, near, *stretch):
                return issue
    return opinion.aspect


def issues() -> tuple[str, ...]:
    return (*_kinds(), *ASPECTS)


def is_named(issue: str) -> bool:
    """Whether the issue is a particular fault, and not the rest of an aspect's complaints."""
    return issue not in ASPECTS


def issue_name(issue: str) -> Message:
    if is_named(issue):
        return Message(*_kinds()[issue]["name"])
    return Message(f"{NAMES[issue].en}, unspecified", f"{NAMES[issue].zh}（未细说）")
