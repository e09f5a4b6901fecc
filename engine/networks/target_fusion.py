"""Sentence opinion mining model for fusing target entities in official government documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from torch import nn

from engine.batching import Batch, Inputs
from engine.networks.base import Attention, Output, Schedule
from engine.networks.blocks import SelfAttention, mean_pool
from engine.networks.embedded import EmbeddedConfig, EmbeddedNetwork, Tokens
from engine.networks.layers import BiLSTM, attend
from engine.vocabulary import Vocabulary


@dataclass(frozen=True)
class TargetFusionConfig(EmbeddedConfig):
    """The sizes are the paper's. `hidden` is that of each direction."""

    embedding: int = 512
    hidden: int = 256
    dropout: float = 0.4
    fusion: Literal["add", "concatenate"] = "concatenate"
    most_words: int = 11_000


class TargetFusion(EmbeddedNetwork):
    """Joins what a sentence says by itself with what it says where its target attends.

    Sentence and target share their layers, so that the same words give like states on both sides.
    """

    Config = TargetFusionConfig
    schedule = Schedule(epochs=10, batch_size=64, learning_rate=1e-3, weight_decay=0.01, patience=4)
    window = 1024

    def __init__(self, config: TargetFusionConfig, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        width = 2 * config.hidden
        self.bilstm = BiLSTM(config.embedding, config.hidden)
        self.attention = SelfAttention(width, width, squash=True)
        self.classify = nn.Linear(width * (1 if config.fusion == "add" else 2), classes)

    def encode(self, texts: Sequence[str], targets: Sequence[str] | None) -> Inputs:
        named = [""] * len(texts) if targets is None else [target[: self.window] for target in targets]
        return super().encode(texts, None).including(target=self.vocabularies["words"].encode(named))

    def embed(self, batch: Batch) -> list[Tokens]:
        return [self.look_up(self.embeddings[0], batch[side]) for side in ("words", "target")]

    def read(self, channels: Sequence[Tokens], explain: bool) -> Output:
        sentence, target = channels
        h_x, h_t = self.bilstm(*sentence), self.bilstm(*target)
        within = self.attention(h_x, sentence.mask, explain)
        x_self = mean_pool(within.states, sentence.mask)
        t_self = mean_pool(self.attention(h_t, target.mask).states, target.mask)
        x_target, towards = attend(h_x, torch.einsum("bnw,bw->bn", h_x, t_self), sentence.mask)
        fused = x_self + x_target if self.config.fusion == "add" else torch.cat([x_self, x_target], dim=-1)
        return Output(
            self.classify(self.dropout(fused)),
            (Attention("self", "words", within.weights), Attention("target", "words", towards)),
        )
