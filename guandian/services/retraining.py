"""Retraining the model in use on people's labels, as a job, and promoting it if it proves better."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from engine.comparison import Change, compare, mark, unchanged
from engine.errors import Message, UserError
from engine.labels import Task
from guandian import jobs
from guandian.services import lessons, models
from guandian.services.jobs import Job, get_job, list_jobs
from guandian.services.lessons import FEWEST_TO_JUDGE, FEWEST_TO_LEARN, Lessons
from guandian.users import Permission, User
from guandian.workspace import Workspace

if TYPE_CHECKING:
    from engine.fitting import Progress
    from engine.model_files import Model

REASONS = {
    "better": Message(
        "The new model is better on the held-out labels, and is now in use.",
        "新模型在留出的标注上更好，已经启用。",
    ),
    "awaiting": Message(
        "The new model is better on the held-out labels. An administrator can put it in use.",
        "新模型在留出的标注上更好，可由管理员启用。",
    ),
    "too_few": Message(
        f"There are too few labels. Retraining needs {FEWEST_TO_LEARN} to learn from, and {FEWEST_TO_JUDGE} "
        "held-out ones that were drawn at random or imported, in datasets that allow training.",
        f"标注太少。重新训练需要 {FEWEST_TO_LEARN} 条用于学习，另需 "
        f"{FEWEST_TO_JUDGE} 条随机抽取或导入的留出标注，且数据集须允许用于训练。",
    ),
    "nothing_new": Message(
        "The model in use has already learned exactly these labels. Add more, then retrain.",
        "当前模型已经学过这些标注。请先增加标注，再重新训练。",
    ),
    "guessing": Message(
        "The new model matches the held-out labels little better than guessing would, so it is not in use. "
        "Check that the labels fit their texts, and that there is more than one kind.",
        "新模型在留出标注上的表现与瞎猜相差无几，因此没有启用。请检查标签是否与文本对应，以及是否只有一种标签。",
    ),
    "worse": Message(
        "The new model gets fewer of the held-out labels right, so it is not in use.",
        "新模型在留出的标注上答对的更少，因此没有启用。",
    ),
    "forgetful": Message(
        "The new model changed its mind on too many unrelated texts, so it is not in use.",
        "新模型对太多无关文本改变了判断，因此没有启用。",
    ),
    "unproven": Message(
        "The difference is small enough to be chance, so the new model is not in use. Label more.",
        "两个模型的差别可能只是偶然，因此没有启用新模型。增加标注后也许能分出高下。",
    ),
    "overtaken": Message(
        "Another model was put in use meanwhile, so this one is not. Retrain again.",
        "训练期间已启用了另一个模型，因此没有启用这一个。请重新训练。",
    ),
}
_PREPARING = Message("Gathering the labels", "正在整理标注")
_TRAINING = Message("Learning", "正在学习")
_COMPARING = Message("Comparing with the model in use", "正在与当前模型比较")
_ON_THE_CURVE = 300
_MOST_FLIPS = 200


@dataclass(frozen=True)
class Retraining:
    """A job's `detail`, and a stored version's. What is not yet known is empty.

    base: the version that it began from. origin: the model that the line of retrainings began from.
    curve: the share of the training done, the loss, and the accuracy on held-out labels, which is only shown.
    flips: an item's id, its label, and the old and the new model's answers.
    """

    task: Task
    base: str = ""
    origin: str = ""
    digest: str = ""
    stock: dict[str, Any] = field(default_factory=dict)
    curve: list[tuple[float, float | None, float]] = field(default_factory=list)
    version: str | None = None
    accuracy: Sequence[float] = ()
    error: Sequence[float] = ()
    kept: float | None = None
    flips: list[tuple[int, Any, Any, Any]] = field(default_factory=list)
    finding: str | None = None
    promoted: bool = False
    rescoring: int | None = None

    @property
    def reason(self) -> Message | None:
        return REASONS.get(self.finding or "")

    @property
    def changes(self) -> tuple[Change, Change] | None:
        """In accuracy and in error."""
        return (Change(*self.accuracy), Change(*self.error)) if self.accuracy else None


def read_retraining(detail: dict[str, Any]) -> Retraining | None:
    """None for a model that was not made by retraining."""
    return Retraining(**detail) if "base" in detail else None


def start_retraining(workspace: Workspace, user: User, task: Task) -> Job:
    """While one of the user's own is under way for the task, that one is returned."""
    user.require(Permission.TRAIN)
    if task not in models.DEFAULTS:
        raise UserError("Retrain sentiment, opinions or stance.", "只能重新训练情感、观点或立场模型。")
    if (job := latest_retraining(workspace, user, task)) and not job.finished:
        return job
    steps = [{"task": task, "stage": stage} for stage in ("learn", "promote")]
    job_id = jobs.start(workspace, user, f"retrain_{task}", steps)
    return get_job(workspace, user, job_id)


