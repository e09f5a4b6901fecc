"""One run: train, stop early on dev, and measure the weights as they would be stored."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch

from engine.classifier import Example
from engine.labels import SENTIMENTS, STANCES, Task
from engine.metrics import scores
from engine.model_files import ModelFiles, as_classifier, pack, unpack
from engine.networks import network_class
from engine.networks.base import Schedule
from engine.training import train
from recipes.corpora import CREDITS
from recipes.making import each_epoch
from recipes.papers.plan import LOOK_UP, SHIPPED_ON, Run
from recipes.papers.sets import examples
from recipes.papers.teaching import spliced

_SCHEDULE = {field.name for field in fields(Schedule)}
_TOY_EXAMPLES = 60


class Sources(NamedTuple):
    """With `toy`, a run takes a few short examples for one epoch, to show that it works."""

    data: Path
    titles: Path
    toy: bool

    def examples(self, name: str, split: str) -> list[Example]:
        found = examples(name, split, self.data, self.titles)
        if not self.toy:
            return found
        return [each._replace(text=each.text[:20]) for each in found[:: len(found) // _TOY_EXAMPLES + 1]]


class Outcome(NamedTuple):
    """`model` is set for a candidate to ship."""

    result: dict[str, Any]
    model: ModelFiles | None = None


def start_worker() -> None:
    torch.set_float32_matmul_precision("high")
    torch.set_flush_denormal(True)


def perform(run: Run, sources: Sources, out: Path) -> Outcome:
    torch.cuda.empty_cache()  # the other workers share the GPU
    started = time.perf_counter()
    taught = sources.examples(run.data, "train")
    held = {split: sources.examples(run.data, split) for split in ("dev", "test")}
    task: Task = "stance" if taught[0].target else "sentiment"
    result: dict[str, Any] = run._asdict() | {"name": run.name}
    if run.architecture == LOOK_UP:
        return Outcome(
            result | {split: _figures(rows, look_up(taught, rows)) for split, rows in held.items()}
        )

    schedule = {key: value for key, value in run.settings.items() if key in _SCHEDULE}
    if sources.toy:
        schedule["epochs"] = 1
    config = {key: value for key, value in run.settings.items() if key not in _SCHEDULE}
    if splices := config.pop("splices", 0):
        taught = taught + spliced(taught, held["dev"], splices * len(taught))
    trained = train(
        run.architecture,
        taught,
        held["dev"],
        task=task,
        config=config,
        schedule=replace(network_class(run.architecture).schedule, **schedule),
        on_progress=each_epoch(run.name),
        checkpoint=out / f"{run.name.replace('/', ' ')}.checkpoint",
    )
    model = as_classifier(unpack(pack(trained)))
    for split, rows in held.items():
        targets = [each.target or "" for each in rows] if task == "stance" else None
        result[split] = _figures(rows, model.predict([each.text for each in rows], targets).labels)
    result["seconds"] = round(time.perf_counter() - started)
    if SHIPPED_ON.get(run.architecture) != run.data:
        return Outcome(result)
    credit = ("The fruit reviews of " if run.data == "fruit" else "") + CREDITS["shopping"]
    card = replace(trained.card, data=(credit,), metrics={run.data: result["test"]})
    return Outcome(result, pack(replace(trained, card=card)))


def look_up(taught: Sequence[Example], asked: Sequence[Example]) -> list[str]:
    """The label that each target mostly had in training, without reading the sentence."""
    commonest = Counter(each.label for each in taught).most_common(1)[0][0]
    pairs = Counter((each.target, each.label) for each in taught).most_common()
    usual = dict(pair for pair, _ in reversed(pairs))
    return [usual.get(each.target, commonest) for each in asked]


def _figures(rows: Sequence[Example], answers: Sequence[str]) -> dict[str, float]:
    truth = [each.label for each in rows]
    labels = [label for label in (STANCES if rows[0].target else SENTIMENTS) if label in {*truth, *answers}]
    return {name: round(value, 4) for name, value in scores(truth, answers, labels)._asdict().items()}
