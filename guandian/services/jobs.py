"""Watching, cancelling and running jobs. A job is seen by whoever started it, and by administrators."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from db.queries import jobs as queries
from db.statements import AnyRow
from engine.errors import Message, NotFoundError, UserError
from guandian import jobs
from guandian.services.access import viewer
from guandian.users import User
from guandian.workspace import Workspace

LISTED = 100
WAIT_SECONDS = 0.1

Running = dict[Future[list[int]], int]  # the ids of the steps that threads have been given


@dataclass(frozen=True)
class Job:
    """`state` is queued, running, done, failed or cancelled. A failed job's `message` says why."""

    id: int
    kind: str
    dataset_id: int | None
    state: str
    done: int
    total: int
    message: Message | None
    detail: dict[str, Any]
    created_at: datetime

    @property
    def finished(self) -> bool:
        return self.state not in queries.UNFINISHED

    @property
    def fraction(self) -> float:
        return min(self.done / self.total, 1.0) if self.total else float(self.state == "done")


def get_job(workspace: Workspace, user: User, job_id: int) -> Job:
    with workspace.read() as connection:
        return require_job(connection, user, job_id)


def list_jobs(
    workspace: Workspace,
    user: User,
    dataset_id: int | None = None,
    kind: str | None = None,
    unfinished: bool = False,
) -> list[Job]:
    """The latest first."""
    with workspace.read() as connection:
        rows = queries.latest(
            connection,
            owner_id=viewer(user),
            dataset_id=dataset_id,
            kind=kind,
            unfinished=unfinished,
            limit=LISTED,
        )
    return [_job(row) for row in rows]


def cancel_job(workspace: Workspace, user: User, job_id: int) -> Job:
    """What the job has stored is kept."""
    from guandian.services import rescoring  # which imports this module

    with workspace.write() as connection:
        job = require_job(connection, user, job_id)
        queries.end(connection, job_id, "cancelled")
    if job.kind == "import":
        rescoring.catch_up(workspace, user, job.dataset_id)  # its last rows may be stored but not scored
    return get_job(workspace, user, job_id)


def run_job(
    workspace: Workspace, user: User, job_id: int, on_progress: Callable[[Job], None] | None = None
) -> Job:
    """Does the job's work in this process, beside any running worker, and returns when it has ended."""
    with ThreadPoolExecutor(jobs.THREADS) as pool:
        running: Running = {}
        try:
            while not (job := get_job(workspace, user, job_id)).finished:
                if on_progress:
                    on_progress(job)
                _keep_busy(workspace, job_id, pool, running)
        except KeyboardInterrupt:
            cancel_job(workspace, user, job_id)  # else the next worker would take it up again
            raise
    if job.state == "failed" and job.message:
        raise UserError(*job.message)
    return job


def _keep_busy(workspace: Workspace, job_id: int, pool: ThreadPoolExecutor, running: Running) -> None:
    """Gives each idle thread a step, and waits a moment for one to end."""
    with workspace.read() as connection:
        ready = [each for each in queries.ready_steps(connection, job_id) if each not in running.values()]
    for step_id in ready[: jobs.THREADS - len(running)]:
        running[pool.submit(jobs.run_step, workspace, step_id)] = step_id
    if not running and not jobs.recover(workspace):
        time.sleep(WAIT_SECONDS)
    for ended in wait(running, WAIT_SECONDS, FIRST_COMPLETED).done:
        ended.result()
        del running[ended]


def require_job(connection: Connection, user: User, job_id: int) -> Job:
    row = queries.get(connection, job_id)
    if row is None or not user.manages(row.owner_id):
        raise NotFoundError(f"There is no job {job_id}.", f"没有编号为 {job_id} 的任务。")
    return _job(row)


def _job(row: AnyRow) -> Job:
    message = Message(*row.message) if row.message else None
    return Job(
        row.id, row.kind, row.dataset_id, row.state, row.done, row.total, message, row.detail, row.created_at
    )
