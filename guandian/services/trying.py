"""One text before several models."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import Message, UserError
from engine.explanation import Explanation
from engine.labels import Opinion, Task
from engine.limits import check_text
from engine.text import is_chinese
from guandian.services import models, scoring
from guandian.users import User
from guandian.workspace import Workspace


class Reading(NamedTuple):
    model: models.ModelVersion
    explanation: Explanation


@dataclass(frozen=True)
class Trial:
    """The model in use reads first. A text that is not Chinese is not judged, and has no readings.

    `failures` say why some models could not be loaded.
    """

    readings: tuple[Reading, ...]
    opinions: tuple[Opinion, ...] = ()
    failures: tuple[Message, ...] = ()


def try_text(workspace: Workspace, user: User, text: str, target: str | None = None) -> Trial:
    """Asks the model in use, the shipped ones and the latest that was trained here."""
    task: Task = "sentiment" if target is None else "stance"
    known = models.list_versions(workspace, user, task, shipped=True)
    check_text(text)
    if not is_chinese([text])[0]:
        return Trial(())
    asked = [each for each in known if each.active or each.owner is None or each is known[0]]
    failures = []

    def loads(task: Task, key: str | None = None) -> bool:
        try:
            models.load_model(workspace, user, task, key)
        except UserError as error:
            failures.append(error.message)
            return False
        return True

    readings = tuple(
        Reading(model, scoring.explain_text(workspace, user, text, target, model.key))
        for model in sorted(asked, key=lambda each: not each.active)
        if loads(task, model.key)
    )
    if not readings:
        raise UserError(*failures[0])
    opinions = models.tagger(workspace, user).find([text])[0] if target is None and loads("opinions") else ()
    return Trial(readings, tuple(opinions), tuple(failures))
