"""Listing, naming, sharing, deleting and restoring datasets."""

from dataclasses import asdict, dataclass
from itertools import count

from sqlalchemy import Connection

from db.queries import audit, datasets, items, jobs
from db.statements import BATCH_SIZE
from db.tables.base import now
from engine.errors import ForbiddenError, NotFoundError, UserError
from guandian.services import rescoring
from guandian.services.access import Dataset, Kind, dataset_to_fill, require_dataset, tidy_name, viewer
from guandian.services.people import require_user
from guandian.users import Permission, User
from guandian.workspace import Workspace


@dataclass(frozen=True)
class Totals:
    """A product's count in the shop of 好评, 中评 and 差评. None is for reviews that name no product."""

    product: str | None
    positive: int
    neutral: int
    negative: int


def list_datasets(
    workspace: Workspace, user: User, kind: Kind | None = None, deleted: bool = False
) -> list[Dataset]:
    """The newest first. With `deleted`, those in the bin."""
    with workspace.read() as connection:
        rows = datasets.listed(connection, viewer(user), kind=kind, deleted=deleted)
    return [Dataset(**row._mapping) for row in rows]


def get_dataset(workspace: Workspace, user: User, dataset_id: int) -> Dataset:
    with workspace.read() as connection:
        return require_dataset(connection, user, dataset_id)


def find_dataset(workspace: Workspace, user: User, name: str) -> Dataset:
    """The user's own of that name, else the only other one that they can see."""
    visible = list_datasets(workspace, user)
    named = [dataset for dataset in visible if dataset.name == tidy_name(name)]
    found = [dataset for dataset in named if dataset.owner_id == user.id] or named
    if len(found) > 1:
        owners = ", ".join(dataset.owner for dataset in found)
        raise UserError(
            f"Several people have a dataset named {name}: {owners}. Rename one of them.",
            f"多位用户都有名为“{name}”的数据集：{owners}。请先给其中一个改名。",
        )
    if not found:
        names = ", ".join(dataset.name for dataset in visible[:20])
        raise NotFoundError(
            f"There is no dataset named {name}. " + (f"Found: {names}." if names else "Import a file first."),
            f"没有名为“{name}”的数据集。" + (f"现有：{names}。" if names else "请先导入文件。"),
        )
    return found[0]


def open_dataset(workspace: Workspace, user: User, name: str, kind: Kind = "reviews") -> Dataset:
    """The user's own dataset of that name, which is made if it is new."""
    with workspace.write() as connection:
        return dataset_to_fill(connection, user, name, kind)


def free_name(workspace: Workspace, user: User, name: str) -> str:
    """A name for a new dataset: this one, with a number after it if the user has taken it."""
    with workspace.read() as connection:
        return _free_name(connection, user.id, tidy_name(name))


def _free_name(connection: Connection, owner_id: int, name: str, dataset_id: int | None = None) -> str:
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(each for each in names if datasets.owned(connection, owner_id, each) in (None, dataset_id))


def rename_dataset(workspace: Workspace, user: User, dataset_id: int, name: str) -> Dataset:
    name = tidy_name(name)
    with workspace.write() as connection:
        dataset = require_dataset(connection, user, dataset_id, manage=True)
        if datasets.owned(connection, dataset.owner_id, name) not in (None, dataset_id):
            raise UserError(
                f"There is already a dataset named {name}. Choose another name.",
                f"已有名为“{name}”的数据集，请换一个名称。",
            )
        datasets.change(connection, dataset_id, name=name)
        audit.record(connection, user.id, "dataset.rename", f"{dataset.name} → {name}")
        return require_dataset(connection, user, dataset_id)


def delete_dataset(workspace: Workspace, user: User, dataset_id: int) -> None:
    """Moves it to the bin, labels and all, and stops its jobs."""
    with workspace.write() as connection:
        dataset = require_dataset(connection, user, dataset_id, manage=True, deleted=True)
        datasets.change(connection, dataset_id, deleted_at=dataset.deleted_at or now())
        for job in jobs.latest(connection, dataset_id=dataset_id, unfinished=True):
            jobs.end(connection, job.id, "cancelled")
        audit.record(connection, user.id, "dataset.delete", dataset.name)


