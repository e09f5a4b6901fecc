"""A linear model of hashed character 1-, 2- and 3-grams, computed on whole arrays.

Its table is fitted by an SVM on TF-IDF features that are scaled by their naive Bayes ratio (Wang and
Manning, 2012). Gradient descent from nothing overfits the rare n-grams, and ends a point lower.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, pad

from engine.batching import Sequences

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ORDERS = 3
EVIDENCE = 3  # for each character: towards positive, towards neutral, and the squared size of its features
_FOLDS = 5
_PRIMES = (6_364_136_223_846_793_005, 2_862_933_555_777_941_757, 3_202_034_522_624_059_733)
_SIZE = 8  # a usual feature's size, so that evidence is near 1
_PENALTY = 0.2

Flags = NDArray[np.bool_]


class Answers(NamedTuple):
    """For each text: its label as -1, 0 (neutral) or 1, whether it may yet be neutral, and its weight."""

    labels: NDArray[np.int64]
    may_be_neutral: Flags
    weights: NDArray[np.floating]


class Ngrams(nn.Module):
    sizes: Tensor

    def __init__(self, bits: int) -> None:
        super().__init__()
        self.bits = bits
        self.table = nn.EmbeddingBag.from_pretrained(torch.zeros(1 << bits, 2), freeze=False, mode="sum")
        self.register_buffer("sizes", torch.zeros(1 << bits, 1))

    def buckets(self, ids: Tensor, before: Tensor, earlier: Tensor) -> Tensor:
        """(..., ORDERS): where the n-grams that end with each character are kept."""
        single = ids.long() * _PRIMES[0]
        pair = single + (before.long() + 1) * _PRIMES[1]
        triple = pair + (earlier.long() + 1) * _PRIMES[2]
        return (torch.stack([single, pair, triple], dim=-1) >> (64 - self.bits)) & ((1 << self.bits) - 1)

    def forward(self, ids: Tensor) -> Tensor:
        """ids: (batch, characters). Gives (batch, characters, EVIDENCE), zero at padding."""
        shifted = pad(ids, (2, 0))
        buckets = self.buckets(ids, shifted[:, 1:-1], shifted[:, :-2]).view(-1, ORDERS)
        evidence = torch.cat([self.table(buckets), embedding_bag(buckets, self.sizes, mode="sum")], dim=-1)
        return evidence.view(*ids.shape, EVIDENCE) * (ids > 0).unsqueeze(-1)

    def learn(self, texts: Sequences, answers: Answers) -> Sequences:
        """Fills the table, for which a repeated text counts once, and one of no weight not at all.

        Gives each text's evidence from a table that never saw it, so that the layers above learn how
        far to trust evidence on new text.
        """
        from scipy.sparse import csr_array

        starts = np.cumsum(texts.lengths) - texts.lengths
        places = torch.arange(len(texts.values)) - torch.from_numpy(starts.repeat(texts.lengths))
        ids = texts.values.cpu()
        buckets = self.buckets(ids, ids.roll(1) * (places > 0), ids.roll(2) * (places > 1)).int().numpy()
        bounds = (np.append(starts, len(ids)) * ORDERS).astype(np.int32)
        ones = np.ones(buckets.size, dtype=np.float32)
        counts = csr_array((ones, buckets.flatten(), bounds), shape=(len(starts), 1 << self.bits))
        counts.sum_duplicates()
        keys = np.add.reduceat(buckets[:, -1].astype(np.int64) ** 2, starts)  # equal for repeats
        _, text, repeats = np.unique(keys, return_inverse=True, return_counts=True)
        answers, folds = answers._replace(weights=answers.weights / repeats[text]), keys % _FOLDS

        def table_of(rows: Flags) -> NDArray[np.float32]:
            rows = rows & (answers.weights > 0)
            return _table(counts[rows], Answers._make(column[rows] for column in answers))

        evidence = np.zeros((len(ids), EVIDENCE), dtype=np.float32)
        for fold in range(_FOLDS):
            held = (folds == fold).repeat(texts.lengths)
            evidence[held] = table_of(folds != fold)[buckets[held]].sum(axis=1)
        table = torch.from_numpy(table_of(folds >= 0))
        self.load_state_dict({"table.weight": table[:, :2], "sizes": table[:, 2:]})
        return Sequences(torch.from_numpy(evidence), texts.lengths)


def _table(counts: "csr_array", answers: Answers) -> NDArray[np.float32]:
    """(buckets, EVIDENCE)."""
    from sklearn.svm import LinearSVC

    labels, may_be_neutral, weights = answers

    def texts_with(rows: Flags) -> NDArray[np.int64]:
        return np.bincount(counts[rows].indices, minlength=counts.shape[1])

    positive, negative, neutral = (texts_with(labels == label) for label in (1, -1, 0))
    found = positive + negative + neutral
    size = (found > 1) * (np.log((len(labels) + 1) / (found + 1)) + 1) / _SIZE
    norms = np.sqrt(counts @ size**2 + 1)
    table = np.zeros((len(size), EVIDENCE), dtype=np.float32)
    table[:, -1] = size**2
    questions = (
        (labels != 0, labels == 1, positive, negative),
        (~may_be_neutral, labels == 0, neutral, texts_with(~may_be_neutral & (labels != 0))),
    )
    for column, (asked, truth, yes, no) in enumerate(questions):
        if len(np.unique(truth[asked])) == 2:
            scale = size * np.abs(np.log((yes + 1) / (no + 1) * (no + 1).sum() / (yes + 1).sum())) ** 0.5
            features = counts[asked]
            features.data *= scale[features.indices] / norms[asked].repeat(np.diff(features.indptr))
            features.eliminate_zeros()
            machine = LinearSVC(C=_PENALTY, tol=0.05, dual=True, random_state=0)
            table[:, column] = machine.fit(features, truth[asked], weights[asked]).coef_[0] * scale
    return table
