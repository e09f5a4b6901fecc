"""Makes `stance` and `target-fusion` from what `recipes.stance.data` wrote to the `--data` folder."""

from argparse import Namespace
from pathlib import Path

import numpy as np

from engine.classifier import Example
from engine.labels import STANCES
from engine.networks.base import Schedule
from engine.training import train, train_further
from recipes.corpora import json_lines
from recipes.teaching import arguments, credit_and_save, each_epoch, taught, verdicts

_STUDENTS = {
    "stance": (
        "reader",
        Schedule(epochs=5, batch_size=768, learning_rate=3e-3, weight_decay=0.05, patience=5),
    ),
    "target-fusion": (
        "target-fusion",
        Schedule(epochs=3, batch_size=768, learning_rate=2e-3, weight_decay=0.05),
    ),
}


def _examples(data: Path, name: str, dev: bool = False) -> list[Example]:
    rows = json_lines(data / f"{name}.jsonl.gz")
    return [
        Example(row["text"], row.get("label") or "", row["target"])
        for row in rows
        if (row.get("split") == "dev") == dev
    ]


def _transfer(data: Path) -> list[Example]:
    """The teachers judge the weak rows afresh, since grammar alone gets some wrong."""
    weak = [each._replace(label="") for each in _examples(data, "weak")]
    return _examples(data, "labelled") * 8 + weak + _examples(data, "pool")


def teach(options: Namespace) -> None:
    labelled, weak = _examples(options.data, "labelled"), _examples(options.data, "weak")
    dev, transfer = _examples(options.data, "labelled", dev=True), _transfer(options.data)
    answers = []
    for seed in range(options.teachers):
        first = Schedule(epochs=1, batch_size=128, learning_rate=6e-5, weight_decay=0.01, seed=seed)
        teacher = train(
            "reader",
            weak[seed :: options.teachers] + labelled,
            dev,
            task="stance",
            schedule=first,
            encoder=options.encoder,
            on_progress=each_epoch("teacher"),
        )
        second = Schedule(epochs=3, batch_size=64, learning_rate=4e-5, weight_decay=0.01, seed=seed)
        teacher = train_further(teacher, labelled, dev, second, each_epoch("teacher"))
        answers.append(
            verdicts(teacher, [each.text for each in transfer], [each.target or "" for each in transfer])
        )
        np.save(options.out / "stance-answers.npy", np.mean(answers, axis=0).astype(np.float16))


def distil(options: Namespace) -> None:
    architecture, schedule = _STUDENTS[options.step]
    answers = np.load(options.out / "stance-answers.npy").astype(float)
    model = train(
        architecture,
        taught(_transfer(options.data), answers, STANCES),
        _examples(options.data, "labelled", dev=True),
        name=options.step,
        task="stance",
        schedule=schedule,
        on_progress=each_epoch(options.step),
    )
    credit_and_save(model, ("policy",), options.out / options.step)


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("step", choices=["teach", *_STUDENTS])
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    (teach if options.step == "teach" else distil)(options)