def restore_dataset(workspace: Workspace, user: User, dataset_id: int) -> Dataset:
    """If its name has been taken meanwhile, it comes back with a number after it."""
    with workspace.write() as connection:
        dataset = require_dataset(connection, user, dataset_id, manage=True, deleted=True)
        name = _free_name(connection, dataset.owner_id, dataset.name, dataset_id)
        datasets.change(connection, dataset_id, name=name, deleted_at=None)
        audit.record(connection, user.id, "dataset.restore", name)
    rescoring.catch_up(workspace, user, dataset_id)
    return get_dataset(workspace, user, dataset_id)


def purge_dataset(workspace: Workspace, user: User, dataset_id: int) -> None:
    """Erases a dataset that is in the bin, a part at a time so that other people's work goes on."""
    while True:
        with workspace.write() as connection:
            datasets.lock(connection, dataset_id)
            dataset = require_dataset(connection, user, dataset_id, manage=True, deleted=True)
            if dataset.deleted_at is None:
                raise UserError(
                    f"Delete {dataset.name} first: only a deleted dataset can be purged.",
                    f"请先删除“{dataset.name}”：只有已删除的数据集才能彻底清除。",
                )
            removed = items.remove_some(connection, dataset_id, BATCH_SIZE)
            datasets.grow(connection, dataset_id, -removed)
            if removed < BATCH_SIZE:
                datasets.remove(connection, dataset_id)
                audit.record(connection, user.id, "dataset.purge", dataset.name)
                break
    workspace.database.empty_write_ahead_log()


def allow_training(workspace: Workspace, user: User, dataset_id: int, allowed: bool) -> Dataset:
    """Whether the model that everyone uses may learn from this dataset's labels."""
    with workspace.write() as connection:
        dataset = require_dataset(connection, user, dataset_id, manage=True)
        if allowed and user.id != dataset.owner_id:
            raise ForbiddenError(
                f"Only {dataset.owner}, who owns {dataset.name}, can allow training on it.",
                f"只有所有者 {dataset.owner} 才能允许用“{dataset.name}”训练模型。",
            )
        datasets.change(connection, dataset_id, allow_training=allowed)
        action = "dataset.allow_training" if allowed else "dataset.forbid_training"
        audit.record(connection, user.id, action, dataset.name)
        return require_dataset(connection, user, dataset_id)


def share_dataset(workspace: Workspace, user: User, dataset_id: int, user_name: str) -> None:
    """Lets that person read, label and export it."""
    with workspace.write() as connection:
        dataset = require_dataset(connection, user, dataset_id, manage=True)
        datasets.share(connection, dataset_id, require_user(connection, user_name).id)
        audit.record(connection, user.id, "dataset.share", f"{dataset.name}: {user_name}")


def unshare_dataset(workspace: Workspace, user: User, dataset_id: int, user_name: str) -> None:
    with workspace.write() as connection:
        dataset = require_dataset(connection, user, dataset_id, manage=True)
        datasets.unshare(connection, dataset_id, require_user(connection, user_name).id)
        audit.record(connection, user.id, "dataset.unshare", f"{dataset.name}: {user_name}")


def list_shares(workspace: Workspace, user: User, dataset_id: int) -> list[User]:
    with workspace.read() as connection:
        require_dataset(connection, user, dataset_id, manage=True)
        return [User(*row) for row in datasets.shared_with(connection, dataset_id)]


def set_totals(workspace: Workspace, user: User, dataset_id: int, totals: Totals) -> None:
    """Three zeros remove the product's totals."""
    user.require(Permission.IMPORT)
    counts = (totals.positive, totals.neutral, totals.negative)
    if min(counts) < 0:
        raise UserError("A count of reviews cannot be negative.", "评价数不能为负数。")
    with workspace.write() as connection:
        require_dataset(connection, user, dataset_id, manage=True)
        if any(counts):
            datasets.set_totals(connection, dataset_id, [asdict(totals)])
        else:
            datasets.clear_totals(connection, dataset_id, totals.product)


def list_totals(workspace: Workspace, user: User, dataset_id: int) -> list[Totals]:
    with workspace.read() as connection:
        require_dataset(connection, user, dataset_id)
        rows = datasets.totals(connection, dataset_id)
    return [Totals(row.product or None, row.positive, row.neutral, row.negative) for row in rows]
