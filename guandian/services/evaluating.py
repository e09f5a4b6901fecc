"""Measuring a model on a user's own labels."""

from dataclasses import dataclass

from db.queries import items
from engine.classifier import Example
from engine.errors import UserError
from engine.evaluation import Evaluation, evaluate
from engine.readers.results import LabelledFile
from engine.splits import examples_to_measure
from guandian.services import models
from guandian.services.access import require_dataset
from guandian.services.items import Filter
from guandian.users import User
from guandian.workspace import Workspace

MOST_EXAMPLES = 10_000  # enough to tell accuracy to half a point, and few enough to wait for


@dataclass(frozen=True)
class Measurement:
    """Of `available` examples, at most MOST_EXAMPLES were used. A dataset's have `item_ids`, by place."""

    evaluation: Evaluation
    available: int
    item_ids: tuple[int, ...] = ()


def evaluate_file(
    workspace: Workspace, user: User, file: LabelledFile, model: str | None = None
) -> Measurement:
    """A file with a split column is measured on its test rows."""
    classifier = models.classifier(workspace, user, file.task, model)
    examples = examples_to_measure(file)
    count = min(len(examples), MOST_EXAMPLES)
    spread = [examples[place * len(examples) // count] for place in range(count)]
    return Measurement(evaluate(classifier, spread), len(examples))


def evaluate_dataset(
    workspace: Workspace, user: User, dataset_id: int, model: str | None = None
) -> Measurement:
    """Against the labels that people gave, less those on which they are tied."""
    labelled = Filter((dataset_id,), sources=("person", "majority", "adjudicated"))
    with workspace.read() as connection:
        dataset = require_dataset(connection, user, dataset_id)
        available = items.count(connection, labelled)
        drawn = items.ids(connection, labelled, "random", 0, MOST_EXAMPLES)
        rows = items.rows(connection, drawn, ["id", "text", "label", "target"])
    if not rows:
        raise UserError(
            f"Nobody has labelled an item of {dataset.name} yet. Label some, or use a labelled file.",
            f"数据集“{dataset.name}”还没有人工标注。请先标注一些，或改用带标签的文件。",
        )
    classifier = models.classifier(workspace, user, dataset.task, model)
    evaluation = evaluate(classifier, [Example(row.text, row.label, row.target) for row in rows])
    return Measurement(evaluation, available, tuple(row.id for row in rows))
