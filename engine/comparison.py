"""Whether a retrained model is better than the one in use, on labels that neither has learned."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.agreement import cohen_kappa
from engine.classifier import Classifier
from engine.labels import Opinion
from engine.metrics import opinion_scores

if TYPE_CHECKING:
    from engine.model_files import Model

Finding = Literal["better", "guessing", "forgetful", "worse", "unproven"]

LEAST_KEPT = 0.8
_LEAST_KAPPA = 0.2
_STANDARD_ERRORS = 3  # under chance, kappa's is at most about one over the root of the count
_RESAMPLES = 2000
_INTERVAL = (0.05, 0.95)


class Marks(NamedTuple):
    """For each example: the truth, the answer, and how far off it was.

    That is the Brier score of a classifier, and for a tagger the opinions missed or made up.
    """

    truth: Sequence[Hashable]
    answers: Sequence[Hashable]
    errors: NDArray[np.float64]

    @property
    def right(self) -> NDArray[np.float64]:
        return np.array([one == other for one, other in zip(self.truth, self.answers, strict=True)], float)


class Change(NamedTuple):
    """`low` to `high` is the 90% interval of `after - before`, by a paired bootstrap."""

    before: float
    after: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    """`kept` is the share of other texts whose verdict is unchanged. `flipped` are examples' places."""

    accuracy: Change
    error: Change
    kept: float
    flipped: list[int]
    finding: Finding


def gist(opinions: Sequence[Opinion]) -> tuple[str, ...]:
    """What opinions say, wherever in the text they say it."""
    return tuple(sorted({f"{aspect}:{polarity}" for aspect, polarity, *_ in opinions}))


def unchanged(old: "Model", new: "Model", texts: Sequence[Any]) -> float:
    """The share of its verdicts on these texts, or of the opinions that it found, that a model has kept."""
    if isinstance(old, Classifier) and isinstance(new, Classifier):
        then, now = (model.predict(*_texts_and_targets(model, texts)).labels for model in (old, new))
        return float(np.mean(np.array(then) == now))
    assert not isinstance(old, Classifier) and not isinstance(new, Classifier)
    words = [each.text for each in texts]
    return opinion_scores(old.find(words), new.find(words)).f1


def mark(model: "Model", examples: Sequence[Any]) -> Marks:
    """An example whose source had no neutral class is judged between the other two."""
    if not isinstance(model, Classifier):
        due, given = [gist(each.opinions) for each in examples], model.find([each.text for each in examples])
        missed = [len(set(one) ^ set(gist(other))) for one, other in zip(due, given, strict=True)]
        return Marks(due, list(map(gist, given)), np.array(missed, float))
    classes = np.array(model.card.labels)
    truth = [each.label for each in examples]
    chances = model.predict(*_texts_and_targets(model, examples)).probabilities
    chances[np.outer([each.may_be_neutral for each in examples], classes == "neutral")] = 0
    chances /= chances.sum(axis=1, keepdims=True)
    errors = np.square(chances - (np.array(truth)[:, None] == classes)).sum(axis=1)
    return Marks(truth, classes[chances.argmax(axis=1)].tolist(), errors)


def compare(before: Marks, after: Marks, kept: float) -> Comparison:
    """Better is: no fewer right answers, and a gain in accuracy or in error whose interval leaves out zero.

    A few hundred labels seldom prove a gain of two points by counting alone. The error also weighs how
    sure each answer was, and so shows the same gain on far fewer.
    """
    accuracy, error = _change(before.right, after.right), _change(before.errors, after.errors)
    size = len(after.truth)
    finding: Finding = "better" if accuracy.low > 0 or error.high < 0 else "unproven"
    # On meaningless labels a model gains by learning only which label is commonest.
    if (cohen_kappa(after.truth, after.answers) or 0) < max(_LEAST_KAPPA, _STANDARD_ERRORS / size**0.5):
        finding = "guessing"
    elif accuracy.after < accuracy.before:
        finding = "worse"
    elif kept < LEAST_KEPT:
        finding = "forgetful"
    flipped = [place for place in range(size) if before.answers[place] != after.answers[place]]
    return Comparison(accuracy, error, kept, flipped, finding)


def _change(before: NDArray[np.float64], after: NDArray[np.float64]) -> Change:
    random, gains = np.random.default_rng(0), after - before
    means = [random.choice(gains, len(gains)).mean() for _ in range(_RESAMPLES)]
    return Change(float(before.mean()), float(after.mean()), *np.quantile(means, _INTERVAL).tolist())


def _texts_and_targets(model: Classifier, texts: Sequence[Any]) -> tuple[list[str], list[str] | None]:
    targets = [each.target for each in texts] if model.card.task == "stance" else None
    return [each.text for each in texts], targets
