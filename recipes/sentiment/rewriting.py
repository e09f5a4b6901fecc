"""Unlabelled variations of reviews, for a teacher to judge. They show what each part of a text does."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence

import rjieba

Tagged = list[tuple[str, str]]
_CLAUSE = re.compile(r"[^，,。！!？?；;~～\s]+")
_JOINS = ("，",) * 8 + tuple(
    "。 ！ ，但是 ，可是 ，不过 ，就是 ，可惜 ，结果 ，好在 ，没想到 ，而且 ，但 ，总之".split()
)
_OPENERS = ("",) * 14 + tuple(
    "虽然 本来以为 之前 以前 都说 原本担心 说好的 听说 还以为 上次买的 别家的".split()
)
_NEGATORS = "不 不 不 不太 不够 不是很 并不 没那么 不怎么 算不上 毫不 不算 根本不 不会 没有 从来不".split()
_DEGREES = "很 挺 非常 特别 有点 比较 太 还算 超级 真 十分 略微".split()
_REPLACEABLE = {"n", "a", "v", "m", "nz", "vn", "i", "l", "z", "t", "d"}


class Rewriter:
    """Each method gives one new text, drawn from `texts`."""

    def __init__(self, texts: Sequence[str], seed: int) -> None:
        self.random = random.Random(seed)
        self.tagged: list[Tagged] = [rjieba.tag(text[:150]) for text in texts]
        self.clauses = [found for text in texts if (found := _CLAUSE.findall(text))]
        self.by_tag: dict[str, list[str]] = defaultdict(list)
        for text in self.tagged:
            for word, tag in text:
                self.by_tag[tag].append(word)

    def excerpt(self, most: int = 4) -> str:
        clauses = self.random.choice(self.clauses)
        start = self.random.randrange(len(clauses))
        return "，".join(clauses[start : start + self.random.randint(1, most)])[:80]

    def spliced(self, other: Callable[[], str] | None = None) -> str:
        parts = [self.excerpt(2), other() if other else self.excerpt(2)]
        self.random.shuffle(parts)
        return self.random.choice(_OPENERS) + self.random.choice(_JOINS).join(parts)

    def negated(self) -> str:
        """An excerpt that has lost a negator, or gained a negator or a degree."""
        text = self.excerpt(2)
        if (found := list(re.finditer("没有|不是|不|没", text))) and self.random.random() < 0.5:
            negator = self.random.choice(found)
            return text[: negator.start()] + text[negator.end() :]
        tagged = rjieba.tag(text)
        pieces = [word for word, _ in tagged]
        places = [place for place, (_, tag) in enumerate(tagged) if tag[0] == "a"]
        if places := places or [place for place, (_, tag) in enumerate(tagged) if tag == "v"]:
            place = self.random.choice(places)
            start = place - 1 if place and pieces[place - 1] in _DEGREES else place
            pieces[start:place] = [self.random.choice(_NEGATORS + _DEGREES)]
        return "".join(pieces)

    def reworded(self, source: "Rewriter | None" = None) -> str:
        """A whole text with some words dropped, and some swapped for others of their part of speech."""
        choice, chance = self.random.choice, self.random.random
        by_tag, rate = (source or self).by_tag, choice((0.08, 0.15, 0.3))
        return "".join(
            choice(by_tag[tag] or [word])
            if tag in _REPLACEABLE and chance() < rate * (1 + (tag == "n"))
            else word
            for word, tag in choice(self.tagged)
            if chance() > rate / 3
        )
