"""Finds the opinions in reviews: each one's aspect, polarity and words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from engine.batching import Inputs, Rows, Sequences
from engine.cards import ModelCard
from engine.classifier import cut_to_window
from engine.labels import ASPECTS, SENTIMENTS, Opinion
from engine.networks.base import Network
from engine.text import is_chinese, lengths

TAGS = ("none", *(f"{aspect}:{polarity}" for aspect in ASPECTS for polarity in SENTIMENTS))
_CLAUSE_MARKS = ",。!?;~ "
_EDGE = 0.5  # an opinion's words reach as far as this share of its highest probability


class OpinionExample(NamedTuple):
    """A review with all of its opinions."""

    text: str
    opinions: Sequence[Opinion]
    weight: float = 1.0


@dataclass(frozen=True)
class OpinionTagger:
    card: ModelCard
    network: Network

    @property
    def version(self) -> str:
        return self.card.version

    def find(self, texts: Sequence[str]) -> list[list[Opinion]]:
        """Each text's opinions in reading order: at most one for an aspect in a clause."""
        texts = list(texts)
        found: list[list[Opinion]] = [[] for _ in texts]
        readable = np.flatnonzero(is_chinese(texts))
        if not len(readable):
            return found
        pieces = cut_to_window([texts[row] for row in readable], self.network.window)
        vocabulary = self.network.vocabularies["characters"].ids
        marks = torch.tensor([vocabulary[mark] for mark in _CLAUSE_MARKS if mark in vocabulary])
        for rows, ids, probabilities in self._probabilities(pieces.texts):
            spans = _decode(probabilities.cpu(), torch.isin(ids.cpu(), marks), self.network.config.threshold)
            piece = rows[spans[:, 0]]
            spans[:, 0] = readable[pieces.rows[piece]]
            spans[:, 3:] += pieces.offsets[piece, None]
            for row, aspect, polarity, start, end in spans.tolist():
                found[row].append(Opinion(ASPECTS[aspect], SENTIMENTS[polarity], start, end))
        for opinions in found:
            opinions.sort(key=lambda opinion: opinion.start)
        return found

    def tag_probabilities(self, texts: Sequence[str]) -> Sequences:
        """For each character, its tags' probabilities: what a student, or a retrained self, learns from."""
        sizes = lengths(texts)
        starts = np.cumsum(sizes) - sizes
        values = torch.zeros(int(sizes.sum()), len(TAGS), dtype=torch.half, device=self.network.device)
        for rows, _, probabilities in self._probabilities(texts):
            row, place = np.nonzero(np.arange(probabilities.shape[1]) < sizes[rows, None])
            values[starts[rows[row]] + place] = probabilities[row, place].half()
        return Sequences(values, sizes)

    def _probabilities(self, texts: Sequence[str]) -> Iterator[tuple[Rows, Tensor, Tensor]]:
        for rows, batch, output in self.network.run(self.network.encode(texts, None)):
            ids = batch["characters"]
            inside = (ids[:, 2:] > 0).unsqueeze(-1)
            yield rows, ids[:, 1:-1], output.logits.float().softmax(dim=-1) * inside


def _decode(probabilities: Tensor, is_mark: Tensor, threshold: float) -> Rows:
    """probabilities: (batch, characters, tags). Gives rows of (row, aspect, polarity, start, end)."""
    length = is_mark.shape[1]
    tagged = probabilities[..., 1:].unflatten(-1, (len(ASPECTS), len(SENTIMENTS)))
    chances = (tagged @ torch.ones(len(SENTIMENTS))).masked_fill(is_mark.unsqueeze(-1), 0)
    row, place, aspect = (chances > threshold * _EDGE).nonzero().numpy().T
    if not len(row):
        return np.zeros((0, 5), dtype=np.int64)
    # One group for each aspect of each clause.
    key = (row * length + is_mark.cumsum(dim=1).numpy()[row, place]) * len(ASPECTS) + aspect
    order = np.argsort(key, kind="stable")
    row, place, aspect = row[order], place[order], aspect[order]
    _, firsts, group = np.unique(key[order], return_index=True, return_inverse=True)
    chance = chances.numpy()[row, place, aspect]
    peak = np.maximum.reduceat(chance, firsts)
    strong = chance >= peak[group] * _EDGE
    start = np.minimum.reduceat(np.where(strong, place, length), firsts)
    end = np.maximum.reduceat(np.where(strong, place + 1, 0), firsts)
    polarity = np.add.reduceat(tagged.numpy()[row, place, aspect], firsts).argmax(axis=1)
    return np.stack([row[firsts], aspect[firsts], polarity, start, end], axis=1)[peak > threshold]


def opinion_lesson(network: Network, examples: Sequence[OpinionExample]) -> Inputs:
    """The examples as `fit` takes them. Where opinions overlap, the shorter has the characters."""
    texts = [example.text[: network.window] or " " for example in examples]
    sizes = lengths(texts)
    tags = np.ones(sizes.sum(), dtype=np.uint8)
    for example, own in zip(examples, np.split(tags, np.cumsum(sizes)[:-1]), strict=True):
        for aspect, polarity, start, end in sorted(example.opinions, key=lambda each: each.start - each.end):
            own[start:end] = TAGS.index(f"{aspect}:{polarity}") + 1
    weights = torch.tensor([example.weight for example in examples])
    return network.encode(texts, None).including(
        answer=Sequences(torch.from_numpy(tags), sizes), weight=weights
    )
