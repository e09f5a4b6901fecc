"""An inverted index of character pairs over every sentence of a library, built on whole arrays."""

import io
import math
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.policy.checking.offences import conduct_of, referred_acts
from engine.policy.checking.references import Outline
from engine.policy.checking.sentences import split_sentences
from engine.policy.checking.wording import Lexicon
from engine.policy.documents import Document
from engine.text import code_points, lengths, normalise

INDEX_VERSION = 1

_HAN = (0x3400, 0xA000)
_COMMON = 0.04  # a pair in more than this share of sentences is too slow to look up for what it tells
_SMALLEST = 2000  # a smaller library says too little about which words are rare, and counts as this large
_RAREST = 0.8
_BATCH = 2000  # sentences; a whole library at once takes a hundred bytes for each character
_LENGTH_POWER = 0.35  # at 0.5 this would be cosine, which buries a long governing sentence


class Postings(NamedTuple):
    pairs: NDArray[np.uint32]  # sorted: two code points in one number
    starts: NDArray[np.int64]  # where each pair's rows begin in `rows`, and one more for the end
    rows: NDArray[np.int32]
    norms: NDArray[np.float32]  # this and the rest: one for each row
    documents: NDArray[np.int32]
    clauses: NDArray[np.int32]


class Hit(NamedTuple):
    document: int  # a position in the index's documents
    clause: int  # a position in that document's clauses


class ClauseIndex:
    """Holds for any date and place: a search is told which documents count."""

    def __init__(self, documents: Sequence[Document], postings: Postings) -> None:
        self.documents = documents
        self._postings = postings
        self._size = max(len(postings.norms), _SMALLEST)
        self.lexicon = Lexicon(self._rarity)

    @classmethod
    def build(cls, documents: Sequence[Document]) -> "ClauseIndex":
        keys, places = _keys(documents)
        pairs, owned = (keys >> np.uint64(32)).astype(np.uint32), keys.astype(np.int32)
        del keys
        starts = np.append(_firsts(pairs), len(pairs))
        counts, rows = np.diff(starts), len(places)
        weights = np.repeat(np.log(max(rows, _SMALLEST) / counts) ** 2, counts)
        norms = ((np.bincount(owned, weights, rows) + 1) ** _LENGTH_POWER).astype(np.float32)
        return cls(documents, Postings(pairs[starts[:-1]], starts, owned, norms, *places.T))

    @classmethod
    def from_bytes(cls, data: bytes, documents: Sequence[Document]) -> "ClauseIndex":
        """`documents` hold the clauses from which the index was built, in the same order."""
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return cls(documents, Postings(*(arrays[name] for name in Postings._fields)))

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, **self._postings._asdict())
        return buffer.getvalue()

    def search(self, text: str, groups: Sequence[NDArray[np.bool_]], limit: int) -> list[list[Hit]]:
        """The clauses most like normalised `text`, best first, from each group of documents."""
        index = self._postings
        starts, ends = self._lookup(text)
        telling = ends - starts <= _COMMON * self._size
        starts, ends = starts[telling], ends[telling]
        if not len(starts):
            return [[] for _ in groups]
        rows = np.concatenate(
            [index.rows[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        )
        sums = np.bincount(rows, np.repeat(np.log(self._size / (ends - starts)) ** 2, ends - starts))
        rows = np.flatnonzero(sums > sums.max() / 8)
        scores, owners = sums[rows] / index.norms[rows], index.documents[rows]
        return [self._best(rows[group[owners]], scores[group[owners]], limit) for group in groups]

    def _best(self, rows: NDArray[np.intp], scores: NDArray[np.float64], limit: int) -> list[Hit]:
        most = 4 * limit  # several sentences of one clause may lead
        if len(rows) > most:
            leading = scores >= np.partition(scores, -most)[-most]
            rows, scores = rows[leading], scores[leading]
        rows = rows[np.argsort(-scores, kind="stable")[:most]]
        places = zip(
            self._postings.documents[rows].tolist(), self._postings.clauses[rows].tolist(), strict=True
        )
        return list(map(Hit._make, islice(dict.fromkeys(places), limit)))

    def _lookup(self, text: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Where the rows of each known pair of `text` begin and end."""
        index, pairs = self._postings, np.unique(_pairs(text)[0])
        at = np.searchsorted(index.pairs, pairs)
        at = at[np.searchsorted(index.pairs, pairs, "right") > at]
        return index.starts[at], index.starts[at + 1]

    def _rarity(self, word: str) -> float:
        """A word is at least as rare as its rarest pair of characters."""
        index, fewest = self._postings, self._size
        for first, second in pairwise(word):
            pair = np.uint32((ord(first) << 16 | ord(second)) & 0xFFFFFFFF)
            at = int(index.pairs.searchsorted(pair))
            known = at < len(index.pairs) and index.pairs[at] == pair
            fewest = min(fewest, int(index.starts[at + 1] - index.starts[at]) if known else 0)
        return min(math.log(self._size / (fewest + 1)) / math.log(self._size), _RAREST)


def _keys(documents: Sequence[Document]) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
    """Each pair above the number of a row that holds it, sorted; and each row's document and clause."""
    keys, places, count = [np.zeros(0, np.uint64)], [np.zeros((0, 2), np.int32)], 0
    rows = ((n, *row) for n, document in enumerate(documents) for row in _rows(document))
    while batch := list(islice(rows, _BATCH)):
        texts = [row[2] for row in batch]
        pairs, positions = _pairs(normalise("。".join(texts)))
        owners = np.repeat(np.arange(count, count + len(batch), dtype=np.uint64), lengths(texts) + 1)
        found = np.sort(pairs.astype(np.uint64) << np.uint64(32) | owners[positions])
        keys.append(found[_firsts(found)])
        places.append(np.array([row[:2] for row in batch], dtype=np.int32))
        count += len(batch)
    whole = np.concatenate(keys)
    whole.sort()
    return whole, np.concatenate(places)


def _firsts(ordered: NDArray[np.unsignedinteger]) -> NDArray[np.intp]:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)])


def _pairs(text: str) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """Each two adjacent Chinese characters, and where they stand."""
    points = code_points(text)
    han = (points >= _HAN[0]) & (points < _HAN[1])
    positions = np.flatnonzero(han[:-1] & han[1:])
    return points[positions] << np.uint32(16) | points[positions + 1], positions


def _rows(document: Document) -> Iterator[tuple[int, str]]:
    """Each sentence, an item's with its lead-in. A penalty has one more row for each act it points to."""
    outline = Outline(document.clauses)
    for number, clause in enumerate(document.clauses):
        first, *others = clause.text.split("。")
        first = clause.lead_in.rpartition("。")[2] + first
        yield from ((number, sentence) for sentence in (first, *others) if len(sentence) > 3)
        if "罚款" in clause.full_text and ("条" in first or "前" in first):
            for sentence in split_sentences(normalise(clause.full_text), len(clause.lead_in))[:1]:
                acts = referred_acts(conduct_of(sentence.parts()[0]), clause, outline)
                yield from ((number, act + first) for act in acts)
