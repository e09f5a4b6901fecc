"""From text to ids, by character or by word."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from engine.batching import Sequences
from engine.text import PLANES, Token, code_points, folding, lengths, normalise, words

PADDING, UNKNOWN = 0, 1
FIRST_ID = 2


@dataclass(frozen=True)
class Vocabulary(ABC):
    """`entries[0]` has the id FIRST_ID. A text with no tokens is encoded as one UNKNOWN."""

    entries: Sequence[str]

    def __len__(self) -> int:
        return FIRST_ID + len(self.entries)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {entry: number for number, entry in enumerate(self.entries, FIRST_ID)}

    @abstractmethod
    def tokens(self, text: str) -> list[Token]:
        """The tokens that `encode` numbers, with their offsets."""

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> Sequences: ...


@dataclass(frozen=True)
class Characters(Vocabulary):
    @classmethod
    def learn(cls, texts: Iterable[str], min_count: int = 2, reserved: str = "") -> Self:
        counts: Counter[str] = Counter()
        found = np.bincount(code_points("".join(texts)), minlength=PLANES)[: PLANES - 1]
        for point in np.flatnonzero(found):
            counts[normalise(chr(point))] += int(found[point])
        common = [each for each, count in counts.most_common() if count >= min_count and each not in reserved]
        return cls([*reserved, *common])

    @cached_property
    def _table(self) -> NDArray[np.int32]:
        table = np.full(PLANES, UNKNOWN, dtype=np.int32)
        table[code_points("".join(self.entries))] = np.arange(FIRST_ID, len(self))
        table[list(folding())] = table[list(folding().values())]
        return table

    def tokens(self, text: str) -> list[Token]:
        return [Token(character, place, place + 1) for place, character in enumerate(normalise(text))]

    def encode(self, texts: Sequence[str]) -> Sequences:
        filled = [text or chr(PLANES) for text in texts]
        ids = self._table.take(code_points("".join(filled)), mode="clip")
        return Sequences(torch.from_numpy(ids), lengths(filled))


@dataclass(frozen=True)
class Words(Vocabulary):
    """jieba words. Those in `dropped` (stop words) are left out altogether."""

    dropped: Sequence[str] = ()

    @classmethod
    def learn(
        cls, texts: Iterable[str], min_count: int = 2, most: int | None = None, dropped: Iterable[str] = ()
    ) -> Self:
        cutter = cls((), sorted(dropped))
        counts = Counter(token.text for text in texts for token in cutter.tokens(text))
        return cls([word for word, count in counts.most_common(most) if count >= min_count], cutter.dropped)

    @cached_property
    def _dropped(self) -> frozenset[str]:
        return frozenset(self.dropped)

    def tokens(self, text: str) -> list[Token]:
        return [token for token in words(text) if token.text not in self._dropped]

    def encode(self, texts: Sequence[str]) -> Sequences:
        rows = [
            [self.ids.get(each.text, UNKNOWN) for each in self.tokens(text)] or [UNKNOWN] for text in texts
        ]
        ids = torch.tensor([number for row in rows for number in row], dtype=torch.int32)
        return Sequences(ids, np.array([len(row) for row in rows], dtype=np.int64))


def to_json(vocabulary: Vocabulary) -> dict[str, Any]:
    if isinstance(vocabulary, Words):
        return {"unit": "word", "entries": list(vocabulary.entries), "dropped": list(vocabulary.dropped)}
    return {"unit": "character", "entries": list(vocabulary.entries)}


def from_json(fields: dict[str, Any]) -> Vocabulary:
    if fields["unit"] == "word":
        return Words(fields["entries"], fields["dropped"])
    return Characters(fields["entries"])
