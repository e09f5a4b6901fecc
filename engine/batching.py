"""Sequences of unequal length, and batches that waste little on padding."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Rows = NDArray[np.int64]
Batch = dict[str, Tensor]


@dataclass(frozen=True)
class Sequences:
    """Many sequences end to end. values: (sum of lengths, ...); lengths: (sequences,)."""

    values: Tensor
    lengths: Rows

    @cached_property
    def _bounds(self) -> Tensor:
        ends = np.cumsum(self.lengths)
        return torch.from_numpy(np.stack([ends - self.lengths, ends], axis=1)).to(self.values.device)

    def to(self, device: torch.device) -> "Sequences":
        return Sequences(self.values.to(device), self.lengths)

    def padded(self, rows: Rows, index: Tensor) -> Tensor:
        """(rows, longest, ...), filled up with zeros. `index` is `rows` on the values' device."""
        starts, ends = self._bounds[index].split(1, dim=1)
        places = starts + torch.arange(int(self.lengths[rows].max()), device=index.device)
        inside = places < ends
        taken = self.values[places * inside]
        return taken * inside.view(*inside.shape, *[1] * (taken.dim() - 2))


@dataclass(frozen=True)
class Inputs:
    """Named columns with one entry a text: sequences, or a tensor with a row for each."""

    columns: dict[str, Sequences | Tensor]

    @cached_property
    def lengths(self) -> Rows:
        return np.max([each.lengths for each in self.columns.values() if isinstance(each, Sequences)], axis=0)

    def __len__(self) -> int:
        return len(self.lengths)

    def sequences(self, name: str) -> Sequences:
        return cast(Sequences, self.columns[name])

    def tensor(self, name: str) -> Tensor:
        return cast(Tensor, self.columns[name])

    def including(self, **columns: Sequences | Tensor) -> "Inputs":
        return Inputs(self.columns | columns)

    def to(self, device: torch.device) -> "Inputs":
        return Inputs({name: column.to(device) for name, column in self.columns.items()})

    def batch(self, rows: Rows, device: torch.device) -> Batch:
        index = torch.from_numpy(rows).to(device, non_blocking=True)
        return {
            name: column.padded(rows, index) if isinstance(column, Sequences) else column[index]
            for name, column in self.columns.items()
        }


def by_length(lengths: Rows, tokens: int) -> Iterator[Rows]:
    """Row numbers, longest first, in batches of at most `tokens` places."""
    order = np.argsort(-lengths, kind="stable")
    start = 0
    while start < len(order):
        size = max(1, tokens // int(lengths[order[start]]))
        yield order[start : start + size]
        start += size


def shuffled(lengths: Rows, size: int, random: np.random.Generator) -> list[Rows]:
    """Training batches in random order. Lengths are only roughly alike, since length hints at the label."""
    order = np.argsort(lengths * random.uniform(0.7, 1.3, len(lengths)))
    batches = np.array_split(order, -(-len(order) // size))
    return [batches[place] for place in random.permutation(len(batches))]
