"""The networks that the three papers compare themselves with. None of them reads a target.

Each takes the config and the schedule of its paper's network, so that only the layers differ.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from engine.batching import Batch, Inputs
from engine.networks.agrimfln import AgriMFLN
from engine.networks.base import Network, Output, Schedule
from engine.networks.blocks import Convolutions, SelfAttention, TransformerEncoder, last_state, mean_pool
from engine.networks.embedded import CHARACTERS, WORDS, Channel, EmbeddedNetwork, Tokens
from engine.networks.layers import BiLSTM, max_pool, run_lstm
from engine.networks.sac_bilstm import SacBiLSTM
from engine.networks.target_fusion import TargetFusion
from engine.vocabulary import Characters, Vocabulary


class Summary(nn.Module):
    """`forward(vectors, mask)` turns (batch, tokens, embedding) into (batch, width)."""

    width: int


class LastState(Summary):
    def __init__(self, config: Any) -> None:
        super().__init__()
        self.lstm, self.width = nn.LSTM(config.embedding, config.hidden, batch_first=True), config.hidden

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return last_state(run_lstm(self.lstm, vectors), mask)


class BothEnds(Summary):
    def __init__(self, config: Any) -> None:
        super().__init__()
        self.bilstm, self.width = BiLSTM(config.embedding, config.hidden), 2 * config.hidden

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        ahead, back = self.bilstm(vectors, mask).chunk(2, dim=-1)
        return torch.cat([last_state(ahead, mask), back[:, 0]], dim=-1)


class MeanEncoding(Summary):
    def __init__(self, config: Any) -> None:
        super().__init__()
        self.encoder = TransformerEncoder(config.embedding, config.heads, config.dropout)
        self.width = config.embedding

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return mean_pool(self.encoder(vectors, mask).states, mask)


class StrongestFilters(Summary):
    def __init__(self, config: Any, width: int | None = None) -> None:
        super().__init__()
        self.convolutions = Convolutions(width or config.embedding, getattr(config, "filters", config.hidden))
        self.width = self.convolutions.width

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return max_pool(self.convolutions(vectors, mask), mask)


class MeanAttention(Summary):
    def __init__(self, config: Any, width: int | None = None) -> None:
        super().__init__()
        self.width = 2 * config.hidden
        self.attention = SelfAttention(width or config.embedding, self.width, squash=True)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return mean_pool(self.attention(vectors, mask).states, mask)


class AfterBiLSTM(Summary):
    then: ClassVar[type[StrongestFilters | MeanAttention]]

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.bilstm = BiLSTM(config.embedding, config.hidden)
        self.summary = self.then(config, 2 * config.hidden)
        self.width = self.summary.width

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.summary(self.bilstm(vectors, mask), mask)


class FiltersAfterBiLSTM(AfterBiLSTM):
    then = StrongestFilters


class AttentionAfterBiLSTM(AfterBiLSTM):
    then = MeanAttention


class Baseline(EmbeddedNetwork):
    """Each of `summaries` reads each channel, and a linear layer classifies them all together."""

    summaries: ClassVar[tuple[type[Summary], ...]]

    def __init__(self, config: Any, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        readers = [summary(config) for _ in self.channels for summary in self.summaries]
        self.readers = nn.ModuleList(readers)
        self.classify = nn.Linear(sum(reader.width for reader in readers), classes)

    def read(self, channels: Sequence[Tokens], explain: bool) -> Output:
        inputs = [tokens for tokens in channels for _ in self.summaries]
        parts = [reader(*tokens) for reader, tokens in zip(self.readers, inputs, strict=True)]
        return Output(self.classify(self.dropout(torch.cat(parts, dim=-1))))


def _baseline(
    rival: type[Network], *summaries: type[Summary], channels: tuple[Channel, ...] = (WORDS,)
) -> type[Baseline]:
    settings = {"Config": rival.Config, "schedule": rival.schedule, "window": rival.window}
    name = "".join(summary.__name__ for summary in summaries)
    return type(name, (Baseline,), settings | {"summaries": summaries, "channels": channels})


_FROZEN_WORDS, _FROZEN_CHARACTERS = Channel("words", frozen=True), Channel("characters", frozen=True)

Lstm = _baseline(AgriMFLN, LastState)
BiLstm = _baseline(AgriMFLN, BothEnds)
Transformer = _baseline(AgriMFLN, MeanEncoding)

WordCnn = _baseline(SacBiLSTM, StrongestFilters, channels=(_FROZEN_WORDS,))
CharacterCnn = _baseline(SacBiLSTM, StrongestFilters, channels=(_FROZEN_CHARACTERS,))
MultichannelCnn = _baseline(SacBiLSTM, StrongestFilters, channels=(_FROZEN_WORDS, WORDS))
Dccnn = _baseline(SacBiLSTM, StrongestFilters, channels=(CHARACTERS, WORDS))
BiLstmThenCnn = _baseline(SacBiLSTM, FiltersAfterBiLSTM)
BiLstmBesideCnn = _baseline(SacBiLSTM, BothEnds, StrongestFilters)

TextCnn = _baseline(TargetFusion, StrongestFilters)
AttentionAlone = _baseline(TargetFusion, MeanAttention)
BiLstmAttention = _baseline(TargetFusion, AttentionAfterBiLSTM)


@dataclass(frozen=True)
class MajorityConfig:
    pass


class Majority(Network):
    """Counts how common each class is, and never reads the text."""

    Config = MajorityConfig
    schedule = Schedule(epochs=1, learning_rate=0)

    def __init__(self, config: MajorityConfig, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        self.prior = nn.Parameter(torch.zeros(classes))

    @classmethod
    def learn_vocabularies(cls, config: MajorityConfig, texts: Sequence[str]) -> dict[str, Vocabulary]:
        return {"characters": Characters([])}

    def prepare(self, inputs: Inputs) -> Inputs:
        self.prior.data.copy_(inputs.tensor("answer").mean(dim=0).log())
        return inputs

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        return Output(self.prior.repeat(len(batch["characters"]), 1))
