"""The one training loop: seeded, resumable, stopped early on dev, in mixed precision where it helps."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from engine.batching import Inputs, shuffled
from engine.networks.base import Network, Schedule, best_device
from engine.networks.threads import CORES

_WARM_UP = 0.06
_REPORTS_AN_EPOCH = 20


class DevScore(NamedTuple):
    loss: float
    accuracy: float


@dataclass(frozen=True)
class Progress:
    """`epoch` counts from 1. `dev` is set in the last report of an epoch."""

    epoch: int
    step: int
    steps: int
    loss: float
    dev: DevScore | None = None


OnProgress = Callable[[Progress], None]


class _Run:
    """The state that outlives an epoch, which is all that a checkpoint needs."""

    def __init__(self, network: Network, schedule: Schedule, fingerprint: str) -> None:
        self.network, self.fingerprint = network, fingerprint
        self.optimiser = torch.optim.AdamW(
            [weight for weight in network.parameters() if weight.requires_grad],
            lr=schedule.learning_rate,
            weight_decay=schedule.weight_decay,
            fused=True,
        )
        self.merits: list[float] = []
        self.best: dict[str, Tensor] = {}

    @property
    def epochs_since_best(self) -> int:
        return int(np.argmax(self.merits[::-1])) if self.merits else 0

    def record(self, merit: float) -> None:
        self.merits.append(merit)
        if not self.epochs_since_best:
            self.best = {name: value.clone() for name, value in self.network.state_dict().items()}

    def save(self, path: Path) -> None:
        groups = {"now": self.network.state_dict(), "best": self.best, **self.optimiser.state_dict()["state"]}
        tensors = {
            f"{group}/{name}": each.clone() for group in groups for name, each in groups[group].items()
        }
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        save_file(tensors, partial, {"fingerprint": self.fingerprint, "merits": json.dumps(self.merits)})
        partial.replace(path)

    def resume(self, path: Path) -> None:
        with safe_open(path, framework="pt") as file:
            if file.metadata()["fingerprint"] != self.fingerprint:
                return
            self.merits = json.loads(file.metadata()["merits"])
            groups: dict[str, dict[str, Tensor]] = {}
            for key in file.keys():  # noqa: SIM118
                group, name = key.split("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        self.network.load_state_dict(groups.pop("now"))
        self.best = groups.pop("best")
        state = {int(number): moments for number, moments in groups.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": state})


def _fingerprint(network: Network, lesson: Inputs, schedule: Schedule) -> str:
    digest = hashlib.sha256(f"{type(network).__name__}{network.config}{schedule}".encode())
    for column in lesson.columns.values():
        digest.update((column if isinstance(column, Tensor) else column.values).cpu().numpy().tobytes())
    return digest.hexdigest()


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulated, it is slower than full precision."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fit(
    network: Network,
    lesson: Inputs,
    schedule: Schedule,
    validate: Callable[[], DevScore] | None = None,
    on_progress: OnProgress | None = None,
    checkpoint: Path | None = None,
) -> None:
    """Leaves `network` with the weights of its best epoch, or of its last when nothing validates it.

    An exception from `on_progress` stops the run. With `checkpoint`, the same call goes on from the
    last finished epoch.
    """
    device = best_device()
    run = _Run(network.to(device), schedule, _fingerprint(network, lesson, schedule) if checkpoint else "")
    if checkpoint and checkpoint.exists():
        run.resume(checkpoint)
    lesson = lesson.to(device)
    report = on_progress or (lambda progress: None)
    mixed = _has_bfloat16(device)
    while (epoch := len(run.merits)) < schedule.epochs and run.epochs_since_best < schedule.patience:
        torch.set_num_threads(CORES)
        torch.manual_seed(schedule.seed * 1000 + epoch)
        batches = shuffled(lesson.lengths, schedule.batch_size, np.random.default_rng([schedule.seed, epoch]))
        steps, total = len(batches) * schedule.epochs, torch.zeros((), device=device)
        network.train()
        for done, rows in enumerate(batches, 1):
            step = epoch * len(batches) + done
            share = min(step / (_WARM_UP * steps), 1 - (step - 1) / steps) if schedule.decay else 1
            run.optimiser.param_groups[0]["lr"] = schedule.learning_rate * share
            with torch.autocast(device.type, torch.bfloat16, enabled=mixed):
                loss = network.loss(lesson.batch(rows, device))
            run.optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            run.optimiser.step()
            total += loss.detach()
            if done % -(-len(batches) // _REPORTS_AN_EPOCH) == 0:
                report(Progress(epoch + 1, step, steps, float(total) / done))
        dev = validate() if validate else None
        run.record(epoch if dev is None else dev.accuracy if schedule.keep_best == "accuracy" else -dev.loss)
        if checkpoint:
            run.save(checkpoint)
        report(Progress(epoch + 1, step, steps, float(total) / len(batches), dev))
    network.load_state_dict(run.best)
    network.eval()
    if checkpoint:
        checkpoint.unlink()
