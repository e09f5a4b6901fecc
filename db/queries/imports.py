"""What became of each imported file's rows."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, insert, select, update

from db.statements import AnyRow
from db.tables.datasets import imports


def create(
    connection: Connection, dataset_id: int, job_id: int, file: str, rows: int, rejections: list[Any]
) -> int:
    statement = insert(imports).values(
        dataset_id=dataset_id,
        job_id=job_id,
        file=file,
        rows=rows,
        rejected=len(rejections),
        rejections=rejections,
    )
    return connection.execute(statement.returning(imports.c.id)).scalar_one()


def count(connection: Connection, import_id: int, counts: Mapping[str, int]) -> None:
    added = {name: imports.c[name] + number for name, number in counts.items()}
    connection.execute(update(imports).filter_by(id=import_id).values(added))


def reports(connection: Connection, **wanted: int) -> Sequence[AnyRow]:
    """By `job_id` or `dataset_id`, oldest first, without the rejected rows themselves."""
    columns = [column for column in imports.c if column.name != "rejections"]
    return connection.execute(select(*columns).filter_by(**wanted).order_by(imports.c.id)).all()


def get(connection: Connection, import_id: int) -> AnyRow | None:
    return connection.execute(select(imports).filter_by(id=import_id)).first()
