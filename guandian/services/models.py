"""Which model serves each task, and the versions trained here. They live in the store, for every process."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from db.queries import audit, datasets, models
from db.statements import AnyRow
from engine.cards import SHIPPED, ModelCard, parse_meta, shipped_card
from engine.errors import ForbiddenError, Message, UserError
from engine.labels import Task
from guandian.services.shipped_models import DEFAULTS, for_task, load_shipped, no_such_model
from guandian.users import Permission, User
from guandian.workspace import Workspace

if TYPE_CHECKING:
    from engine.classifier import Classifier
    from engine.model_files import Model
    from engine.opinions import OpinionTagger
    from guandian.services.jobs import Job


@dataclass(frozen=True)
class ModelVersion:
    """`key` is what chooses it: a shipped model's name, or else the version. A shipped one has no owner.

    `barred` says why it may not be put in use.
    """

    key: str
    version: str
    task: Task
    name: str
    card: ModelCard
    active: bool
    owner: str | None
    created_at: datetime | None
    detail: dict[str, Any]
    barred: Message | None = None


def classifier(
    workspace: Workspace, user: User, task: Task = "sentiment", name: str | None = None
) -> "Classifier":
    """The model in use for the task, or the one with that shipped name or stored version."""
    from engine.model_files import as_classifier

    return as_classifier(for_task(load_model(workspace, user, task, name), task))


def tagger(workspace: Workspace, user: User, name: str | None = None) -> "OpinionTagger":
    from engine.model_files import as_tagger

    return as_tagger(load_model(workspace, user, "opinions", name))


def load_model(workspace: Workspace, user: User, task: Task, name: str | None = None) -> "Model":
    from engine.model_files import ModelFiles, unpack

    user.require(Permission.SCORE)
    with workspace.read() as connection:
        active = in_use(connection)[task]
        key = active if name is None else name
        if key not in SHIPPED:
            _require_stored(connection, user, key)

    def load() -> "Model":
        with workspace.read() as connection:
            files = ModelFiles(*models.files(connection, key))
        model = unpack(files, key)
        return replace(model, card=replace(model.card, version=key))

    # A process holds the stored model in use for each task, and the last other one asked for.
    return (
        load_shipped(key) if key in SHIPPED else workspace.cached(("model", task, key == active), key, load)
    )


def list_versions(
    workspace: Workspace, user: User, task: Task | None = None, shipped: bool = False
) -> list[ModelVersion]:
    """The stored models that the user may use, newest first; with `shipped`, the shipped ones after them."""
    user.require(Permission.SCORE)
    with workspace.read() as connection:
        active = set(in_use(connection).values())
        rows = models.listed(connection)
        found = [_stored(connection, row, active) for row in rows if _may_use(user, row, active)]
    if shipped:
        found += [_shipped(workspace, name, active) for name in SHIPPED if task in (None, SHIPPED[name])]
    return [each for each in found if task in (None, each.task)]


def store_model(
    workspace: Workspace, user: User, model: "Model", detail: dict[str, Any] | None = None
) -> ModelVersion:
    """Keeps a trained model. It serves nobody else until it is promoted."""
    from engine.model_files import pack

    user.require(Permission.TRAIN)
    files = pack(model)
    card, _ = parse_meta(files.meta)
    with workspace.write() as connection:
        # Two people who train on one file get the same weights, and each must have a model of their own.
        if (twin := models.get(connection, card.version)) and twin.owner_id != user.id:
            card = replace(card, version=f"{card.version}-{user.id}")
        described = {"version": card.version, "task": card.task, "name": card.name, "card": asdict(card)}
        models.add(connection, **described, **files._asdict(), owner_id=user.id, detail=detail or {})
        audit.record(connection, user.id, "model.store", card.version)
        return _stored(
            connection, _require_stored(connection, user, card.version), set(in_use(connection).values())
        )


def promote(workspace: Workspace, user: User, name: str) -> "Job | None":
    """From its next request on, every process serves this model. Returns the job that rescores, if any."""
    user.require(Permission.PROMOTE)
    with workspace.read() as connection:
        task = shipped_card(name).task if name in SHIPPED else _require_stored(connection, user, name).task
    load_model(workspace, user, task, name)  # a damaged one would stop everyone's work
    with workspace.write() as connection:
        if in_use(connection)[task] != name:
            if name not in SHIPPED and (why := _barred(connection, _require_stored(connection, user, name))):
                raise ForbiddenError(*why)
            models.promote(connection, task, name)
            audit.record(connection, user.id, "model.promote", name)
    return _rescore(workspace, user)


def roll_back(workspace: Workspace, user: User, task: Task) -> "Job | None":
    """Goes back to the model that served before the latest promotion."""
    user.require(Permission.PROMOTE)
    with workspace.write() as connection:
        if not models.take_back(connection, task):
            raise UserError(
                "The shipped model is in use, so there is nothing to roll back.",
                "当前使用的是自带模型，没有可以回滚的版本。",
            )
        audit.record(connection, user.id, "model.roll_back", in_use(connection)[task])
    return _rescore(workspace, user)


def delete_version(workspace: Workspace, user: User, version: str) -> None:
    user.require(Permission.TRAIN)
    if version in SHIPPED:
        raise UserError(
            f"{version} is a shipped model, and cannot be deleted.", f"{version} 是自带模型，不能删除。"
        )
    with workspace.write() as connection:
        row = _require_stored(connection, user, version)
        if version == in_use(connection)[row.task]:
            raise ForbiddenError(
                "This model is in use. An administrator must roll back or promote another first.",
                "这个模型正在使用中。请先由管理员回滚或启用其他模型。",
            )
        models.remove(connection, version)
        audit.record(connection, user.id, "model.delete", version)


def in_use(connection: Connection) -> dict[str, str]:
    """For each task, the shipped name or stored version that serves it."""
    return DEFAULTS | models.promoted(connection)


def version_in_use(workspace: Workspace, connection: Connection, task: Task) -> str:
    """What a prediction made now would be filed under. No model is loaded to tell."""
    key = in_use(connection)[task]
    return _card(workspace, key).version if key in SHIPPED else key


def _rescore(workspace: Workspace, user: User) -> "Job | None":
    from guandian.services import rescoring  # which imports this module

    return rescoring.catch_up(workspace, user)


def _card(workspace: Workspace, name: str) -> ModelCard:
    return workspace.cached(("card", name), None, lambda: shipped_card(name))


def _may_use(user: User, row: AnyRow, active: set[str]) -> bool:
    """A model can give away what it learned from, so it is its maker's until it is promoted."""
    return user.manages(row.owner_id) or row.version in active


