"""Scoring stored items: new ones, and all of them when the model in use changes."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection

from db.queries import datasets, items, predictions
from db.statements import AnyRow, batches
from guandian import jobs
from guandian.services import models
from guandian.services.access import TASKS, Kind, require_dataset
from guandian.services.jobs import Job, get_job
from guandian.services.opinion_records import Effective, Stored, effective, joined, make_effective
from guandian.users import Permission, User
from guandian.workspace import Workspace


class Versions(NamedTuple):
    """The models that read one kind of item. Stance has no tagger."""

    model: str
    tagger: str | None


@dataclass(frozen=True)
class Scored:
    """A batch's results, ready to be written. The dicts are by item id."""

    in_use: dict[str, str]
    versions: Versions
    read: dict[int, AnyRow]
    verdicts: dict[int, dict[str, Any]]
    opinions: dict[int, list[Stored]]
    effective: dict[int, Effective]


def catch_up(workspace: Workspace, user: User, dataset_id: int | None = None) -> Job | None:
    """Starts a job for whatever the models in use have not read, in one dataset or in all.

    One dataset of reviews is also screened, since an import that was stopped never came to that.
    """
    with workspace.read() as connection:
        if dataset_id is None:
            user.require(Permission.PROMOTE)
            screen = False
        else:
            dataset = require_dataset(connection, user, dataset_id, manage=True, deleted=True)
            screen = dataset.kind == "reviews" and dataset.size > 0
        if not (screen or _outdated(workspace, connection, dataset_id, limit=1)):
            return None
    return get_job(workspace, user, jobs.start(workspace, user, "rescore", [screen], dataset_id=dataset_id))


def plan_rescoring(step: jobs.Step) -> None:
    """Cuts the work into steps that any number of workers can share. The payload says whether to screen."""
    with step.workspace.read() as connection:
        outdated = _outdated(step.workspace, connection, step.dataset_id)
    for kind, item_ids in outdated:
        for batch in batches(item_ids):
            step.spawn("score", {"kind": kind, "items": batch, "done": len(batch)})
    if step.payload:
        step.spawn("screen", None)
    step.report(total=sum(len(item_ids) for _, item_ids in outdated))


def score_step(step: jobs.Step) -> None:
    scored = _run_models(
        step.workspace, step.user, step.payload["kind"], step.payload["items"], jobs.in_networks
    )
    with step.finish(done=step.payload["done"]) as connection:
        if not _store(connection, scored):
            step.spawn("score", step.payload | {"done": 0})


def score_now(workspace: Workspace, user: User, kind: Kind, item_ids: Sequence[int]) -> None:
    for batch in batches(item_ids):
        stored = False
        while not stored:
            scored = _run_models(workspace, user, kind, batch)
            with workspace.write() as connection:
                stored = _store(connection, scored)


def _run_models(
    workspace: Workspace,
    user: User,
    kind: Kind,
    item_ids: Sequence[int],
    in_networks: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Scored:
    """Runs the models, outside any transaction, on those of the items that they have not yet read."""
    from guandian.services.verdicts import find_opinions, judge

    with workspace.read() as connection:
        in_use, versions = models.in_use(connection), _versions(workspace, connection, kind)
        rows = items.texts(connection, item_ids)
        read = {row.id: row for row in rows if (row.model_version, row.tagger_version) != versions}
        # Opinions take most of the time, and another classifier leaves them as they are.
        tagged = [
            row.id for row in read.values() if row.model_version and row.tagger_version == versions.tagger
        ]
        known = predictions.tagged_opinions(connection, tagged)
    if not read:
        return Scored(in_use, versions, {}, {}, {}, {})
    texts = [None if row.placeholder else row.text for row in read.values()]
    follow_ups = [row.follow_up for row in read.values()]

    model = models.classifier(workspace, user, TASKS[kind])
    if kind == "stance":
        nothing = [None] * len(read)  # a sentence has no follow-up
        columns = [*judge(model, texts, [row.target for row in read.values()]), nothing, nothing]
        tagger_version, opinions = None, {}
    else:
        tagger = models.tagger(workspace, user)
        due = (
            [None if item_id in known else text for item_id, text in zip(read, each, strict=True)]
            for each in (texts, follow_ups)
        )
        with in_networks():
            later = judge(model, follow_ups)
            columns = [*judge(model, texts), later.label, later.score]
            found = map(joined, *(find_opinions(tagger, each) for each in due))
        tagger_version, opinions = tagger.version, dict(zip(read, found, strict=True)) | known
    names = ("item_id", *predictions.VERDICT)
    verdicts = {row[0]: dict(zip(names, row, strict=True)) for row in zip(read, *columns, strict=True)}
    said = {item_id: (each["label"], each["follow_up_label"]) for item_id, each in verdicts.items()}
    settled = {item_id: effective(read[item_id], each, said[item_id]) for item_id, each in opinions.items()}
    return Scored(in_use, Versions(model.version, tagger_version), read, verdicts, opinions, settled)


def _store(connection: Connection, scored: Scored) -> bool:
    """False, with nothing written, if another model was promoted meanwhile. People's labels stay."""
    locked = items.texts(connection, list(scored.read), lock=True)
    if scored.in_use != models.in_use(connection):
        return False
    # One that has gained a follow-up meanwhile is left to the step which that import added.
    same = [row for row in locked if _words(row) == _words(scored.read[row.id])]
    predictions.record(connection, *scored.versions, [scored.verdicts[row.id] for row in same])
    if tagger_version := scored.versions.tagger:
        found = {row.id: scored.opinions[row.id] for row in same}
        predictions.record_opinions(connection, tagger_version, found)
        untouched = [row.id for row in same if row.opinions_source == "model"]
        make_effective(connection, {item_id: scored.effective[item_id] for item_id in untouched})
    return True


def _words(row: AnyRow) -> tuple[str, str | None]:
    return row.text, row.follow_up


def _versions(workspace: Workspace, connection: Connection, kind: Kind) -> Versions:
    return Versions(
        models.version_in_use(workspace, connection, TASKS[kind]),
        models.version_in_use(workspace, connection, "opinions") if kind == "reviews" else None,
    )


def _outdated(
    workspace: Workspace, connection: Connection, dataset_id: int | None, limit: int | None = None
) -> list[tuple[Kind, Sequence[int]]]:
    found = [
        (
            each.kind,
            predictions.outdated(connection, each.id, *_versions(workspace, connection, each.kind), limit),
        )
        for each in datasets.listed(connection, None)
        if dataset_id in (None, each.id) and each.size
    ]
    return [(kind, item_ids) for kind, item_ids in found if item_ids]
