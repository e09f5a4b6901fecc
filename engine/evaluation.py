"""A classifier's answers, set against known labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.classifier import Classifier, Example
from engine.errors import UserError
from engine.metrics import Scores, confusion, scores


class Answer(NamedTuple):
    """`place` is the example's among those that were given."""

    place: int
    text: str
    target: str | None
    label: str
    predicted: str
    confidence: float


@dataclass(frozen=True)
class Evaluation:
    """`confusion` has a row for each true label. `left_out` counts labels that the model cannot give."""

    labels: tuple[str, ...]
    scores: Scores
    confusion: list[list[int]]
    answers: tuple[Answer, ...]
    left_out: int

    def cell(self, label: str, predicted: str) -> list[Answer]:
        """The surest first: among the mistakes, those are the likeliest to be wrong labels."""
        found = (each for each in self.answers if (each.label, each.predicted) == (label, predicted))
        return sorted(found, key=lambda each: -each.confidence)


def evaluate(model: Classifier, examples: Sequence[Example]) -> Evaluation:
    """An example from a source with no neutral class is judged between the other two."""
    classes = model.card.labels
    kept = {place: each for place, each in enumerate(examples) if each.label in classes}
    if not kept:
        raise UserError(
            f"No example is labelled {' or '.join(classes)}, so there is nothing to measure.",
            f"没有标签为 {'、'.join(classes)} 的样本，无法评估。",
        )
    texts, truth = [each.text for each in kept.values()], [each.label for each in kept.values()]
    targets = [each.target for each in kept.values()]
    chances = model.predict(texts, [each or "" for each in targets] if any(targets) else None).probabilities
    if "neutral" in classes:
        unasked = np.array([each.may_be_neutral for each in kept.values()]) | ("neutral" not in truth)
        chances[unasked, classes.index("neutral")] = 0
    predicted = [classes[best] for best in chances.argmax(axis=1)]
    confidence = (chances.max(axis=1) / chances.sum(axis=1)).tolist()
    labels = tuple(label for label in classes if label != "neutral" or label in truth)
    return Evaluation(
        labels,
        scores(truth, predicted, labels),
        confusion(truth, predicted, labels).tolist(),
        tuple(map(Answer, kept, texts, targets, truth, predicted, confidence)),
        len(examples) - len(kept),
    )
