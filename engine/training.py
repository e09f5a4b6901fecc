"""Teaching a classifier from examples: a new one, or further."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from engine.batching import Batch, Inputs
from engine.cards import ModelCard
from engine.classifier import Classifier, Example
from engine.errors import UserError
from engine.fitting import DevScore, OnProgress, fit
from engine.labels import SENTIMENTS, STANCES, Task
from engine.networks import network_class
from engine.networks.base import Network, Schedule, best_device, cross_entropy
from engine.networks.pretrained import FINE_TUNING, start_from

_TEMPERATURES = torch.logspace(-0.3, 0.8, 45)


def train(
    architecture: str,
    examples: Sequence[Example],
    dev: Sequence[Example],
    *,
    name: str = "",
    task: Task = "sentiment",
    config: Mapping[str, Any] | None = None,
    schedule: Schedule | None = None,
    encoder: str | None = None,
    start: Callable[[Network], None] | None = None,
    on_progress: OnProgress | None = None,
    checkpoint: Path | None = None,
) -> Classifier:
    """A new model of the classes that `examples` hold. An `encoder` becomes the body of a `reader`.

    `start` may set the new network's first weights.
    """
    kind = network_class(architecture)
    schedule = schedule or (FINE_TUNING if encoder else kind.schedule)
    labels = _classes(examples, task)
    torch.manual_seed(schedule.seed)
    if encoder:
        network = start_from(encoder, kind, len(labels))
    else:
        settings = kind.Config(**(config or {}))
        texts = [each.text for each in examples] + [each.target for each in examples if each.target]
        network = kind(settings, kind.learn_vocabularies(settings, texts), len(labels))
    model = Classifier(ModelCard(name or architecture, task, architecture, labels, schedule.seed), network)
    if start:
        start(network)
    inputs = network.to(best_device()).prepare(lesson(model, examples))
    _teach(model, inputs, dev, schedule, on_progress, checkpoint)
    return model


def train_further(
    model: Classifier,
    examples: Sequence[Example],
    dev: Sequence[Example],
    schedule: Schedule,
    on_progress: OnProgress | None = None,
    checkpoint: Path | None = None,
) -> Classifier:
    """A copy of `model` that has also learned `examples`."""
    copy = Classifier(replace(model.card, version="", metrics={}), deepcopy(model.network))
    _teach(copy, lesson(copy, examples), dev, schedule, on_progress, checkpoint)
    return copy


def lesson(model: Classifier, examples: Sequence[Example]) -> Inputs:
    """The examples as `fit` takes them."""
    texts = [each.text[: model.network.window] for each in examples]
    targets = [each.target or "" for each in examples] if model.card.task == "stance" else None
    return model.network.encode(texts, targets).including(**_answers(model.card.labels, examples))


def _classes(examples: Sequence[Example], task: Task) -> tuple[str, ...]:
    known = STANCES if task == "stance" else SENTIMENTS
    found = {example.label for example in examples}
    if missing := [label for label in (known[0], known[-1]) if label not in found]:
        raise UserError(
            f"There is no example of {' or '.join(missing)} to learn from. Add some and train again.",
            f"没有标签为 {'、'.join(missing)} 的样本可供学习，请补充后再训练。",
        )
    return tuple(label for label in known if label in found)


def _answers(labels: tuple[str, ...], examples: Sequence[Example]) -> Batch:
    certain = {label: [float(label == other) for other in labels] for label in labels}
    answer = torch.tensor(
        [certain[each.label] if each.teacher is None else each.teacher for each in examples]
    )
    unasked = torch.tensor([each.may_be_neutral for each in examples]).unsqueeze(1)
    return {
        "answer": answer.float(),
        "in_question": ~(unasked & torch.tensor([label == "neutral" for label in labels])),
        "weight": torch.tensor([each.weight for each in examples], dtype=torch.float),
    }


def _teach(
    model: Classifier,
    inputs: Inputs,
    dev: Sequence[Example],
    schedule: Schedule,
    on_progress: OnProgress | None,
    checkpoint: Path | None,
) -> None:
    network = model.network
    dev = [example for example in dev if example.label in model.card.labels]
    if not dev:
        fit(network, inputs, schedule, None, on_progress, checkpoint)
        return
    held, answers = lesson(model, dev), _answers(model.card.labels, dev)
    fit(network, inputs, schedule, lambda: _dev_score(network, held, answers), on_progress, checkpoint)
    logits = network.logits(held)
    losses = torch.stack([cross_entropy(logits / temperature, answers) for temperature in _TEMPERATURES])
    network.temperature.fill_(_TEMPERATURES[losses.argmin()])


def _dev_score(network: Network, held: Inputs, answers: Batch) -> DevScore:
    logits = network.logits(held)
    chosen = logits.masked_fill(~answers["in_question"], -torch.inf).argmax(dim=1)
    right = chosen == answers["answer"].argmax(dim=1)
    return DevScore(float(cross_entropy(logits, answers)), float(right.float().mean()))