def latest_retraining(workspace: Workspace, user: User, task: Task) -> Job | None:
    user.require(Permission.TRAIN)
    return next(iter(list_jobs(workspace, user, kind=f"retrain_{task}")), None)


def run_retraining(step: jobs.Step) -> None:
    """In two steps, so that one which is run again after a crash never starts from its own result."""
    if step.payload["stage"] == "learn":
        step.report(message=_PREPARING, done=0, detail={})
        run = _learn(step, step.payload["task"])
    else:
        run = _promote(step, Retraining(**get_job(step.workspace, step.user, step.job_id).detail))
    step.report(detail=asdict(run))


def _learn(step: jobs.Step, task: Task) -> Retraining:
    from engine.retraining import probes

    workspace, user = step.workspace, step.user
    versions = models.list_versions(workspace, user, task, shipped=True)
    serving = next(each for each in versions if each.active)
    current = models.load_model(workspace, user, task, serving.key)
    origin = next((each for each in versions if each.key == serving.detail.get("origin")), serving)
    given = lessons.gather(workspace, user, task, current.card.labels)
    run = Retraining(task, current.version, origin.key, given.digest, asdict(given.stock))
    if not given.stock.enough:
        return replace(run, finding="too_few")
    if serving.detail.get("digest") == run.digest:
        return replace(run, finding="nothing_new")

    candidate = _teach(step, run, current, given)
    step.report(message=_COMPARING)
    before, after = mark(current, given.judge), mark(candidate, given.judge)
    found = compare(before, after, unchanged(current, candidate, probes(task)))
    flips = [
        (given.judged_ids[at], after.truth[at], before.answers[at], after.answers[at]) for at in found.flipped
    ]
    run = replace(
        run,
        version=candidate.version,
        accuracy=list(found.accuracy),
        error=list(found.error),
        kept=found.kept,
        flips=flips[:_MOST_FLIPS],
        finding=found.finding,
    )
    figures = {"accuracy": found.accuracy.after, "examples": len(given.judge)}
    data = (*origin.card.data, f"{len(given.learn):,} of this store's labels")
    card = replace(candidate.card, data=data, metrics={"held_out": figures})
    step.report()  # a cancelled job stores nothing
    stored = models.store_model(workspace, user, replace(candidate, card=card), asdict(run))
    return replace(run, version=stored.version)


def _teach(step: jobs.Step, run: Retraining, current: "Model", given: Lessons) -> "Model":
    """The new model as it would be stored. The points of its curve are added to `run`."""
    from engine.model_files import pack, unpack
    from engine.retraining import Text, retrain

    watched = given.judge[:_ON_THE_CURVE]
    run.curve.append((0.0, None, float(mark(current, watched).right.mean())))
    steps_before, loss_before = 0, 0.0

    def watch(progress: "Progress", student: "Model") -> None:
        nonlocal steps_before, loss_before
        if progress.step > steps_before:
            loss = (progress.loss * progress.step - loss_before) / (progress.step - steps_before)
            steps_before, loss_before = progress.step, progress.loss * progress.step
            run.curve.append(
                (progress.step / progress.steps, loss, float(mark(student, watched).right.mean()))
            )
            step.report(progress.step, progress.steps, _TRAINING, asdict(run))

    step.report(message=_TRAINING, detail=asdict(run))
    teacher = models.load_model(step.workspace, step.user, run.task, run.origin)
    others = [Text(*row) for row in given.others]
    return unpack(pack(retrain(current, given.learn, others, teacher, watch=watch)))


def _promote(step: jobs.Step, run: Retraining) -> Retraining:
    if run.finding != "better" or run.version is None:
        return run
    if not step.user.can(Permission.PROMOTE):
        return replace(run, finding="awaiting")
    with step.workspace.read() as connection:
        if models.version_in_use(step.workspace, connection, run.task) not in (run.base, run.version):
            return replace(run, finding="overtaken")
    rescoring = models.promote(step.workspace, step.user, run.version)
    return replace(run, promoted=True, rescoring=rescoring.id if rescoring else None)
