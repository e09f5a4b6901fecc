"""Characters and words. Nothing here moves a character, so offsets always point into the original."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PLANES = 0x20000  # Unicode's first two planes hold everyday Chinese and the emoji
_HAN = slice(0x3400, 0xA000)
_HIRAGANA = slice(0x3041, 0x3097)
_FULL_WIDTH = range(0xFF01, 0xFF5F)
_SENTENCE_ENDS = "。！？!?；;\n"
_PAUSES = "，,、 "


class Token(NamedTuple):
    """`text` is normalised; `start` and `end` are offsets into the original."""

    text: str
    start: int
    end: int


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)


def lengths(texts: Sequence[str]) -> NDArray[np.int64]:
    return np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))


@cache
def folding() -> dict[int, int]:
    """Traditional to simplified, full to half width, upper to lower case: one character for one."""
    import opencc

    han = [chr(point) for point in range(_HAN.start, _HAN.stop)]
    simplified = opencc.OpenCC("t2s").convert("\n".join(han)).split("\n")
    pairs = list(zip(han, simplified, strict=True))
    pairs += [
        (chr(point), unicodedata.normalize("NFKC", chr(point)).lower())
        for point in (*range(ord("A"), ord("Z") + 1), *_FULL_WIDTH, 0xA0, 0x3000)
    ]
    pairs += [(space, " ") for space in "\t\r\n"]
    return {ord(old): ord(new) for old, new in pairs if old != new and len(new) == 1 and ord(new) < PLANES}


def normalise(text: str) -> str:
    """The text as models read it, of the same length."""
    return text.translate(folding())


def words(text: str) -> list[Token]:
    """jieba's words, without the spaces between them."""
    import rjieba

    readable = normalise(text).encode("utf-8", "replace").decode()
    return [Token(word, start, end) for word, start, end in rjieba.tokenize(readable) if not word.isspace()]


def passages(text: str, longest: int) -> list[tuple[int, int]]:
    """Offsets of consecutive pieces that cover the text, cut at a sentence's end where one is near."""
    pieces, start = [], 0
    while len(text) - start > longest:
        low, high = start + longest // 2, start + longest
        cuts = (max(text.rfind(mark, low, high) for mark in marks) + 1 for marks in (_SENTENCE_ENDS, _PAUSES))
        end = next((cut for cut in cuts if cut), high)
        pieces.append((start, end))
        start = end
    return [*pieces, (start, len(text))]


@cache
def _script_votes() -> NDArray[np.int8]:
    # A brand name in Latin letters must not outvote a few Chinese words; Japanese grammar must.
    votes = np.zeros(PLANES, dtype=np.int8)
    votes[_HAN] = 12
    votes[_HIRAGANA] = -12
    votes[ord("a") : ord("z") + 1] = -1
    return votes


def is_chinese(texts: Sequence[str]) -> NDArray[np.bool_]:
    """Which texts a model of Chinese can judge."""
    if not len(texts):
        return np.zeros(0, dtype=np.bool_)
    votes = _script_votes().take(code_points(" ".join(texts) + " "), mode="clip")
    sizes = lengths(texts) + 1
    return np.add.reduceat(votes, np.cumsum(sizes) - sizes, dtype=np.int32) > 0


def split_key(text: str) -> str:
    """Equal for texts that differ only in case, width, spacing or punctuation."""
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", text).lower())
