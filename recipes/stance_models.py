"""Makes `stance` and `target-fusion` from what `recipes.stance.data` wrote to the `--data` folder.

Each first reads the many labels from grammar, and then the fewer, better ones made by reading.
"""

import random
from pathlib import Path
from typing import Any

from engine.classifier import Classifier, Example
from engine.networks.base import Schedule
from engine.training import train, train_further
from recipes.corpora import json_lines
from recipes.making import credit_and_save, each_epoch, options, start_characters
from recipes.stance.nested import nested_rows

_WEAK_WEIGHT = 0.6
_LONGEST_WEAK = 99
_MODELS: dict[str, tuple[str, dict[str, Any], Schedule, Schedule]] = {
    "stance": (
        "reader",
        {"start": start_characters},
        Schedule(1, 48, 2.5e-3, weight_decay=0.05),
        Schedule(4, 32, 1.5e-3, weight_decay=0.05, patience=4),
    ),
    "target-fusion": (
        "target-fusion",
        {"config": {"token_dropout": 0.05, "embedding_gain": 3}},
        Schedule(1, 96, 1.5e-3, weight_decay=0.05),
        Schedule(2, 64, 7e-4, weight_decay=0.05),
    ),
}


def _examples(data: Path, name: str, split: str, weight: float = 1.0) -> list[Example]:
    rows = json_lines(data / f"{name}.jsonl.gz")
    return [
        Example(row["text"], row["label"], row["target"], weight) for row in rows if row["split"] == split
    ]


def finish(model: Classifier, labelled: list[Example], dev: list[Example]) -> Classifier:
    """One gentle pass that adds the nested targets."""
    nested = [Example(row.text, row.label, row.target) for row in nested_rows(400, random.Random(0))]
    schedule = Schedule(1, 48, 5e-4, weight_decay=0.05)
    return train_further(model, labelled + nested, dev, schedule, each_epoch(model.card.name))


def make(name: str, data: Path, out: Path) -> None:
    architecture, settings, first, second = _MODELS[name]
    labelled, dev = (_examples(data, "labelled", split) for split in ("train", "dev"))
    weak = [
        each for each in _examples(data, "weak", "train", _WEAK_WEIGHT) if len(each.text) <= _LONGEST_WEAK
    ]
    report = each_epoch(name)
    model = train(
        architecture,
        weak + labelled * 3,
        dev,
        name=name,
        task="stance",
        schedule=first,
        on_progress=report,
        **settings,
    )
    model = train_further(model, labelled + weak[::14], dev, second, report)
    credit_and_save(
        finish(model, labelled, dev), ("policy", "bert") if "start" in settings else ("policy",), out / name
    )


if __name__ == "__main__":
    given = options(__doc__)
    for each in _MODELS:
        make(each, given.data, given.out)
