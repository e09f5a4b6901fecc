"""The default sentiment model: a glance at every review, and a close reading of the doubtful ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from engine.batching import Batch
from engine.networks.base import Attention, Network, Output, Schedule, cross_entropy
from engine.networks.bodies import BodyConfig, RecurrentBody
from engine.networks.layers import AttentionPool, max_pool
from engine.vocabulary import PADDING, Characters, Vocabulary

_PRIMES = (1_000_003, 998_244_353)


@dataclass(frozen=True)
class CascadeConfig(BodyConfig):
    """A review is read closely when the glance's chance of error, per character, is over `doubt`."""

    bucket_bits: int = 18
    ngram_width: int = 16
    doubt: float = 0.004
    glance_share: float = 0.25


class Glance(nn.Module):
    """Hashed character 1-, 2- and 3-grams, pooled by attention."""

    def __init__(self, config: CascadeConfig, classes: int) -> None:
        super().__init__()
        self.ngrams = nn.EmbeddingBag(1 << config.bucket_bits, config.ngram_width, mode="sum")
        self.ngrams.weight.data.mul_(0.01)
        self.dropout = nn.Dropout(config.dropout)
        self.pool = AttentionPool(config.ngram_width)
        self.classify = nn.Sequential(
            nn.Linear(config.ngram_width + 1, 64), nn.ReLU(), nn.Linear(64, classes)
        )

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """ids, mask: (batch, characters). Gives the logits and the attention."""
        shifted = pad(ids, (2, 0)).long()
        pairs = ids + (shifted[:, 1:-1] + 1) * _PRIMES[0]
        triples = pairs + (shifted[:, :-2] + 1) * _PRIMES[1]
        buckets = torch.stack([shifted[:, 2:], pairs, triples], dim=-1) & (self.ngrams.num_embeddings - 1)
        states = self.ngrams(buckets.view(-1, 3)).view(*ids.shape, -1)
        pooled = self.pool(self.dropout(states), mask)
        size = mask.sum(dim=1, keepdim=True).log() - 3
        return self.classify(torch.cat([pooled.vector, size], dim=-1)), pooled.weights


class CloseReading(nn.Module):
    """A BiLSTM over the characters, which follows negation and contrast."""

    def __init__(self, config: CascadeConfig, characters: int, classes: int) -> None:
        super().__init__()
        self.body = RecurrentBody(config, characters)
        self.pool = AttentionPool(self.body.width)
        self.classify = nn.Sequential(nn.Linear(2 * self.body.width, 128), nn.ReLU(), nn.Linear(128, classes))

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """ids, mask: (batch, characters). Gives the logits and the attention."""
        states = self.body(self.body.embedding(ids), mask)
        pooled = self.pool(states, mask)
        return self.classify(torch.cat([pooled.vector, max_pool(states, mask)], dim=-1)), pooled.weights


class Cascade(Network):
    Config = CascadeConfig
    schedule = Schedule(epochs=6, learning_rate=3e-3, weight_decay=0.01, keep_best="loss")
    batch_tokens = 32768

    def __init__(self, config: CascadeConfig, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        self.glance = Glance(config, classes)
        self.close = CloseReading(config, len(vocabularies["characters"]), classes)

    @classmethod
    def learn_vocabularies(cls, config: CascadeConfig, texts: Sequence[str]) -> dict[str, Vocabulary]:
        return {"characters": Characters.learn(texts)}

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        ids = batch["characters"]
        mask = ids != PADDING
        logits, glanced = self.glance(ids, mask)
        doubt = (1 - logits.softmax(dim=-1).amax(dim=-1)) / mask.sum(dim=1)
        rows = ((doubt > self.config.doubt) | explain).nonzero().squeeze(1)
        if not len(rows):
            return Output(logits)
        closer, read = self.close(ids[rows], mask[rows])
        logits = logits.index_copy(0, rows, closer.lerp(logits[rows], self.config.glance_share))
        if not explain:
            return Output(logits)
        return Output(
            logits, (Attention("glance", "characters", glanced), Attention("close", "characters", read))
        )

    def loss(self, batch: Batch) -> Tensor:
        """Each stage learns the whole task, so that their errors differ."""
        ids = batch["characters"]
        stages = (self.glance, self.close)
        return torch.stack([cross_entropy(stage(ids, ids != PADDING)[0], batch) for stage in stages]).mean()
