"""Teaching a model people's labels without the data that made it, and without forgetting that data.

Two things hold it in place. At each step it also rehearses its old verdicts on other texts
(self-distillation), and of the offset that it learns from its old weights only a share is kept.
"""

import gzip
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import kl_div

from engine.batching import Batch, shuffled
from engine.classifier import Classifier
from engine.fitting import Progress, fit
from engine.model_files import Model
from engine.networks.base import Network, Output, Schedule
from engine.offsets import Offsets, Paces
from engine.opinions import opinion_lesson
from engine.training import lesson
from engine.vocabulary import Vocabulary

REPLAY = Path(__file__).parent / "replay"
_PROBES = 300
_FEWEST_SHOWINGS, _MOST_SHOWINGS = 1500, 30_000
_BATCH_SIZE, _RATE = 32, 1e-3


class Text(NamedTuple):
    text: str
    target: str | None = None


@dataclass(frozen=True)
class Recipe:
    """`kept` is the share of the offset that stays. Each step rehearses `rehearsed` texts.

    Their verdicts are softened by `softness`, so that a sure one is missed long before it flips.
    """

    paces: Paces
    kept: float
    passes: int = 5
    rehearsed: int = 64
    rehearsal_weight: float = 4.0
    softness: float = 3.0


# A new kind of goods brings new words; a new way to mark opinions or take a side may need the layers too.
_THROUGHOUT = Recipe(
    Paces(tokens=0.04, ngrams=0, layers=0.003), kept=0.8, passes=8, rehearsed=32, rehearsal_weight=1
)
RECIPES = {
    "sentiment": Recipe(Paces(tokens=0.05, ngrams=0.5, layers=0), kept=0.6),
    "stance": _THROUGHOUT,
    "opinions": replace(_THROUGHOUT, softness=1),
}


def _replay(task: str) -> list[Text]:
    file = REPLAY / f"invented_{'sentences' if task == 'stance' else 'reviews'}.txt.gz"
    return [Text(*line.split("\t")) for line in gzip.decompress(file.read_bytes()).decode().splitlines()]


def probes(task: str) -> list[Text]:
    """Made-up texts that are never rehearsed, on which forgetting shows."""
    return _replay(task)[:_PROBES]


def _rehearsals(
    teacher: Model, texts: Sequence[Text], size: int, seed: int
) -> Iterator[tuple[Batch, Tensor]]:
    """Batches without end, each with the teacher's logits."""
    network = teacher.network
    targets = [each.target or "" for each in texts] if teacher.card.task == "stance" else None
    inputs = network.encode([each.text[: network.window] for each in texts], targets).to(network.device)
    for rows in cycle(shuffled(inputs.lengths, size, np.random.default_rng(seed))):
        batch = inputs.batch(rows, network.device)
        with torch.no_grad():
            logits = network(batch, explain=True).logits
        yield batch, logits


class _Rehearsing(Network):
    """A network whose loss also counts how far it has strayed from its teacher."""

    def __init__(self, student: Network, rehearsals: Iterator[tuple[Batch, Tensor]], recipe: Recipe) -> None:
        super().__init__(student.config, student.vocabularies, 0)
        self.student, self.rehearsals, self.recipe = student, rehearsals, recipe

    @classmethod
    def learn_vocabularies(cls, config: Any, texts: Sequence[str]) -> dict[str, Vocabulary]:
        return {}  # it has its student's

    def forward(self, batch: Batch, explain: bool = False) -> Output:
        return self.student(batch, explain)

    def loss(self, batch: Batch) -> Tensor:
        learning = self.student.train().loss(batch)
        # With dropout the student would differ from its teacher before it had learned anything.
        for layer in self.student.modules():
            if isinstance(layer, nn.Dropout):
                layer.eval()
        rehearsed, logits = next(self.rehearsals)
        now, then = (
            (each.flatten(0, -2).float() / self.recipe.softness).log_softmax(dim=-1)
            for each in (self(rehearsed, explain=True).logits, logits)
        )
        straying = kl_div(now, then, reduction="batchmean", log_target=True) * self.recipe.softness**2
        return learning + self.recipe.rehearsal_weight * straying


def retrain(
    model: Model,
    examples: Sequence[Any],
    others: Sequence[Text] = (),
    teacher: Model | None = None,
    seed: int = 0,
    watch: Callable[[Progress, Model], None] = lambda progress, student: None,
) -> Model:
    """A copy of `model` that has learned `examples`: Examples, or for a tagger OpinionExamples.

    `others` are texts of the user's own to rehearse. The verdicts rehearsed are those of `teacher`, an
    ancestor, so that small losses do not add up over many retrainings. `watch` may try the student so far.
    """
    recipe = RECIPES[model.card.task]
    showings = min(max(recipe.passes * len(examples), _FEWEST_SHOWINGS), _MOST_SHOWINGS)
    shown = list(islice(cycle(examples), max(showings, len(examples))))
    inputs = lesson(model, shown) if isinstance(model, Classifier) else opinion_lesson(model.network, shown)
    texts = [*others, *_replay(model.card.task)[_PROBES:]]
    rehearsals = _rehearsals(teacher or model, texts, recipe.rehearsed, seed)
    student = replace(
        model, card=replace(model.card, version="", metrics={}), network=deepcopy(model.network)
    )
    offsets = Offsets(student.network, recipe.paces, _RATE)

    def report(progress: Progress) -> None:
        with offsets.shrunk(recipe.kept):
            watch(progress, student)

    schedule = Schedule(1, _BATCH_SIZE, _RATE, seed=seed)
    fit(_Rehearsing(student.network, rehearsals, recipe), inputs, schedule, on_progress=report)
    with offsets.shrunk(recipe.kept):
        offsets.merge()
    return student
