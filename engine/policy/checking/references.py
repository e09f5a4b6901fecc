"""Resolves a clause's references to its own document: 违反本条例第十条第二款, 前款, 前条."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.policy.checking.results import Span
from engine.policy.documents import Clause
from engine.policy.lines import HAN_NUMBER, NUMBER, in_words, ordinal

_STEP = re.compile(rf"第\(?({NUMBER})\)?((?:、\(?{NUMBER}\)?)*)(条(?:之{HAN_NUMBER})?|款|项)|(至)")
_ONE = rf"第\(?{NUMBER}\)?(?:、\(?{NUMBER}\)?)*(?:条(?:之{HAN_NUMBER})?|款|项)"
CHAIN = rf"{_ONE}(?:(?:[、和及至]|或者?|以及)?{_ONE})*"
_OWN = re.compile(
    rf"(?:本(?:条例|办法|规定|细则|实施细则|实施办法|规则|决定|通知|意见|法典|法)|(?<=违反)"
    rf"|(?<=^有))的?(?P<chain>{CHAIN})"
    rf"|(?P<near>本条(?=第)|前[两二三]?款|前条|上一?[款条])(?P<rest>{CHAIN})?"
)
_LONGEST_RUN = 30  # of articles, in 第X条至第Y条


class Address(NamedTuple):
    """A paragraph or an item of 0 stands for all of them."""

    article: str
    paragraph: int = 0
    item: int = 0

    def __str__(self) -> str:
        paragraph = f"第{in_words(self.paragraph)}款" if self.paragraph else ""
        return self.article + paragraph + (f"第（{in_words(self.item)}）项" if self.item else "")


class Pointer(NamedTuple):
    span: Span
    addresses: tuple[Address, ...]


def addresses(chain: str, start: Address = Address("")) -> list[Address]:  # noqa: B008
    """Each place in 第十条第一款、第三款和第十二条. A bare 款 or 项 continues from `start`."""
    found: list[Address] = []
    current, depth, run = start, 0, False
    for step in _STEP.finditer(chain):
        if step[4]:
            run = True
            continue
        level = "条款项".index(step[3][0]) + 1
        if found and level > depth:
            found.pop()
        numbers = [ordinal(number) for number in re.findall(NUMBER, step[1] + step[2])]
        if run and level == depth:
            last = (_article_number(current.article), current.paragraph, current.item)[level - 1]
            numbers = [*range(last + 1, numbers[0])][:_LONGEST_RUN] + numbers
        for number in numbers:
            if level == 1:
                current = Address(f"第{in_words(number)}{step[3]}")
            else:
                current = Address(current.article, number) if level == 2 else current._replace(item=number)
            found.append(current)
        depth, run = level, False
    return found


def _article_number(article: str) -> int:
    number = re.search(NUMBER, article)
    return ordinal(number[0]) if number else 0


class Outline:
    """A document's clauses by their addresses."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.articles: dict[str, list[Clause]] = defaultdict(list)
        for clause in clauses:
            self.articles[clause.article].append(clause)

    @property
    def numbered(self) -> bool:
        return any(article.startswith("第") for article in self.articles)

    def at(self, address: Address) -> list[Clause]:
        return [
            clause
            for clause in self.articles.get(address.article, ())
            if address.paragraph in (0, clause.paragraph) and address.item in (0, clause.item)
        ]

    def pointers(self, text: str, clause: Clause) -> Iterator[Pointer]:
        """The references in `text`, a normalised piece of `clause`."""
        named = Address(clause.article)
        for match in _OWN.finditer(text):
            chain = match["chain"] or match["rest"]
            # 违反第十条…：（一）违反第六项…: a bare 款 or 项 belongs to the article last named.
            starts = self._near(match["near"], clause) if match["near"] else [named]
            found = addresses(chain, starts[0]) if chain and starts else starts
            named = found[-1]._replace(item=0) if found else named
            yield Pointer(Span(*match.span()), tuple(found))

    def targets(self, text: str, clause: Clause) -> list[Clause]:
        """The clauses to which `text` refers."""
        places = [address for pointer in self.pointers(text, clause) for address in pointer.addresses]
        return [found for address in places for found in self.at(address) if found != clause]

    def _near(self, word: str, clause: Clause) -> list[Address]:
        if word == "本条":
            return [Address(clause.article)]
        if word.endswith("条"):
            order = list(self.articles)
            position = order.index(clause.article)
            return [Address(order[position - 1])] if position else []
        count = {"两": 2, "二": 2, "三": 3}.get(word[1], 1)
        return [Address(clause.article, n) for n in range(max(clause.paragraph - count, 1), clause.paragraph)]
