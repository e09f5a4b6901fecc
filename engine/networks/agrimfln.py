"""AgriMFLN: Mixing Features LSTM Networks for Sentiment Analysis of Agricultural Product Reviews."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from torch import nn

from engine.networks.base import Attention, Output, Schedule
from engine.networks.blocks import TransformerEncoder, last_state
from engine.networks.embedded import EmbeddedConfig, EmbeddedNetwork, Tokens
from engine.networks.layers import run_lstm
from engine.vocabulary import Vocabulary


@dataclass(frozen=True)
class AgriMFLNConfig(EmbeddedConfig):
    """The sizes are the paper's. The other defaults did best on dev: see docs/papers.md."""

    embedding: int = 256
    hidden: int = 256
    heads: int = 4
    dropout: float = 0.2
    fusion: Literal["add", "concatenate"] = "add"
    embedding_gain: float = 4.0
    token_dropout: float = 0.1
    embedding_dropout: float = 0.3


class AgriMFLN(EmbeddedNetwork):
    """Mixes each word's own embedding with its Transformer encoding, and reads the mixture with an LSTM."""

    Config = AgriMFLNConfig
    schedule = Schedule(epochs=4, batch_size=128, learning_rate=1e-3, weight_decay=0.01)
    window = 192  # about the paper's 128 words

    def __init__(self, config: AgriMFLNConfig, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        self.encoder = TransformerEncoder(config.embedding, config.heads, config.dropout)
        mixed = config.embedding * (1 if config.fusion == "add" else 2)
        self.lstm = nn.LSTM(mixed, config.hidden, batch_first=True)
        self.classify = nn.Linear(config.hidden, classes)

    def read(self, channels: Sequence[Tokens], explain: bool) -> Output:
        [(words, mask)] = channels
        encoded, weights = self.encoder(words, mask, explain)
        mixed = words + encoded if self.config.fusion == "add" else torch.cat([words, encoded], dim=-1)
        review = last_state(run_lstm(self.lstm, self.dropout(mixed)), mask)
        heads = (Attention(f"head {n}", "words", head) for n, head in enumerate(weights.unbind(dim=1), 1))
        return Output(self.classify(self.dropout(review)), tuple(heads))
