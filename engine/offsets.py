"""Training a network's weights as offsets from where they were, each at a pace of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize


class Paces(NamedTuple):
    """A step's length as a share of the weights' size: in tables of tokens and of n-grams, and elsewhere."""

    tokens: float
    ngrams: float
    layers: float


class _Offset(nn.Module):
    """A weight as its old value, and `pace` times what is learned."""

    def __init__(self, weight: Tensor, pace: float) -> None:
        super().__init__()
        self.old, self.pace = weight.detach().clone(), pace

    def forward(self, learned: Tensor) -> Tensor:
        return self.old.add(learned, alpha=self.pace)

    def right_inverse(self, weight: Tensor) -> Tensor:
        return torch.zeros_like(weight)


class Offsets:
    """Makes `network` learn offsets at these paces, given the optimiser's `rate`.

    At zero a weight is frozen.
    """

    def __init__(self, network: nn.Module, paces: Paces, rate: float) -> None:
        self.network = network
        self.offsets: dict[tuple[nn.Module, str], _Offset] = {}
        tables = {nn.Embedding: paces.tokens, nn.EmbeddingBag: paces.ngrams}
        for module in list(network.modules()):
            share = tables.get(type(module), paces.layers)
            for name, weight in list(module.named_parameters(recurse=False)):
                pace = share * float(weight.detach().square().mean().sqrt()) / rate
                weight.requires_grad_(pace > 0)
                if pace:
                    self.offsets[module, name] = _Offset(weight, pace)
                    parametrize.register_parametrization(module, name, self.offsets[module, name])

    @contextmanager
    def shrunk(self, share: float) -> Iterator[None]:
        """For a while, the weights have only this share of their offsets."""
        paces = {offset: offset.pace for offset in self.offsets.values()}
        for offset, pace in paces.items():
            offset.pace = pace * share
        yield
        for offset, pace in paces.items():
            offset.pace = pace

    def merge(self) -> None:
        """Leaves a plain network again."""
        for module, name in self.offsets:
            parametrize.remove_parametrizations(module, name)
        self.network.requires_grad_()
