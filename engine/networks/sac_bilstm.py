"""Sentiment Analysis of Chinese Product Reviews Based on Fusion of DUAL-Channel BiLSTM and Self-Attention."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from engine.networks.base import Attention, Output, Schedule
from engine.networks.blocks import Convolutions, SelfAttention
from engine.networks.embedded import CHARACTERS, WORDS, EmbeddedConfig, EmbeddedNetwork, Tokens
from engine.networks.layers import BiLSTM, Pooled, max_pool
from engine.vocabulary import Vocabulary


@dataclass(frozen=True)
class SacBiLSTMConfig(EmbeddedConfig):
    """The sizes are the paper's. The other defaults did best on dev at those sizes."""

    embedding: int = 300
    hidden: int = 20
    filters: int = 128
    attention: int = 128
    dilation: int = 2
    stacked: bool = False
    dropout: float = 0.35
    min_count: int = 3
    embedding_gain: float = 3.0
    token_dropout: float = 0.1
    embedding_dropout: float = 0.3


class ChannelReader(nn.Module):
    """BiLSTM, convolutions, self-attention and max pooling."""

    def __init__(self, config: SacBiLSTMConfig, dilation: int) -> None:
        super().__init__()
        self.bilstm = BiLSTM(config.embedding, config.hidden)
        self.convolutions = Convolutions(2 * config.hidden, config.filters, dilation, config.stacked)
        self.attention = SelfAttention(self.convolutions.width, config.attention)

    def forward(self, vectors: Tensor, mask: Tensor, explain: bool) -> Pooled:
        """vectors: (batch, tokens, embedding); mask: (batch, tokens)."""
        features = self.convolutions(self.bilstm(vectors, mask), mask)
        attended = self.attention(features, mask, explain)
        return Pooled(max_pool(attended.states, mask), attended.weights)


class SacBiLSTM(EmbeddedNetwork):
    """Reads characters with plain convolutions and words with dilated ones, and joins the two."""

    Config = SacBiLSTMConfig
    channels = (CHARACTERS, WORDS)
    schedule = Schedule(epochs=3, batch_size=64, learning_rate=2e-3, weight_decay=0.01)
    window = 400  # holds 99% of reviews, and bounds the memory of a training batch

    def __init__(self, config: SacBiLSTMConfig, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        self.characters = ChannelReader(config, dilation=1)
        self.words = ChannelReader(config, config.dilation)
        self.classify = nn.Linear(2 * config.attention, classes - 1)

    def read(self, channels: Sequence[Tokens], explain: bool) -> Output:
        characters, words = self.characters(*channels[0], explain), self.words(*channels[1], explain)
        review = torch.cat([characters.vector, words.vector], dim=-1)
        # A softmax over (0, z) is the paper's sigmoid of z, and its loss is binary cross-entropy.
        logits = pad(self.classify(self.dropout(review)), (1, 0))
        return Output(
            logits,
            (
                Attention("characters", "characters", characters.weights),
                Attention("words", "words", words.weights),
            ),
        )
