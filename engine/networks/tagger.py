"""Gives each character of a review a tag: no opinion, or an aspect with its polarity."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn.functional import one_hot

from engine.batching import Batch, Inputs
from engine.networks.base import Network, Output, Schedule
from engine.networks.bodies import SEPARATOR, START, BodyConfig, make_body
from engine.vocabulary import PADDING, Characters, Vocabulary


@dataclass(frozen=True)
class TaggerConfig(BodyConfig):
    """An opinion is reported when its aspect's probability passes `threshold` on some character."""

    hidden: int = 112
    layers: int = 2
    dropout: float = 0.3
    token_dropout: float = 0.08
    threshold: float = 0.45


class Tagger(Network):
    Config = TaggerConfig
    schedule = Schedule(epochs=15, batch_size=32, learning_rate=3e-3, weight_decay=0.01, keep_best="loss")
    window = 510
    batch_tokens = 4096

    def __init__(self, config: TaggerConfig, vocabularies: dict[str, Vocabulary], classes: int) -> None:
        super().__init__(config, vocabularies, classes)
        self.body = make_body(config, len(vocabularies["characters"]))
        self.classify = nn.Linear(self.body.width, classes)

    @classmethod
    def learn_vocabularies(cls, config: TaggerConfig, texts: Sequence[str]) -> dict[str, Vocabulary]:
        return {"characters": Characters.learn(texts, reserved=START + SEPARATOR)}

    def encode(self, texts: Sequence[str], targets: Sequence[str] | None) -> Inputs:
        return super().encode([f"{START}{text}{SEPARATOR}" for text in texts], None)

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        """Logits: (batch, characters, tags), without the two marks that `encode` adds."""
        ids = batch["characters"]
        return Output(self.classify(self.body(self.body.embed(ids), ids != PADDING)[:, 1:-1]))

    def loss(self, batch: Batch) -> Tensor:
        """`answer` is a tag counted from 1, or the tags' probabilities, for each character."""
        log_probabilities = self(batch).logits.float().log_softmax(dim=-1)
        answer = batch["answer"]
        if answer.dim() == 2:
            answer = one_hot(answer.long(), self.classify.out_features + 1)[..., 1:]
        answer = answer * batch["weight"].view(-1, 1, 1)
        return -(answer * log_probabilities).sum() / answer.sum().clamp(min=1)
