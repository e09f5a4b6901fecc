"""Reads a text together with its target, if it has one. The shipped stance model is a Reader."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from engine.batching import Batch, Inputs
from engine.networks.base import Attention, Network, Output, Schedule
from engine.networks.bodies import SEPARATOR, START, BodyConfig, make_body
from engine.networks.layers import AttentionPool
from engine.vocabulary import FIRST_ID, PADDING, Characters, Vocabulary

LONGEST_TARGET = 48
_SEPARATOR_ID = FIRST_ID + 1
_LONGEST_MATCH = 3


@dataclass(frozen=True)
class ReaderConfig(BodyConfig):
    hidden: int = 96
    layers: int = 2
    heads: int = 4


def match_marks(ids: Tensor) -> Tensor:
    """For each character, its side and the length of the run that it shares with the other side.

    The marks say where the target stands without saying what it is, which carries over to new targets.
    ids: (batch, tokens), of START, the text, SEPARATOR, the target and SEPARATOR.
    """
    in_target = (ids == _SEPARATOR_ID).cumsum(dim=1) > 0
    same = (ids.unsqueeze(2) == ids.unsqueeze(1)) & (in_target.unsqueeze(2) != in_target.unsqueeze(1))
    same &= (ids > _SEPARATOR_ID).unsqueeze(2)
    marks = in_target * (_LONGEST_MATCH + 1)
    for run in range(1, _LONGEST_MATCH + 1):
        starts = same.any(dim=2)
        covered = torch.stack([pad(starts, (shift, run - 1 - shift)) for shift in range(run)]).any(dim=0)
        marks = marks + covered
        same = same[:, :-1, :-1] & same[:, 1:, 1:]
    return marks


class Reader(Network):
    Config = ReaderConfig
    schedule = Schedule(epochs=12, batch_size=64, weight_decay=0.01)
    window = 512 - LONGEST_TARGET - 3  # a pretrained encoder has 512 positions
    batch_tokens = 4096

    def __init__(self, config: ReaderConfig, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        self.body = make_body(config, len(vocabularies["characters"]))
        self.marks = nn.Embedding(2 * (_LONGEST_MATCH + 1), self.body.embedding.embedding_dim)
        self.marks.weight.data.mul_(0.005 if config.pretrained else 0.3)
        self.pool = AttentionPool(self.body.width)
        self.classify = nn.Linear(self.body.width, classes)

    @classmethod
    def learn_vocabularies(cls, config: ReaderConfig, texts: Sequence[str]) -> dict[str, Vocabulary]:
        return {"characters": Characters.learn(texts, reserved=START + SEPARATOR)}

    def encode(self, texts: Sequence[str], targets: Sequence[str] | None) -> Inputs:
        pairs = zip(texts, [""] * len(texts) if targets is None else targets, strict=True)
        joined = [f"{START}{text}{SEPARATOR}{target[:LONGEST_TARGET]}{SEPARATOR}" for text, target in pairs]
        return super().encode(joined, None)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        ids = batch["characters"]
        mask = ids != PADDING
        states = self.body(self.body.embed(ids) + self.marks(match_marks(ids)), mask)
        pooled = self.pool(states, mask)
        return Output(
            self.classify(pooled.vector), (Attention("reader", "characters", pooled.weights[:, 1:]),)
        )
