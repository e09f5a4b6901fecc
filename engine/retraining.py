"""Teaching a model people's labels without the data that made it, and without forgetting that data.

Two things hold it in place. It rehearses its own verdicts on other texts (self-distillation), and what
it learns is an offset from its old weights, of which only a share is kept.
"""

import gzip
import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn.functional import one_hot

from engine.batching import Inputs, Sequences
from engine.classifier import Classifier, Example
from engine.fitting import Progress, fit
from engine.model_files import Model
from engine.networks.base import Schedule
from engine.offsets import Offsets, Paces
from engine.opinions import TAGS, OpinionExample, OpinionTagger, opinion_lesson
from engine.training import lesson

REPLAY = Path(__file__).parent / "replay"
_PROBES = 300
_FEWEST_SHOWINGS, _MOST_SHOWINGS = 1000, 30_000
_BATCH_SIZE, _RATE = 32, 1e-3


class Text(NamedTuple):
    text: str
    target: str | None = None


@dataclass(frozen=True)
class Recipe:
    """`kept`: the share of an offset that stays. `rehearsal`: texts rehearsed for each showing of a label."""

    paces: Paces
    kept: float
    passes: int = 4
    rehearsal: float = 2.0
    rehearsal_weight: float = 2.0


# A new kind of goods brings new words; a new way to mark opinions or take a side may need the layers too.
RECIPES = {
    "sentiment": Recipe(Paces(tokens=0.1, ngrams=0.01, layers=0), kept=0.5),
    "stance": Recipe(Paces(tokens=0.1, ngrams=0, layers=0.005), kept=0.8, passes=6, rehearsal=1),
    "opinions": Recipe(Paces(tokens=0.1, ngrams=0, layers=0.005), kept=0.8, passes=6, rehearsal=1),
}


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
    teacher: Model | None = None,
    seed: int = 0,
    watch: Callable[[Progress, Model], None] = lambda progress, student: None,
) -> Model:
    """A copy of `model` that has learned `examples`: Examples, or for a tagger OpinionExamples.

    `others` are texts of the user's own to rehearse. The verdicts rehearsed are those of `teacher`, an
    ancestor, so that small losses do not add up over many retrainings. `watch` may try the student so far.
    """
    task, teacher = model.card.task, teacher or model
    recipe = RECIPES[task]
    showings = min(max(recipe.passes * len(examples), _FEWEST_SHOWINGS), _MOST_SHOWINGS)
    shown = list(islice(cycle(examples), max(showings, len(examples))))
    wanted = round(recipe.rehearsal * len(shown))
    replay = _replay(task)[_PROBES:]
    random.Random(f"{model.version}{seed}").shuffle(replay)
    rehearsed = list(islice(cycle([*others[: wanted // 2], *replay]), wanted))
    inputs = (
        _tagger_lesson(teacher, shown, rehearsed, recipe.rehearsal_weight)
        if isinstance(teacher, OpinionTagger)
        else lesson(teacher, shown + _own_verdicts(teacher, rehearsed, recipe.rehearsal_weight))
    )
    network = deepcopy(model.network)
    student = replace(model, card=replace(model.card, version="", metrics={}), network=network)
    offsets = Offsets(network, recipe.paces, _RATE)

    def report(progress: Progress) -> None:
        with offsets.shrunk(recipe.kept):
            watch(progress, student)
        network.train()

    fit(network, inputs, Schedule(1, _BATCH_SIZE, _RATE, seed=seed), on_progress=report)
    with offsets.shrunk(recipe.kept):
        offsets.merge()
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
