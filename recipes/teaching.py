"""What the distillation recipes share."""

import argparse
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from engine.classifier import Classifier, Example, Floats
from engine.fitting import OnProgress, Progress
from engine.model_files import Model, save
from recipes.corpora import CREDITS

_STARTED = time.monotonic()


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the data sets")
    parser.add_argument("--out", type=Path, default=Path("runs"), help="where to write")
    parser.add_argument("--encoder", default="google-bert/bert-base-chinese", help="the teachers' start")
    parser.add_argument("--teachers", type=int, default=2, help="how many teachers to average")
    return parser


def say(*parts: object) -> None:
    print(f"{time.monotonic() - _STARTED:5.0f} s", *parts, file=sys.stderr, flush=True)


def each_epoch(name: str) -> OnProgress:
    def report(progress: Progress) -> None:
        if progress.dev or progress.step == progress.steps:
            say(name, f"epoch {progress.epoch}", f"loss {progress.loss:.4f}", progress.dev or "")

    return report


def quickly() -> torch.autocast:
    """A teacher labels millions of texts, and half precision is enough for that."""
    return torch.autocast("cuda", torch.bfloat16, enabled=torch.cuda.is_available())


def verdicts(teacher: Classifier, texts: Sequence[str], targets: Sequence[str] | None = None) -> Floats:
    with quickly():
        return teacher.read(texts, targets).probabilities


def taught(examples: Sequence[Example], probabilities: Floats, labels: Sequence[str]) -> list[Example]:
    """The examples with the teachers' answers. One that has a label keeps a part of it."""
    known = np.array([[example.label == label for label in labels] for example in examples])
    mixed = probabilities + 0.35 * known
    mixed /= mixed.sum(axis=1, keepdims=True)
    return [
        Example(example.text, labels[best], example.target, teacher=row)
        for example, best, row in zip(examples, mixed.argmax(axis=1).tolist(), mixed.tolist(), strict=True)
    ]


def credit_and_save(model: Model, sources: Sequence[str], folder: Path) -> None:
    data = tuple(CREDITS[source] for source in (*sources, "teacher"))
    save(replace(model, card=replace(model.card, data=data)), folder)
    say("saved", folder)
