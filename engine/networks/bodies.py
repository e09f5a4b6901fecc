"""From characters to a state for each: stacked BiLSTMs, or a pretrained encoder."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from engine.networks.layers import BiLSTM, TokenDropout
from engine.vocabulary import PADDING

START, SEPARATOR = "\x02", "\x03"  # a pretrained encoder's [CLS] and [SEP]


@dataclass(frozen=True)
class BodyConfig:
    """With `heads`, self-attention follows the first layer. `pretrained` replaces all the rest."""

    embedding: int = 128
    hidden: int = 128
    layers: int = 1
    heads: int = 0
    dropout: float = 0.2
    token_dropout: float = 0.0
    pretrained: dict[str, Any] | None = None


class Body(nn.Module):
    """`forward(vectors, mask)` turns (batch, tokens, embedding) into (batch, tokens, width)."""

    embedding: nn.Embedding
    width: int

    def __init__(self, config: BodyConfig) -> None:
        super().__init__()
        self.token_dropout = TokenDropout(config.token_dropout)

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(self.token_dropout(ids))


class RecurrentBody(Body):
    def __init__(self, config: BodyConfig, characters: int) -> None:
        super().__init__(config)
        self.width = 2 * config.hidden
        self.embedding = nn.Embedding(characters, config.embedding, padding_idx=PADDING)
        self.embedding.weight.data.mul_(0.3)
        self.dropout = nn.Dropout(config.dropout)
        self.first = BiLSTM(config.embedding, config.hidden)
        self.attention = (
            nn.MultiheadAttention(self.width, config.heads, batch_first=True) if config.heads else None
        )
        self.norms = nn.ModuleList(nn.LayerNorm(self.width) for _ in range(config.layers - 1))
        self.later = nn.ModuleList(BiLSTM(self.width, config.hidden) for _ in range(config.layers - 1))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        states = self.first(self.dropout(vectors), mask)
        if self.attention:
            states = states + self.attention(states, states, states, ~mask, need_weights=False)[0]
        for norm, layer in zip(self.norms, self.later, strict=True):
            states = states + layer(self.dropout(norm(states)), mask)
        return self.dropout(states)


def make_body(config: BodyConfig, characters: int) -> Body:
    if config.pretrained is None:
        return RecurrentBody(config, characters)
    from engine.networks.pretrained import PretrainedBody

    return PretrainedBody(config, characters)
