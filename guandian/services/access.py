"""Who may see and change a dataset. Every service that touches one asks here first."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection

from db.queries import datasets
from engine.errors import ForbiddenError, NotFoundError, UserError
from engine.labels import Task
from guandian.users import Permission, User

Kind = Literal["reviews", "stance"]

TASKS: dict[str, Task] = {"reviews": "sentiment", "stance": "stance"}
FILLED_WITH = {"reviews": Permission.IMPORT, "stance": Permission.POLICY}
MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class Dataset:
    id: int
    name: str
    kind: Kind
    owner_id: int
    owner: str
    allow_training: bool
    size: int
    created_at: datetime
    deleted_at: datetime | None

    @property
    def task(self) -> Task:
        return TASKS[self.kind]

    def managed_by(self, user: User) -> bool:
        return user.manages(self.owner_id)


def viewer(user: User) -> int | None:
    """Whose sight limits a query. An administrator's does not."""
    return None if user.is_admin else user.id


def require_dataset(
    connection: Connection, user: User, dataset_id: int, manage: bool = False, deleted: bool = False
) -> Dataset:
    """Someone else's dataset is reported exactly as a missing one. `deleted` also looks in the bin."""
    row = datasets.get(connection, viewer(user), dataset_id)
    if row is None or (row.deleted_at and not deleted):
        raise NotFoundError(
            "There is no such dataset. It may have been deleted.", "找不到这个数据集，它可能已被删除。"
        )
    dataset = Dataset(**row._mapping)
    if manage and not dataset.managed_by(user):
        raise ForbiddenError(
            f"Only {dataset.owner}, who owns {dataset.name}, can change it.",
            f"只有所有者 {dataset.owner} 才能修改数据集“{dataset.name}”。",
        )
    return dataset


def require_datasets(connection: Connection, user: User, dataset_ids: Iterable[int]) -> list[Dataset]:
    return [require_dataset(connection, user, dataset_id) for dataset_id in dataset_ids]


def dataset_to_fill(connection: Connection, user: User, which: str | int, kind: Kind) -> Dataset:
    """The dataset with that id, or the user's own of that name, which is made if it is new."""
    user.require(FILLED_WITH[kind])
    if isinstance(which, str):
        # An administrator's data trains nothing unless an administrator asks for that.
        which = datasets.ensure(connection, user.id, tidy_name(which), kind, allow_training=user.is_admin)
    dataset = require_dataset(connection, user, which, manage=True)
    if dataset.kind != kind:
        held = ("reviews", "评论") if dataset.kind == "reviews" else ("sentences with targets", "立场句子")
        raise UserError(
            f"The dataset {dataset.name} holds {held[0]}. Choose another name.",
            f"数据集“{dataset.name}”存放的是{held[1]}，请换一个名称。",
        )
    return dataset


def tidy_name(name: str) -> str:
    tidy = " ".join(name.split())
    if not 0 < len(tidy) <= MAX_NAME_LENGTH:
        raise UserError(
            f"Give a name of 1 to {MAX_NAME_LENGTH} characters.",
            f"请输入 1 到 {MAX_NAME_LENGTH} 个字的名称。",
        )
    return tidy
