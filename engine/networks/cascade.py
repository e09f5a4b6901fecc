"""The default sentiment model: a glance at every review, and a close reading of the doubtful ones."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from math import inf

import torch
from torch import Tensor, nn

from engine.batching import Batch, Inputs
from engine.networks.base import Attention, Network, Output, Schedule, cross_entropy
from engine.networks.bodies import BodyConfig, RecurrentBody
from engine.networks.layers import AttentionPool, max_pool
from engine.networks.ngrams import EVIDENCE, Answers, Ngrams
from engine.vocabulary import PADDING, Characters, Vocabulary

_SUMMARY = 3


@dataclass(frozen=True)
class CascadeConfig(BodyConfig):
    """A review is read closely when the glance's chance of error, per character, is over `doubt`.

    So is one that looks positive, when its ending holds evidence to the contrary of over `souring`.
    """

    embedding: int = 96
    hidden: int = 96
    token_dropout: float = 0.05
    bucket_bits: int = 21
    doubt: float = 0.012
    souring: float = 0.03


class Glance(nn.Module):
    """Turns the sum of a review's n-gram evidence into logits."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.direct = nn.Linear(_SUMMARY, classes)
        self.bend = nn.Sequential(nn.Linear(_SUMMARY, 16), nn.Tanh(), nn.Linear(16, classes))
        nn.init.zeros_(self.direct.weight)
        self.direct.weight.data[:, 0] = torch.linspace(-2, 2, classes)

    def forward(self, evidence: Tensor) -> Tensor:
        """evidence: (batch, characters, EVIDENCE)."""
        total = evidence.mT.sum(dim=-1)
        norm = (total[:, -1:] + 1).sqrt()
        summary = torch.cat([total[:, :-1] / norm, norm.log() - 2], dim=-1)
        return self.direct(summary) + self.bend(summary)


class CloseReading(nn.Module):
    """A BiLSTM over the characters and their evidence. It corrects the glance for negation and contrast."""

    def __init__(self, config: CascadeConfig, characters: int, classes: int) -> None:
        super().__init__()
        self.body = RecurrentBody(config, characters)
        self.hints = nn.Linear(EVIDENCE - 1, config.embedding, bias=False)
        self.pool = AttentionPool(self.body.width)
        self.correct = nn.Sequential(
            nn.Linear(2 * self.body.width + classes, 128), nn.ReLU(), nn.Linear(128, classes)
        )

    def forward(self, ids: Tensor, evidence: Tensor, glanced: Tensor) -> tuple[Tensor, Tensor]:
        """ids: (batch, characters); glanced: (batch, classes). Gives the logits and the attention."""
        mask = ids != PADDING
        states = self.body(self.body.embed(ids) + self.hints(evidence[..., :-1].tanh()), mask)
        pooled = self.pool(states, mask)
        review = torch.cat([pooled.vector, max_pool(states, mask), glanced], dim=-1)
        return glanced + self.correct(review), pooled.weights


class Cascade(Network):
    Config = CascadeConfig
    schedule = Schedule(epochs=4, batch_size=64, learning_rate=3e-3, weight_decay=0.05, keep_best="loss")
    batch_tokens = 32768

    def __init__(self, config: CascadeConfig, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        self.ngrams = Ngrams(config.bucket_bits)
        self.glance = Glance(classes)
        self.close = CloseReading(config, len(vocabularies["characters"]), classes)

    @classmethod
    def learn_vocabularies(cls, config: CascadeConfig, texts: Sequence[str]) -> dict[str, Vocabulary]:
        return {"characters": Characters.learn(texts)}

    def prepare(self, inputs: Inputs) -> Inputs:
        texts = inputs.sequences("characters")
        answer, in_question, weight = (inputs.tensor(name) for name in ("answer", "in_question", "weight"))
        labels = torch.linspace(-1, 1, answer.shape[1])[answer.argmax(dim=1)].long()
        # The table's SVM takes no chances for an answer, so such texts teach only the layers above it.
        weight = weight * (answer.amax(dim=1) == 1)
        answers = Answers(labels.numpy(), ~in_question.all(dim=1).numpy(), weight.numpy())
        return inputs.including(evidence=self.ngrams.learn(texts, answers))

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        ids = batch["characters"]
        evidence = self.ngrams(ids)
        logits = self.glance(evidence)
        if explain:
            logits, weights = self.close(ids, evidence, logits)
            return Output(logits, (Attention("characters", "characters", weights),))
        rows = self._doubtful(ids, evidence, logits).nonzero().squeeze(1)
        if len(rows):
            logits[rows] = self.close(ids[rows], evidence[rows], logits[rows])[0]
        return Output(logits)

    @torch.inference_mode()
    def as_it_reads(self, text: str) -> "Cascade":
        ids = self.encode([text[: self.window]], None).sequences("characters").values.to(self.device)[None]
        evidence = self.ngrams(ids)
        closely = self._doubtful(ids, evidence, self.glance(evidence))
        kept = copy(self)
        kept.config = replace(self.config, doubt=-inf if closely else inf, souring=inf)
        return kept

    def _doubtful(self, ids: Tensor, evidence: Tensor, glanced: Tensor) -> Tensor:
        lengths = (ids != PADDING).sum(dim=1)
        sureness, label = glanced.softmax(dim=-1).max(dim=-1)
        so_far = evidence[..., 0].cumsum(dim=1)
        fall = (so_far.amax(dim=1) - so_far[:, -1]) * (label == glanced.shape[1] - 1)
        return (1 - sureness > self.config.doubt * lengths) | (fall > self.config.souring * lengths)

    def loss(self, batch: Batch) -> Tensor:
        """The first training brings its own `evidence`; any later one moves the n-gram table too."""
        ids = batch["characters"]
        evidence = batch["evidence"] if "evidence" in batch else self.ngrams(ids)
        glanced = self.glance(evidence)
        read, _ = self.close(ids, evidence, glanced.detach())
        return (cross_entropy(glanced, batch) + cross_entropy(read, batch)) / 2
