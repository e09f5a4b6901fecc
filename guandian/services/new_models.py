"""A new model from labelled files. Nothing here touches the store."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.classifier import Classifier
from engine.errors import UserError
from engine.evaluation import evaluate
from engine.labels import Task
from engine.networks import architectures_for, network_class
from engine.readers.results import LabelledFile
from engine.splits import Splits, split_files

if TYPE_CHECKING:
    from engine.fitting import OnProgress
    from engine.networks.base import Schedule

FEWEST_EXAMPLES = 20
HELD_OUT = "held_out"  # the name of the test examples on a card
_STEPS_AN_EPOCH, _SMALLEST_BATCH = 30, 8


@dataclass(frozen=True)
class Options:
    """What is None is left to the architecture. An `encoder` becomes the body of a `reader`."""

    architecture: str | None = None
    name: str = ""
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    seed: int = 0
    encoder: str | None = None


@dataclass(frozen=True)
class Course:
    """All that a training needs, checked."""

    task: Task
    architecture: str
    options: Options
    splits: Splits
    sources: tuple[str, ...]

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


def plan_course(files: Sequence[LabelledFile], options: Options) -> Course:
    if len({file.task for file in files}) != 1:
        raise UserError(
            "Give one or more labelled files, all for sentiment or all for stance.",
            "请提供一个或多个带标签的文件，且须同为情感数据或同为立场数据。",
        )
    task = files[0].task
    allowed = ("reader",) if options.encoder else architectures_for(task)
    architecture = options.architecture or allowed[0]
    if architecture not in allowed:
        raise UserError(
            f"{architecture} cannot be trained {'on an encoder' if options.encoder else f'for {task}'}. "
            f"Choose one of: {', '.join(allowed)}.",
            f"网络结构 {architecture} 不适用于这项训练。可选：{'、'.join(allowed)}。",
        )
    splits = split_files(files)
    if len(splits.train) < FEWEST_EXAMPLES:
        raise UserError(
            f"Once some are held out for testing, {len(splits.train)} examples are left to learn from. "
            f"Training needs {FEWEST_EXAMPLES}, and a useful model some thousands.",
            f"留出测试样本后只剩 {len(splits.train)} 条可供学习。训练至少需要 {FEWEST_EXAMPLES} 条，"
            "要得到好用的模型通常需要数千条。",
        )
    return Course(task, architecture, options, splits, tuple(file.name for file in files))


def teach(course: Course, checkpoint: Path, on_progress: "OnProgress | None" = None) -> Classifier:
    """The model as it will be stored, with its figures on the held-out examples in its card."""
    from engine.model_files import as_classifier, pack, unpack
    from engine.training import train

    trained = train(
        course.architecture,
        course.splits.train,
        course.splits.dev,
        name=course.options.name,
        task=course.task,
        schedule=_schedule(course),
        encoder=course.options.encoder,
        on_progress=on_progress,
        checkpoint=checkpoint,
    )
    model = as_classifier(unpack(pack(trained)))
    card = replace(model.card, data=(*course.sources, *filter(None, [course.options.encoder])))
    if test := [example for example in course.splits.test if example.label in card.labels]:
        figures = evaluate(model, test).scores._asdict() | {"examples": len(test)}
        card = replace(card, metrics={HELD_OUT: figures})
    return replace(model, card=card)


def _schedule(course: Course) -> "Schedule":
    from engine.networks.pretrained import FINE_TUNING

    usual = FINE_TUNING if course.options.encoder else network_class(course.architecture).schedule
    # In batches meant for tens of thousands, a few hundred examples give too few steps to learn in.
    fitting = max(_SMALLEST_BATCH, len(course.splits.train) // _STEPS_AN_EPOCH)
    return replace(
        usual,
        epochs=course.options.epochs or usual.epochs,
        batch_size=course.options.batch_size or min(usual.batch_size, fitting),
        learning_rate=course.options.learning_rate or usual.learning_rate,
        seed=course.options.seed,
    )
