"""Verdicts on texts that are not stored, from the models in use or a chosen one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.labels import Task
from guandian.services import models
from guandian.services.verdicts import Verdict, checked_explanation, checked_predictions, text_verdicts
from guandian.users import User
from guandian.workspace import Workspace

if TYPE_CHECKING:
    from engine.classifier import Predictions
    from engine.explanation import Explanation


def score_texts(
    workspace: Workspace, user: User, texts: Sequence[str], model: str | None = None, aspects: bool = True
) -> list[Verdict]:
    classifier = models.classifier(workspace, user, "sentiment", model)
    return text_verdicts(classifier, models.tagger(workspace, user) if aspects else None, texts)


def stance_of(
    workspace: Workspace,
    user: User,
    sentences: Sequence[str],
    targets: Sequence[str],
    model: str | None = None,
) -> "Predictions":
    return checked_predictions(models.classifier(workspace, user, "stance", model), sentences, targets)


def explain_text(
    workspace: Workspace, user: User, text: str, target: str | None = None, model: str | None = None
) -> "Explanation":
    """With a target, the stance toward it; without, the sentiment."""
    task: Task = "sentiment" if target is None else "stance"
    return checked_explanation(models.classifier(workspace, user, task, model), text, target)
