"""Choosing the texts whose labels would teach a model most."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.text import code_points, split_key

_BUCKETS = 4093
_LONGEST = 400
_NEAR_COPY = 0.7
_LIKENESS_COST = 0.5


def _profiles(texts: Sequence[str]) -> NDArray[np.float32]:
    """Each text's hashed character pairs, as a unit vector."""
    profiles = np.zeros((len(texts), _BUCKETS), dtype=np.float32)
    for profile, text in zip(profiles, texts, strict=True):
        points = code_points(f" {split_key(text[:_LONGEST])} ").astype(np.int64)
        profile[(points[:-1] * 1_000_003 + points[1:]) % _BUCKETS] = 1
    return profiles / np.linalg.norm(profiles, axis=1, keepdims=True)


def informative(
    texts: Sequence[str], sureness: Sequence[float], taken: Sequence[str], count: int
) -> list[int]:
    """The places of up to `count` texts that the model is unsure of, unlike each other and those `taken`.

    A near-copy is chosen only when nothing else is left.
    """
    profiles = _profiles(texts)
    likeness = (profiles @ _profiles(taken).T).max(axis=1, initial=0)
    cost = np.array(sureness, dtype=float)
    chosen: list[int] = []
    for _ in range(min(count, len(texts))):
        chosen.append(int(np.argmin(cost + _LIKENESS_COST * likeness + 2 * (likeness > _NEAR_COPY))))
        cost[chosen[-1]] = np.inf
        likeness = np.maximum(likeness, profiles @ profiles[chosen[-1]])
    return chosen
