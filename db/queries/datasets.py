"""Datasets, their shares and their shops' totals."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Select, delete, exists, or_, select, update

from db.statements import AnyRow, for_each, insert_or_replace, insert_or_skip
from db.tables.datasets import dataset_shares, datasets, shop_totals
from db.tables.users import users


def _visible(viewer_id: int | None) -> Select[Any]:
    """What a user owns or has been shown. With no viewer, everything."""
    query = select(datasets, users.c.name.label("owner")).join(users, users.c.id == datasets.c.owner_id)
    if viewer_id is None:
        return query
    shared = exists().where(
        dataset_shares.c.dataset_id == datasets.c.id,
        dataset_shares.c.user_id == viewer_id,
        datasets.c.deleted_at.is_(None),
    )
    return query.where(or_(datasets.c.owner_id == viewer_id, shared))


def get(connection: Connection, viewer_id: int | None, dataset_id: int) -> AnyRow | None:
    return connection.execute(_visible(viewer_id).where(datasets.c.id == dataset_id)).first()


def listed(
    connection: Connection, viewer_id: int | None, *, deleted: bool = False, kind: str | None = None
) -> Sequence[AnyRow]:
    """The newest first."""
    in_use = datasets.c.deleted_at.is_(None)
    query = _visible(viewer_id).where(~in_use if deleted else in_use)
    if kind is not None:
        query = query.where(datasets.c.kind == kind)
    return connection.execute(query.order_by(datasets.c.id.desc())).all()


def owned(connection: Connection, owner_id: int, name: str) -> int | None:
    return connection.scalar(select(datasets.c.id).filter_by(owner_id=owner_id, name=name, deleted_at=None))


def ensure(connection: Connection, owner_id: int, name: str, kind: str, allow_training: bool) -> int:
    """The owner's dataset of that name, which is made if there is none."""
    values = {"owner_id": owner_id, "name": name, "kind": kind, "allow_training": allow_training}
    while (found := owned(connection, owner_id, name)) is None:
        connection.execute(insert_or_skip(connection, datasets).values(values))
    return found


def change(connection: Connection, dataset_id: int, **values: Any) -> None:
    connection.execute(update(datasets).filter_by(id=dataset_id).values(**values))


def lock(connection: Connection, dataset_id: int) -> None:
    """Whoever adds items holds this, so that two cannot both find a review new."""
    connection.execute(select(datasets.c.id).filter_by(id=dataset_id).with_for_update(key_share=True))


def grow(connection: Connection, dataset_id: int, by: int) -> None:
    change(connection, dataset_id, size=datasets.c.size + by)


def remove(connection: Connection, dataset_id: int) -> None:
    connection.execute(delete(datasets).filter_by(id=dataset_id))


def share(connection: Connection, dataset_id: int, user_id: int) -> None:

    connection.execute(
        insert_or_skip(connection, dataset_shares).values(dataset_id=dataset_id, user_id=user_id)
    )


def unshare(connection: Connection, dataset_id: int, user_id: int) -> None:
    connection.execute(delete(dataset_shares).filter_by(dataset_id=dataset_id, user_id=user_id))


def shared_with(connection: Connection, dataset_id: int) -> Sequence[AnyRow]:
    query = select(users.c.id, users.c.name, users.c.role).join(dataset_shares)
    return connection.execute(
        query.where(dataset_shares.c.dataset_id == dataset_id).order_by(users.c.name)
    ).all()


def set_totals(connection: Connection, dataset_id: int, totals: Sequence[Mapping[str, Any]]) -> None:
    rows = [{**each, "dataset_id": dataset_id, "product": each["product"] or ""} for each in totals]
    for_each(connection, insert_or_replace(connection, shop_totals), rows)


def clear_totals(connection: Connection, dataset_id: int, product: str | None) -> None:
    connection.execute(delete(shop_totals).filter_by(dataset_id=dataset_id, product=product or ""))


def totals(connection: Connection, dataset_id: int) -> Sequence[AnyRow]:
    query = select(shop_totals).filter_by(dataset_id=dataset_id).order_by(shop_totals.c.product)
    return connection.execute(query).all()
