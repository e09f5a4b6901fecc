"""How good a model's answers are."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.labels import ASPECTS, Opinion


class Scores(NamedTuple):
    accuracy: float
    precision: float
    recall: float
    f1: float


def confusion(truth: Sequence[str], answers: Sequence[str], labels: Sequence[str]) -> NDArray[np.int64]:
    """Counts, with a row for each true label and a column for each answer."""
    counts = np.zeros((len(labels), len(labels)), dtype=np.int64)
    np.add.at(counts, ([labels.index(each) for each in truth], [labels.index(each) for each in answers]), 1)
    return counts


def scores(truth: Sequence[str], answers: Sequence[str], labels: Sequence[str]) -> Scores:
    """With two labels, for the second, as the papers report; with more, the mean over those that occur."""
    counts = confusion(truth, answers, labels)
    right, given, due = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    counted = [1] if len(labels) == 2 else np.flatnonzero(due)
    figures = (right / given.clip(1), right / due.clip(1), 2 * right / (given + due).clip(1))
    return Scores(
        float(right.sum() / max(1, counts.sum())), *(float(each[counted].mean()) for each in figures)
    )


def calibration_error(confidence: ArrayLike, right: ArrayLike, bins: int = 15) -> float:
    """Expected calibration error, over bins of equal width."""
    confidence = np.asarray(confidence)
    gaps = np.bincount((confidence * bins).astype(int).clip(max=bins - 1), confidence - np.asarray(right))
    return float(np.abs(gaps).sum() / len(confidence))


def opinion_scores(
    truth: Sequence[Sequence[Opinion]],
    answers: Sequence[Sequence[Opinion]],
    aspects: Collection[str] = ASPECTS,
) -> Scores:
    """Micro-averaged over (review, aspect, polarity). Accuracy is the share of wholly right reviews."""
    due, given = (
        [{(each.aspect, each.polarity) for each in review if each.aspect in aspects} for review in side]
        for side in (truth, answers)
    )
    pairs = list(zip(due, given, strict=True))
    right = sum(len(one & other) for one, other in pairs)
    all_due, all_given = sum(map(len, due)), sum(map(len, given))
    exact = sum(one == other for one, other in pairs) / max(1, len(pairs))
    return Scores(
        exact, right / max(1, all_given), right / max(1, all_due), 2 * right / max(1, all_due + all_given)
    )
