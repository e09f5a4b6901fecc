"""How the CPU's cores are used."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

CORES = torch.get_num_threads()
Part = TypeVar("Part")
Result = TypeVar("Result")


def _keep_to_one_core() -> None:
    torch.get_num_threads()  # a thread takes the process's setting at its first use, which must come first
    torch.set_num_threads(1)


def side_by_side(work: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
    """Gives each core parts of its own. Sharing out each of an LSTM's small steps gains little."""
    with ThreadPoolExecutor(CORES, initializer=_keep_to_one_core) as pool:
        yield from pool.map(work, parts)
