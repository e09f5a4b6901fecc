"""Jobs and their steps. Whoever changes a job's steps locks the job first, so that none can deadlock."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from db.statements import AnyRow
from db.tables.base import now
from db.tables.jobs import job_payloads, job_steps, jobs

UNFINISHED = ("queued", "running")


def create(connection: Connection, kind: str, owner_id: int, dataset_id: int | None, total: int) -> int:
    values = {"kind": kind, "owner_id": owner_id, "dataset_id": dataset_id, "total": total}
    statement = insert(jobs).values(**values, state="queued", detail={})
    return connection.execute(statement.returning(jobs.c.id)).scalar_one()


def get(connection: Connection, job_id: int) -> AnyRow | None:
    return connection.execute(select(jobs).where(jobs.c.id == job_id)).first()


def latest(
    connection: Connection,
    *,
    owner_id: int | None = None,
    dataset_id: int | None = None,
    kind: str | None = None,
    unfinished: bool = False,
    limit: int | None = None,
) -> Sequence[AnyRow]:
    wanted = {"owner_id": owner_id, "dataset_id": dataset_id, "kind": kind}
    query = select(jobs).filter_by(**{name: value for name, value in wanted.items() if value is not None})
    if unfinished:
        query = query.where(jobs.c.state.in_(UNFINISHED))
    return connection.execute(query.order_by(jobs.c.id.desc()).limit(limit)).all()


def change(connection: Connection, job_id: int, **values: Any) -> bool:
    """Locks an unfinished job and sets these columns. False if the job has ended."""
    statement = update(jobs).where(jobs.c.id == job_id, jobs.c.state.in_(UNFINISHED))
    return connection.execute(statement.values(updated_at=now(), **values)).rowcount == 1


def advance(connection: Connection, job_id: int, done: int) -> bool:
    return change(connection, job_id, done=jobs.c.done + done)


def end(connection: Connection, job_id: int, state: str, **values: Any) -> None:
    if change(connection, job_id, state=state, **values):
        connection.execute(delete(job_steps).where(job_steps.c.job_id == job_id))


def end_if_complete(connection: Connection, job_id: int) -> None:
    if not connection.scalar(select(exists().where(job_steps.c.job_id == job_id))):
        end(connection, job_id, "done", done=jobs.c.total)


def abandoned(connection: Connection, before: datetime) -> Sequence[int]:
    """Jobs whose maker stopped before it had handed all the steps over."""
    under_way = exists().where(job_steps.c.job_id == jobs.c.id, job_steps.c.state != "waiting")
    query = select(jobs.c.id).where(jobs.c.state == "queued", jobs.c.updated_at < before, ~under_way)
    return connection.scalars(query).all()


def add_step(connection: Connection, job_id: int, handler: str, payload: bytes, in_order: bool) -> int:
    state = "waiting" if in_order else "ready"
    statement = insert(job_steps).values(job_id=job_id, handler=handler, in_order=in_order, state=state)
    step_id = connection.execute(statement.returning(job_steps.c.id)).scalar_one()
    connection.execute(insert(job_payloads).values(step_id=step_id, payload=payload))
    return step_id


def release_next(connection: Connection, job_id: int) -> list[int]:
    """Makes the job's first waiting step ready, if it has one."""
    first = select(func.min(job_steps.c.id)).filter_by(job_id=job_id, state="waiting").scalar_subquery()
    statement = update(job_steps).where(job_steps.c.id == first).values(state="ready")
    return list(connection.scalars(statement.returning(job_steps.c.id)))


def ready_steps(connection: Connection, job_id: int | None = None) -> Sequence[int]:
    query = select(job_steps.c.id).filter_by(state="ready").order_by(job_steps.c.id)
    return connection.scalars(query if job_id is None else query.filter_by(job_id=job_id)).all()


def ready_handler(connection: Connection, step_id: int) -> str | None:
    return connection.scalar(select(job_steps.c.handler).filter_by(id=step_id, state="ready"))


def claim(connection: Connection, step_id: int) -> AnyRow | None:
    """The step, with its new attempt's number, unless someone else has it."""
    job_id = connection.scalar(select(job_steps.c.job_id).filter_by(id=step_id, state="ready"))
    if job_id is None or not change(connection, job_id, state="running"):
        return None
    return connection.execute(
        update(job_steps)
        .filter_by(id=step_id, state="ready")
        .values(state="running", attempt=job_steps.c.attempt + 1, heartbeat=now())
        .returning(job_steps)
    ).first()


def payload(connection: Connection, step_id: int) -> bytes:
    return connection.execute(select(job_payloads.c.payload).filter_by(step_id=step_id)).scalar_one()


def beat(connection: Connection, step_id: int, attempt: int) -> bool:
    """False if the step is no longer this attempt's."""
    statement = update(job_steps).filter_by(id=step_id, attempt=attempt)
    return connection.execute(statement.values(state="running", heartbeat=now())).rowcount == 1


def remove_step(connection: Connection, step_id: int, attempt: int) -> bool:
    """False if the step is no longer this attempt's."""
    return connection.execute(delete(job_steps).filter_by(id=step_id, attempt=attempt)).rowcount == 1


def silent_steps(connection: Connection, since: datetime) -> Sequence[AnyRow]:
    query = select(job_steps).where(job_steps.c.state == "running", job_steps.c.heartbeat < since)
    return connection.execute(query).all()


def give_back(connection: Connection, step_id: int, attempt: int) -> None:
    connection.execute(update(job_steps).filter_by(id=step_id, attempt=attempt).values(state="ready"))
