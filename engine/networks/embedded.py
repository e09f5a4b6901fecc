"""What the papers' networks and their baselines share: from text to vectors, a channel at a time."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from engine.batching import Batch, Inputs, Sequences
from engine.networks.base import Network, Output, cross_entropy
from engine.networks.layers import TokenDropout
from engine.stop_words import StopWords, proper_nouns, stop_words
from engine.vocabulary import PADDING, Characters, Vocabulary, Words
from engine.word2vec import skip_gram

_SPREAD = 0.3  # the deviation at which embeddings start


@dataclass(frozen=True)
class EmbeddedConfig:
    """The last four settings are in none of the papers.

    Tables are stored `embedding_gain` times too small and read magnified, as in the Transformer, so that
    they learn that much faster than the layers above them.
    `token_dropout` is the share of tokens read as unknown in training. `adversarial` is how far a
    training text is pushed in its worst direction (Miyato et al., 2017), in lengths of one token's vector.
    """

    embedding: int = 256
    dropout: float = 0.2
    word2vec: bool = True
    stop_words: StopWords = "none"
    drop_proper_nouns: bool = False
    min_count: int = 2
    most_words: int = 16_000
    embedding_gain: float = 1.0
    token_dropout: float = 0.0
    embedding_dropout: float = 0.0
    adversarial: float = 0.0


class Tokens(NamedTuple):
    """vectors: (batch, tokens, embedding); mask: (batch, tokens)."""

    vectors: Tensor
    mask: Tensor


class Channel(NamedTuple):
    """One embedding table, over "words" or "characters"."""

    unit: str
    frozen: bool = False


WORDS, CHARACTERS = Channel("words"), Channel("characters")


class EmbeddedNetwork(Network):
    """A subclass lists its `channels` and reads their vectors."""

    channels: ClassVar[tuple[Channel, ...]] = (WORDS,)
    batch_tokens = 4096

    def __init__(self, config: Any, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        self.spread = _SPREAD / config.embedding_gain
        self.embeddings = nn.ModuleList(
            nn.Embedding.from_pretrained(
                self.spread * torch.randn(len(vocabularies[unit]), config.embedding), freeze=frozen
            )
            for unit, frozen in self.channels
        )
        self.token_dropout = TokenDropout(config.token_dropout)
        self.embedding_dropout = nn.Dropout(config.embedding_dropout)
        self.dropout = nn.Dropout(config.dropout)

    @classmethod
    def learn_vocabularies(cls, config: Any, texts: Sequence[str]) -> dict[str, Vocabulary]:
        learners = {"words": _learn_words, "characters": _learn_characters}
        return {unit: learners[unit](config, texts) for unit in dict.fromkeys(c.unit for c in cls.channels)}

    def prepare(self, inputs: Inputs) -> Inputs:
        if not self.config.word2vec:
            return inputs
        starts = {
            unit: skip_gram(texts, len(self.vocabularies[unit]), self.config.embedding, self.device)
            for unit, texts in inputs.columns.items()
            if unit in self.vocabularies and isinstance(texts, Sequences)
        }
        for channel, table in zip(self.channels, self.embeddings, strict=True):
            table.load_state_dict({"weight": self.spread * starts[channel.unit]})
        return inputs

    def look_up(self, table: nn.Module, ids: Tensor) -> Tokens:
        return Tokens(
            self.embedding_dropout(self.config.embedding_gain * table(self.token_dropout(ids))),
            ids != PADDING,
        )

    def embed(self, batch: Batch) -> list[Tokens]:
        pairs = zip(self.channels, self.embeddings, strict=True)
        return [self.look_up(table, batch[channel.unit]) for channel, table in pairs]

    @abstractmethod
    def read(self, channels: Sequence[Tokens], explain: bool) -> Output:
        """From what `embed` gives to the verdict."""

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        return self.read(self.embed(batch), explain)

    def loss(self, batch: Batch) -> Tensor:
        channels = self.embed(batch)
        if self.config.adversarial:
            probes = [Tokens(vectors.detach().requires_grad_(), mask) for vectors, mask in channels]
            loss = cross_entropy(self.read(probes, explain=False).logits, batch)
            slopes = torch.autograd.grad(loss, [probe.vectors for probe in probes])
            channels = [self._pushed(*pair) for pair in zip(channels, slopes, strict=True)]
        return cross_entropy(self.read(channels, explain=False).logits, batch)

    def _pushed(self, tokens: Tokens, slope: Tensor) -> Tokens:
        length = (tokens.vectors.detach().norm(dim=-1) * tokens.mask).sum() / tokens.mask.sum()
        direction = slope / slope.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)
        return Tokens(tokens.vectors + self.config.adversarial * length * direction, tokens.mask)


def _learn_words(config: EmbeddedConfig, texts: Sequence[str]) -> Vocabulary:
    counted = Words.learn(texts, config.min_count, dropped=stop_words(config.stop_words))
    names = proper_nouns(counted.entries) if config.drop_proper_nouns else set()
    kept = [word for word in counted.entries if word not in names]
    return Words(kept[: config.most_words], sorted({*counted.dropped, *names}))


def _learn_characters(config: EmbeddedConfig, texts: Sequence[str]) -> Vocabulary:
    return Characters.learn(texts, config.min_count)
