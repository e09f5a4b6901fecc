"""Choosing a model where there may be no store: at the command line, and in Python programs."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from engine.cards import SHIPPED
from engine.errors import NotFoundError, UserError
from engine.labels import Task
from guandian.settings import Settings
from guandian.users import LOCAL_USER

if TYPE_CHECKING:
    from engine.classifier import Classifier
    from engine.model_files import Model
    from engine.opinions import OpinionTagger
    from guandian.workspace import Workspace

DEFAULTS = {"sentiment": "default", "stance": "stance", "opinions": "opinions"}
_TASK_NAMES = {"sentiment": "情感", "stance": "立场", "opinions": "观点"}


def local_classifier(task: Task = "sentiment", name: str | None = None) -> "Classifier":
    from engine.model_files import as_classifier

    return as_classifier(for_task(local_model(task, name), task))


def local_tagger() -> "OpinionTagger":
    from engine.model_files import as_tagger

    return as_tagger(local_model("opinions"))


def local_model(task: Task, name: str | None = None) -> "Model":
    """A shipped name, a folder or a stored version; with none, the model in use. Makes no store."""
    from engine.model_files import load

    if name in SHIPPED:
        return load_shipped(name)
    if name and Path(name).is_dir():
        return load(Path(name))
    settings = Settings()
    if settings.store_exists:
        from guandian.services.models import load_model  # SQLAlchemy is slow to load

        return load_model(_workspace(settings), LOCAL_USER, task, name)
    if name is not None:
        raise no_such_model(name)
    return load_shipped(DEFAULTS[task])


def load_shipped(name: str) -> "Model":
    from engine.model_files import shipped, shipped_tagger

    return shipped_tagger() if SHIPPED[name] == "opinions" else shipped(name)


def for_task(model: "Model", task: Task) -> "Model":
    card = model.card
    if card.task != task:
        raise UserError(
            f"The model {card.name} is for {card.task}, not {task}. `guandian models` lists the others.",
            f"模型 {card.name} 用于{_TASK_NAMES[card.task]}分析，不能用于{_TASK_NAMES[task]}分析。",
        )
    return model


def no_such_model(name: str) -> NotFoundError:
    names = ", ".join(SHIPPED)
    return NotFoundError(
        f"There is no model named {name}. Choose one of {names}, or a version that `guandian models` lists.",
        f"没有名为 {name} 的模型。可选：{names}，或 guandian models 列出的版本。",
    )


@cache
def _workspace(settings: Settings) -> "Workspace":
    from guandian.workspace import Workspace

    return Workspace.open(settings)
