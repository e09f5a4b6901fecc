"""Stored models, and which model serves each task."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select

from db.statements import AnyRow, insert_or_skip
from db.tables.models import model_versions, promotions
from db.tables.users import users

_DESCRIBED = select(
    *model_versions.c["version", "task", "name", "owner_id", "created_at", "card", "detail"],
    users.c.name.label("owner"),
    users.c.role.label("owner_role"),
).join(users)


def add(connection: Connection, **values: Any) -> None:
    connection.execute(insert_or_skip(connection, model_versions).values(values))


def get(connection: Connection, version: str) -> AnyRow | None:
    return connection.execute(_DESCRIBED.where(model_versions.c.version == version)).first()


def listed(connection: Connection) -> Sequence[AnyRow]:
    return connection.execute(_DESCRIBED.order_by(model_versions.c.created_at.desc())).all()


def files(connection: Connection, version: str) -> AnyRow:
    return connection.execute(select(*model_versions.c["meta", "weights"]).filter_by(version=version)).one()


def remove(connection: Connection, version: str) -> None:
    connection.execute(delete(promotions).filter_by(model=version))
    connection.execute(delete(model_versions).filter_by(version=version))


def promoted(connection: Connection) -> dict[str, str]:
    """Each task's latest promotion."""
    return dict(connection.execute(select(*promotions.c["task", "model"]).order_by(promotions.c.id)).all())


def promote(connection: Connection, task: str, model: str) -> None:
    connection.execute(insert(promotions).values(task=task, model=model))


def take_back(connection: Connection, task: str) -> bool:
    latest = select(func.max(promotions.c.id)).filter_by(task=task).scalar_subquery()
    return connection.execute(delete(promotions).where(promotions.c.id == latest)).rowcount == 1
