"""The one interface to every sentiment and stance model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.cards import ModelCard
from engine.errors import UserError
from engine.text import is_chinese, lengths, passages

if TYPE_CHECKING:
    from engine.networks.base import Network

Floats = NDArray[np.float64]
_NEUTRAL_LEAN = 0.05  # enough to make neutral the label of unreadable text, and no more


class Example(NamedTuple):
    """A text to learn from.

    With `may_be_neutral`, its source had no neutral class, so neutral is not counted against it.
    `teacher` is a model's probabilities, which are learned in place of `label`.
    """

    text: str
    label: str
    target: str | None = None
    weight: float = 1.0
    may_be_neutral: bool = False
    teacher: Sequence[float] | None = None


def as_score(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@dataclass(frozen=True)
class Predictions:
    """logits: (texts, classes), calibrated."""

    classes: tuple[str, ...]
    logits: Floats

    @property
    def probabilities(self) -> Floats:
        raised = np.exp(self.logits - self.logits.max(axis=1, keepdims=True))
        return raised / raised.sum(axis=1, keepdims=True)

    @property
    def labels(self) -> list[str]:
        return np.array(self.classes, dtype=object)[self.logits.argmax(axis=1)].tolist()

    @property
    def confidence(self) -> Floats:
        return self.probabilities.max(axis=1)

    @property
    def log_odds(self) -> Floats:
        return self.logits[:, -1] - self.logits[:, 0]

    @property
    def score(self) -> Floats:
        """Positive against negative, or support against oppose, from 0 to 1."""
        return as_score(self.log_odds)


class Pieces(NamedTuple):
    """Texts cut to a network's window: each piece, the row of its text, and its offset there."""

    texts: list[str]
    rows: NDArray[np.int64]
    offsets: NDArray[np.int64]


def cut_to_window(texts: Sequence[str], window: int) -> Pieces:
    """Each text's first piece keeps the text's place; further pieces follow at the end."""
    pieces = list(texts)
    further: list[tuple[int, int]] = []
    for row in np.flatnonzero(lengths(pieces) > window).tolist():
        whole = pieces[row]
        (_, first_end), *rest = passages(whole, window)
        pieces[row] = whole[:first_end]
        pieces += [whole[start:end] for start, end in rest]
        further += [(row, start) for start, _ in rest]
    rows, offsets = np.array(further, dtype=np.int64).reshape(-1, 2).T
    return Pieces(pieces, np.append(np.arange(len(texts)), rows), np.pad(offsets, (len(texts), 0)))


@dataclass(frozen=True)
class Classifier:
    card: ModelCard
    network: "Network"

    @property
    def version(self) -> str:
        return self.card.version

    def predict(self, texts: Sequence[str], targets: Sequence[str] | None = None) -> Predictions:
        """Text that is empty or not Chinese gets even odds."""
        texts = list(texts)
        logits = self.read(texts, targets).logits
        even = [_NEUTRAL_LEAN * (label == "neutral") for label in self.card.labels]
        return Predictions(self.card.labels, np.where(is_chinese(texts)[:, None], logits, even))

    def read(self, texts: Sequence[str], targets: Sequence[str] | None = None) -> Predictions:
        """The network's own verdicts. A long text is read whole: its passages vote by their length."""
        if targets is None and self.card.task == "stance":
            raise UserError(
                f"The model {self.card.name} judges stance, so it needs a target.",
                f"模型 {self.card.name} 判断的是立场，需要提供目标。",
            )
        if not len(texts):
            return Predictions(self.card.labels, np.zeros((0, len(self.card.labels))))
        pieces = cut_to_window(texts, self.network.window)
        if targets is not None:
            targets = np.array(list(targets), dtype=object)[pieces.rows].tolist()
        logits = self.network.logits(self.network.encode(pieces.texts, targets)).double().numpy()
        if len(pieces.texts) > len(texts):
            sizes = lengths(pieces.texts) + 1
            sums = [np.bincount(pieces.rows, column * sizes) for column in logits.T]
            logits = np.stack(sums, axis=1) / np.bincount(pieces.rows, sizes)[:, None]
        return Predictions(self.card.labels, logits / float(self.network.temperature))
