"""Training a new model on a user's labelled files, as a job."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from engine import readers
from engine.classifier import Example
from engine.errors import Message
from engine.labels import Task
from engine.splits import Splits
from guandian import jobs
from guandian.services import models
from guandian.services.access import tidy_name
from guandian.services.jobs import Job, get_job
from guandian.services.new_models import Course, Options, plan_course, teach
from guandian.users import Permission, User
from guandian.workspace import Workspace

if TYPE_CHECKING:
    from engine.fitting import Progress

_PREPARING = Message("Reading the examples", "正在读取样本")


def read_examples(
    workspace: Workspace, user: User, data: bytes, name: str, task: Task
) -> readers.LabelledFile:
    user.require(Permission.SCORE)
    return readers.read_labelled(data, name, task)


def start_training(
    workspace: Workspace,
    user: User,
    files: Sequence[readers.LabelledFile],
    architecture: str,
    name: str,
    epochs: int | None = None,
) -> Job:
    """The finished job's `detail` names the stored version. The model serves nobody until it is promoted."""
    user.require(Permission.TRAIN)
    course = plan_course(files, Options(architecture, tidy_name(name), epochs))
    splits = [list(map(list, examples)) for examples in course.splits]
    payload = vars(course) | {"options": asdict(course.options), "splits": splits}
    return get_job(workspace, user, jobs.start(workspace, user, "train", [payload]))


def run_training(step: jobs.Step) -> None:
    stored = Course(**step.payload)
    splits = Splits(*([Example(*row) for row in rows] for rows in step.payload["splits"]))
    course = replace(stored, options=Options(**step.payload["options"]), splits=splits)
    checkpoint = step.workspace.settings.home / f"job-{step.job_id}.checkpoint"

    def report(progress: "Progress") -> None:
        doing = Message(f"Training, pass {progress.epoch}", f"正在训练，第 {progress.epoch} 轮")
        step.report(progress.step, progress.steps, doing)

    step.report(message=_PREPARING)
    try:
        model = teach(course, checkpoint, report)
    except jobs.StepLostError:
        if get_job(step.workspace, step.user, step.job_id).finished:
            checkpoint.unlink(missing_ok=True)
        raise
    step.report(detail={"version": models.store_model(step.workspace, step.user, model).version})
