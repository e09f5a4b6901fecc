"""Clusters of near-identical reviews, as paid reviewers and templates leave them.

MinHash over three-character pieces (Broder, "On the resemblance and containment of documents", 1997):
texts that agree on one band of the signature are candidates, and are joined if most of it agrees.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.text import code_points, lengths, split_key

SHORTEST = 15  # strangers do write the same short praise
SMALLEST_CLUSTER = 3
_BANDS, _ROWS = 8, 4
_LEAST_AGREEMENT = 0.7
_MULTIPLIERS = np.random.default_rng(0).integers(0, 2**32, _BANDS * _ROWS, dtype=np.uint32) | 1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def signatures(texts: Sequence[str]) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
    """The positions of the texts that are long enough to judge, and a row of minima for each."""
    keys = [split_key(text) for text in texts]
    kept = np.flatnonzero(lengths(keys) >= SHORTEST)
    if not len(kept):
        return kept, np.zeros((0, len(_MULTIPLIERS)), dtype=np.uint32)
    keys = [keys[position] for position in kept]
    points = code_points("".join(f"{key}  " for key in keys)).astype(np.uint64)
    pieces = ((points[:-2] << 42 | points[1:-1] << 21 | points[2:]) * _MIXER >> 32).astype(np.uint32)
    pieces = pieces[(points[:-2] != ord(" ")) & (points[2:] != ord(" ")) & (points[1:-1] != ord(" "))]
    counts = lengths(keys) - 2
    starts = np.cumsum(counts) - counts
    return kept, np.stack([np.minimum.reduceat(pieces * factor, starts) for factor in _MULTIPLIERS], axis=1)


def clusters(minima: NDArray[np.uint32]) -> NDArray[np.intp]:
    """For each signature, the position of its cluster's first member; -1 where it is in none."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(minima)
    if not count:
        return np.zeros(0, dtype=np.intp)
    pairs = []
    for band in np.split(minima, _BANDS, axis=1):
        key = np.zeros(count, dtype=np.uint64)
        for column in band.T:
            key = key * _MIXER + column
        _, firsts, bucket = np.unique(key, return_index=True, return_inverse=True)
        later = np.flatnonzero(firsts[bucket] != np.arange(count))
        first = firsts[bucket[later]]
        alike = (minima[later] == minima[first]).mean(axis=1) >= _LEAST_AGREEMENT
        pairs.append(np.stack([later[alike], first[alike]]))
    edges = np.concatenate(pairs, axis=1)
    graph = coo_array((np.ones(edges.shape[1], dtype=bool), tuple(edges)), shape=(count, count))
    _, component = connected_components(graph, directed=False)
    _, firsts, sizes = np.unique(component, return_index=True, return_counts=True)
    return np.where(sizes[component] >= SMALLEST_CLUSTER, firsts[component], -1)
