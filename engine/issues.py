"""Groups complaints into named issues: 发霉, 长毛 and 霉变 are one. The kinds are listed in issues.toml."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import Message
from engine.labels import ASPECTS, Opinion
from engine.negation import asserted
from engine.text import normalise, words
from engine.wording import NAMES

_NOT = "(?:[不没无](?:是|太|够|怎么|咋|算|很|大|那么|特别|非常|有|什么|啥|任何|多少|一点儿?){0,3})"
_IN_CLAUSE = "[^,。!?;~ ]"
_CLAUSE_REACH = 20
_CLAUSE_HEAD = re.compile(f"{_IN_CLAUSE}*$")
_CLAUSE_TAIL = re.compile(f"{_IN_CLAUSE}*")
_RESERVATION = re.compile("太|有[点些]|[偏略稍差]|比较|就是|不(?!错)|[坏破烂慢漏霉虫]")


class Complaint(NamedTuple):
    issue: str
    start: int
    end: int


@cache
def _kinds() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _patterns(aspect: str | None) -> list[tuple[str, re.Pattern[str]]]:
    """For a complaint about the aspect; with None, for a text in which no complaint is known."""
    patterns = []
    for issue, kind in _kinds().items():
        within = (own for aspects, own in kind.get("within", {}).items() if aspect in aspects.split())
        if source := "|".join(filter(None, [kind.get("words"), aspect and kind.get("about"), *within])):
            patterns.append((issue, re.compile(source.replace("~", _IN_CLAUSE).replace("¬", _NOT))))
    return patterns


def name_issue(text: str, opinion: Opinion) -> str:
    """The issue of a negative opinion, from its own words or else from its clause.

    One that names no known fault (质量太差) gets its aspect as its issue.
    """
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


def find_complaints(text: str, opinions: Iterable[Opinion], sentiment: str | None) -> list[Complaint]:
    """One for each issue that the text complains of. `sentiment` is None if a person gave the opinions.

    A model's opinions are checked against the text's sentiment. In a positive text, a complaint must name
    a fault and sound like one. In any other, words that are a complaint by themselves count too, since many,
    such as 虚假宣传, belong to no aspect.
    """
    negative = (each for each in opinions if each.polarity == "negative")
    found = [Complaint(name_issue(text, each), each.start, each.end) for each in negative]
    if sentiment == "positive":
        found = [
            each for each in found if is_named(each.issue) and _RESERVATION.search(text, each.start, each.end)
        ]
    elif sentiment:
        found += _plain_complaints(normalise(text))
    firsts = {each.issue: each for each in reversed(found)}
    return sorted(_in_whole_words(text, firsts.values()), key=lambda each: each.start) if found else []


def _in_whole_words(text: str, complaints: Iterable[Complaint]) -> Iterator[Complaint]:
    tokens = words(text)
    for issue, start, end in complaints:
        touched = [token for token in tokens if token.start < end and start < token.end]
        yield Complaint(issue, *((touched[0].start, touched[-1].end) if touched else (start, end)))


def with_plain_complaints(
    text: str, opinions: tuple[Opinion, ...], sentiment: str | None
) -> tuple[Opinion, ...]:
    """The opinions, and one more for each issue that only the text's words gave, for a person to check."""
    covered = {each.issue for each in find_complaints(text, opinions, None)}
    return opinions + tuple(
        Opinion(_kinds()[issue].get("aspect", "quality"), "negative", start, end)
        for issue, start, end in find_complaints(text, opinions, sentiment)
        if issue not in covered
    )


def _plain_complaints(text: str) -> Iterator[Complaint]:
    taken: list[tuple[int, int]] = []
    for issue, pattern in _patterns(None):
        match = asserted(pattern, text) if pattern.search(text) else None
        if match and not any(start < match.end() and match.start() < end for start, end in taken):
            taken.append(match.span())
            yield Complaint(issue, *match.span())


def issues() -> tuple[str, ...]:
    return (*_kinds(), *ASPECTS)


def is_named(issue: str) -> bool:
    """Whether the issue is a particular fault, and not the rest of an aspect's complaints."""
    return issue not in ASPECTS


def issue_name(issue: str) -> Message:
    if is_named(issue):
        return Message(*_kinds()[issue]["name"])
    return Message(f"{NAMES[issue].en}, unspecified", f"{NAMES[issue].zh}（未细说）")
