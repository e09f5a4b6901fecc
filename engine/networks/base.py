"""What every network offers to training, scoring and explanation."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

import torch
from torch import Tensor, nn

from engine.batching import Batch, Inputs, Rows, by_length
from engine.networks.threads import CORES, side_by_side
from engine.vocabulary import Vocabulary

# cuDNN's attention makes a plan for each new length, and here nearly every batch has one.
torch.backends.cuda.enable_cudnn_sdp(False)

_WORTH_A_CORE = 256  # tokens


@dataclass(frozen=True)
class Schedule:
    """How a network is trained. With `decay` the rate warms up and then falls to zero."""

    epochs: int = 10
    batch_size: int = 128
    learning_rate: float = 2e-3
    weight_decay: float = 0.0
    decay: bool = True
    patience: int = 3
    keep_best: Literal["accuracy", "loss"] = "accuracy"
    seed: int = 0


class Attention(NamedTuple):
    """weights: (batch, tokens), or (batch, queries, tokens), over the tokens of `vocabularies[channel]`."""

    name: str
    channel: str
    weights: Tensor


class Output(NamedTuple):
    """logits: (batch, classes)."""

    logits: Tensor
    attention: tuple[Attention, ...] = ()


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def cross_entropy(logits: Tensor, batch: Batch) -> Tensor:
    """Weighted, against `answer`'s probabilities, among the classes that are `in_question`."""
    log_probabilities = logits.float().masked_fill(~batch["in_question"], -1e4).log_softmax(dim=-1)
    return -((batch["answer"] * log_probabilities).sum(dim=-1) * batch["weight"]).mean()


class Network(nn.Module, ABC):
    """A subclass names its `Config` (a frozen dataclass of JSON values) and builds its layers from it."""

    Config: ClassVar[type]
    schedule: ClassVar[Schedule] = Schedule()
    window: ClassVar[int] = 512  # characters read at once; a longer text is read in passages
    batch_tokens: ClassVar[int] = 8192  # on a CPU, small enough to stay in its cache
    temperature: Tensor

    def __init__(self, config: Any, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__()
        self.config = config
        self.vocabularies = vocabularies
        self.register_buffer("temperature", torch.ones(()))

    @classmethod
    @abstractmethod
    def learn_vocabularies(cls, config: Any, texts: Sequence[str]) -> dict[str, Vocabulary]:
        """One vocabulary a channel, from the training texts and their targets."""

    @abstractmethod
    def forward(self, batch: Batch, explain: bool = False) -> Output:
        """`batch` holds `encode`'s columns, padded with zeros. Attention is owed only with `explain`."""

    def encode(self, texts: Sequence[str], targets: Sequence[str] | None) -> Inputs:
        return Inputs({name: vocabulary.encode(texts) for name, vocabulary in self.vocabularies.items()})

    def prepare(self, inputs: Inputs) -> Inputs:
        """Called once before training from scratch, to start tables from the lesson. It may add columns."""
        return inputs

    def loss(self, batch: Batch) -> Tensor:
        return cross_entropy(self(batch).logits, batch)

    def as_it_reads(self, text: str) -> "Network":
        """For a network with several ways to read: itself, kept to the way that it takes for `text`."""
        return self

    @property
    def device(self) -> torch.device:
        return self.temperature.device

    def run(self, inputs: Inputs, explain: bool = False) -> Iterator[tuple[Rows, Batch, Output]]:
        """Scores `inputs` in batches of like length."""
        self.eval()
        inputs = inputs.to(self.device)
        a_share = max(int(inputs.lengths.sum() // CORES + inputs.lengths.max(initial=0)), _WORTH_A_CORE)
        tokens = 16 * self.batch_tokens if self.device.type == "cuda" else min(self.batch_tokens, a_share)

        @torch.inference_mode()
        def score(rows: Rows) -> tuple[Rows, Batch, Output]:
            batch = inputs.batch(rows, self.device)
            return rows, batch, self(batch, explain)

        return side_by_side(score, by_length(inputs.lengths, tokens))

    def logits(self, inputs: Inputs) -> Tensor:
        """(texts, classes), in the order of `inputs`, on the CPU and before calibration."""
        parts = [(torch.from_numpy(rows), output.logits) for rows, _, output in self.run(inputs)]
        order, logits = (torch.cat(column) for column in zip(*parts, strict=True))
        return torch.empty(logits.shape).index_copy_(0, order, logits.float().cpu())
