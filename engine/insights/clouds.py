"""Lays out a word cloud. The browser draws the words, so no font is needed here.

That works because a Chinese character is a square in every font, and any other letter is narrower.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

WIDTH, HEIGHT = 300, 240
_SMALLEST, _LARGEST = 12, 36
_GAP = 3
_TURNS = np.arange(0, 150, 0.06)
_SPIRAL = (
    np.stack([np.cos(_TURNS) * WIDTH, np.sin(_TURNS) * HEIGHT], axis=1)
    * (_TURNS / _TURNS[-1] * 0.62)[:, None]
)


class PlacedWord(NamedTuple):
    """`x` and `y` are of the word's centre, in pixels from the cloud's. `share` of the reviews use it."""

    word: str
    share: float
    x: float
    y: float
    size: float


def lay_out(shares: Sequence[tuple[str, float]]) -> list[PlacedWord]:
    """Puts each word, commonest first, at the first free place along a spiral, if there is one."""
    placed: list[PlacedWord] = []
    centres, halves = np.zeros((2, 0, 2))
    roots = [share**0.5 for _, share in shares]
    for (word, share), root in zip(shares, roots, strict=True):
        rank = (root - min(roots)) / ((max(roots) - min(roots)) or 1)
        size = _SMALLEST + (_LARGEST - _SMALLEST) * rank
        half = (
            np.array([size * sum(0.65 if letter.isascii() else 1 for letter in word), size * 1.1]) / 2
            + _GAP / 2
        )
        free = (np.abs(_SPIRAL) + half <= (WIDTH / 2, HEIGHT / 2)).all(axis=1)
        apart = [
            np.abs(_SPIRAL[:, None, axis] - centres[:, axis]) >= (halves + half)[:, axis] for axis in (0, 1)
        ]
        free &= (apart[0] | apart[1]).all(axis=1)
        if free.any():
            centre = _SPIRAL[free.argmax()]
            centres, halves = np.vstack([centres, centre]), np.vstack([halves, half])
            placed.append(PlacedWord(word, share, float(centre[0]), float(centre[1]), size))
    return placed
