"""One measurement: a feature through one interface, with its seconds and its peak memory."""

import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

import numpy as np
import psutil

from benchmarks.timing.desk import Desk

Interface = Literal["browser", "command line", "API", "Python"]
Action = Callable[[Desk], object]

_SAMPLE_SECONDS = 0.05


class Step(NamedTuple):
    """`prepare` is not timed. A `Note` that `run` returns is shown. `annex` names a store of its own."""

    feature: str
    interface: Interface
    run: Action
    prepare: Action = lambda desk: None
    repeats: int = 1
    annex: str | None = None


class Note(str):
    @classmethod
    def of_latencies(cls, milliseconds: Sequence[float]) -> "Note":
        return cls(
            "median {:.0f} ms, 95th percentile {:.0f} ms".format(*np.percentile(milliseconds, [50, 95]))
        )


class Result(NamedTuple):
    seconds: float = 0
    peak: int = 0
    note: str = ""
    failed: bool = False

    def __str__(self) -> str:
        if self.failed:
            return "failed"
        memory = f", {self.peak / 1e6:,.0f} MB" if self.peak else ""
        return f"{self.seconds:.2f} s{memory}" + (f"; {self.note}" if self.note else "")


def command(feature: str, arguments: Callable[[Desk], Sequence[object]], **options: object) -> Step:
    """The arguments are asked for once beforehand, which writes the files that they name."""
    return Step(feature, "command line", lambda desk: desk.cli(*arguments(desk)), arguments)._replace(
        **options
    )


def measure(step: Step, desk: Desk) -> Result:
    """The median of the step's runs. A failure is reported, and the benchmark goes on."""
    desk = desk.annex(step.annex) if step.annex else desk
    try:
        step.prepare(desk)
        return sorted(_once(step, desk) for _ in range(step.repeats))[step.repeats // 2]
    except Exception as error:
        print(f"{step.feature}, {step.interface}: {str(error)[-600:] or repr(error)}", file=sys.stderr)
        return Result(failed=True)


def _once(step: Step, desk: Desk) -> Result:
    visitor = desk.app if step.interface == "browser" else None
    if step.interface == "API":
        desk.get("/health")
    if step.interface == "Python":
        desk.watched = [desk.program()]
    else:
        desk.watched = [] if step.interface == "command line" else desk.server.processes()
    if visitor:
        visitor.waited = 0
    with _memory_samples(desk) as samples:
        start = time.perf_counter()
        outcome = step.run(desk)
        seconds = time.perf_counter() - start - (visitor.waited if visitor else 0)
    if visitor and visitor.failures():
        raise RuntimeError(desk.server.log.read_text(encoding="utf-8"))
    return Result(seconds, max(samples, default=0), outcome if isinstance(outcome, Note) else "")


@contextmanager
def _memory_samples(desk: Desk) -> Iterator[list[int]]:
    samples: list[int] = []
    finished = threading.Event()

    def sample() -> None:
        while not finished.is_set():
            with suppress(psutil.NoSuchProcess):
                samples.append(sum(process.memory_info().rss for process in desk.watched))
            finished.wait(_SAMPLE_SECONDS)

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        finished.set()
        thread.join()
