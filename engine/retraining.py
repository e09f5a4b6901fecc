"""Teaching a model people's labels without the data that made it, and without forgetting that data.

Two things hold it in place. It rehearses its own verdicts on other texts (self-distillation), and what
it learns is an offset from its old weights, which weight decay draws back towards them.
"""

import gzip
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot
from torch.nn.utils import parametrize

from engine.batching import Inputs, Sequences
from engine.classifier import Classifier, Example
from engine.fitting import Progress, fit
from engine.model_files import Model
from engine.networks.base import Network, Schedule
from engine.opinions import TAGS, OpinionExample, OpinionTagger, opinion_lesson
from engine.training import lesson

REPLAY = Path(__file__).parent / "replay"
_PROBES = 300
_FEWEST_STEPS, _MOST_SHOWINGS = 60, 30_000
_PRETRAINED_RATE = 3e-5


class Text(NamedTuple):
    text: str
    target: str | None = None


@dataclass(frozen=True)
class Recipe:
    """`rehearsal` is texts rehearsed for each showing of a label. A pace multiplies the learning rate."""

    passes: int = 6
    rehearsal: float = 0.6
    rehearsal_weight: float = 1.0
    batch_size: int = 32
    learning_rate: float = 1e-3
    pull_back: float = 1.0
    character_pace: float = 3.0
    ngram_pace: float = 20.0
    seed: int = 0


def _replay(task: str) -> list[Text]:
    file = REPLAY / f"invented_{'sentences' if task == 'stance' else 'reviews'}.txt.gz"
    return [Text(*line.split("\t")) for line in gzip.decompress(file.read_bytes()).decode().splitlines()]


def probes(task: str) -> list[Text]:
    """Invented texts that are never rehearsed, on which forgetting shows."""
    return _replay(task)[:_PROBES]


def retrain(
    model: Model,
    examples: Sequence[Any],
    others: Sequence[Text] = (),
    recipe: Recipe = Recipe(),
    watch: Callable[[Progress, Model], None] = lambda progress, student: None,
) -> Model:
    """A copy of `model` that has learned `examples`: Examples, or for a tagger OpinionExamples.

    `others` are texts of the user's own to rehearse. `watch` may try the student as it is so far.
    """
    showings = min(max(recipe.passes * len(examples), _FEWEST_STEPS * recipe.batch_size // 2), _MOST_SHOWINGS)
    shown = list(islice(cycle(examples), max(showings, len(examples))))
    wanted = round(recipe.rehearsal * len(shown))
    rehearsed = list(islice(cycle([*others[: wanted // 2], *_replay(model.card.task)[_PROBES:]]), wanted))
    inputs = (
        _tagger_lesson(model, shown, rehearsed, recipe.rehearsal_weight)
        if isinstance(model, OpinionTagger)
        else lesson(model, shown + _own_verdicts(model, rehearsed, recipe.rehearsal_weight))
    )
    student = replace(
        model, card=replace(model.card, version="", metrics={}), network=deepcopy(model.network)
    )
    pretrained = getattr(model.network.config, "pretrained", None)
    rate = _PRETRAINED_RATE if pretrained else recipe.learning_rate
    schedule = Schedule(1, recipe.batch_size, rate, recipe.pull_back, seed=recipe.seed)

    def report(progress: Progress) -> None:
        watch(progress, student)
        student.network.train()

    with _as_offsets(student.network, recipe):
        fit(student.network, inputs, schedule, on_progress=report)
    return student


def _own_verdicts(model: Classifier, texts: Sequence[Text], weight: float) -> list[Example]:
    targets = [each.target or "" for each in texts] if model.card.task == "stance" else None
    verdicts = model.read([each.text for each in texts], targets, explain=True)
    # Training sees the network before its calibration.
    raw = replace(verdicts, logits=verdicts.logits * float(model.network.temperature))
    return [
        Example(each.text, label, each.target, weight, teacher=chances)
        for each, label, chances in zip(texts, raw.labels, raw.probabilities.tolist(), strict=True)
    ]


def _tagger_lesson(
    tagger: OpinionTagger, examples: Sequence[OpinionExample], rehearsed: Sequence[Text], weight: float
) -> Inputs:
    texts = [each.text[: tagger.network.window] for each in rehearsed]
    inputs = opinion_lesson(
        tagger.network, [*examples, *(OpinionExample(text, (), weight) for text in texts)]
    )
    tags, own = inputs.columns["answer"], tagger.tag_probabilities(texts).values.cpu()
    assert isinstance(tags, Sequences)
    given = one_hot(tags.values[: len(tags.values) - len(own)].long() - 1, len(TAGS)).half()
    return inputs.including(answer=Sequences(torch.cat([given, own]), tags.lengths))


class _Offset(nn.Module):
    """A weight as its old value, and `pace` times what is learned."""

    old: Tensor

    def __init__(self, weight: Tensor, pace: float) -> None:
        super().__init__()
        self.register_buffer("old", weight.detach().clone(), persistent=False)
        self.pace = pace

    def forward(self, learned: Tensor) -> Tensor:
        return self.old.add(learned, alpha=self.pace)

    def right_inverse(self, weight: Tensor) -> Tensor:
        return (weight - self.old) / self.pace


@contextmanager
def _as_offsets(network: Network, recipe: Recipe) -> Iterator[None]:
    """A row of a table moves only when its token is met, so it can move fast and disturb nothing else."""
    paces = {nn.EmbeddingBag: recipe.ngram_pace, nn.Embedding: recipe.character_pace}
    weights = [
        (module, name, weight, paces.get(type(module), 1.0))
        for module in network.modules()
        for name, weight in module.named_parameters(recurse=False)
        if weight.requires_grad
    ]
    for module, name, weight, pace in weights:
        parametrize.register_parametrization(module, name, _Offset(weight, pace))
    yield
    for module, name, _, _ in weights:
        parametrize.remove_parametrizations(module, name)