def _require_stored(connection: Connection, user: User, version: str) -> AnyRow:
    row = models.get(connection, version)
    if row is None or not _may_use(user, row, set(in_use(connection).values())):
        raise no_such_model(version)
    return row


def _barred(connection: Connection, row: AnyRow) -> Message | None:
    """The model that everyone uses learns only from data whose owners allow that."""
    if "stock" not in row.detail and row.owner_role != "admin":  # not a retraining, so made from files
        return Message(
            f"{row.owner} trained this model on their own files, so it cannot serve others. They can import "
            "the labels into a dataset, and let the shared model learn from it.",
            f"这个模型是 {row.owner} 用自己的文件训练的，不能供他人使用。"
            "可请其把标注导入数据集，并允许共用模型从中学习。",
        )
    for dataset_id in row.detail.get("stock", {}).get("datasets", ()):
        if (dataset := datasets.get(connection, None, dataset_id)) and not dataset.allow_training:
            return Message(
                f"This model learned from {dataset.name}, whose owner no longer allows that. Retrain again.",
                f"这个模型学习过数据集“{dataset.name}”，但其所有者已不再允许用于训练。请重新训练。",
            )
    return None


def _stored(connection: Connection, row: AnyRow, active: set[str]) -> ModelVersion:
    card = ModelCard(**row.card | {"labels": tuple(row.card["labels"]), "data": tuple(row.card["data"])})
    made = (row.owner, row.created_at, row.detail, _barred(connection, row))
    return ModelVersion(row.version, row.version, row.task, row.name, card, row.version in active, *made)


def _shipped(workspace: Workspace, name: str, active: set[str]) -> ModelVersion:
    card = _card(workspace, name)
    return ModelVersion(name, card.version, card.task, name, card, name in active, None, None, {})
