"""What a Python program does. Only a count comes back, so that no time goes into passing results."""

import os
from collections.abc import Sequence
from pathlib import Path

import guandian


def use_store(home: Path) -> None:
    os.environ["GUANDIAN_HOME"] = str(home)
    os.environ.pop("DATABASE_URL", None)


def read(file: Path) -> int:
    from engine.readers import read_reviews

    return len(read_reviews(file.read_bytes(), file.name).reviews)


def score(texts: Sequence[str], aspects: bool = True) -> int:
    return len(guandian.score(texts, aspects=aspects))


def explain(text: str) -> int:
    return len(guandian.explain(text).spans)


def stance(sentences: Sequence[str], targets: Sequence[str]) -> int:
    return len(guandian.stance(sentences, targets))
