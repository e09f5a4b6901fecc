"""Work that outlives a click, a reload and a killed process.

A job is a set of steps in the store. A step's result is written in the transaction that deletes the
step, and only by its latest attempt, so however often it is run it takes effect exactly once.
"""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta
from pkgutil import resolve_name
from typing import Any

import orjson
from sqlalchemy import Connection

from db.queries import jobs, users
from db.tables.base import now
from engine.errors import Message, UserError
from guandian.store_errors import StoreError
from guandian.users import User
from guandian.workspace import Workspace

# Each takes a Step. They are named, not imported, so that starting a job loads no model code.
HANDLERS = {
    "import": "guandian.services.importing:store_reviews",
    "score": "guandian.services.rescoring:score_step",
    "screen": "guandian.services.insights.screening:screen_dataset",
    "rescore": "guandian.services.rescoring:plan_rescoring",
    "train": "guandian.services.training:run_training",
    "retrain_sentiment": "guandian.services.retraining:run_retraining",
    "retrain_opinions": "guandian.services.retraining:run_retraining",
    "retrain_stance": "guandian.services.retraining:run_retraining",
}

# A process runs the Python of these for one batch at a time. Two at once are slower, and the one that holds
# the store's write lock waits for the interpreter, while every annotator waits for it.
BATCH_HANDLERS = ("import", "score")
_one_batch, _one_in_networks = threading.Lock(), threading.Lock()

THREADS = 2  # one batch is stored while the networks read the next, and a training run holds up no import

MAX_ATTEMPTS = 25  # a step that kills its worker every time must not do so for ever
BEATS_PER_TIMEOUT = 6

_CRASHED = Message(
    "The job failed on an unexpected error, which is in the worker's log. What it had saved is kept.",
    "任务因意外错误而失败，详情见后台日志。已保存的部分不受影响。",
)
_KILLED = Message(
    "The job was interrupted again and again, perhaps for lack of memory. What it had saved is kept.",
    "任务反复中断，可能是内存不足。已保存的部分不受影响。",
)
_NEVER_STARTED = Message(
    "The program stopped before it had taken the whole job in. Nothing was changed; start it again.",
    "程序在接收完任务之前就停止了，数据未作改动，请重新操作。",
)

log = logging.getLogger(__name__)


class StepLostError(Exception):
    """The job was cancelled, or the step given to another worker. A handler just lets this pass."""


class Step:
    """What a handler is given."""

    def __init__(self, workspace: Workspace, connection: Connection, claimed: Any) -> None:
        job = jobs.get(connection, claimed.job_id)
        assert job is not None
        self.workspace = workspace
        self.job_id: int = job.id
        self.dataset_id: int | None = job.dataset_id
        self.user = User(*users.get(connection, job.owner_id))
        self.payload = orjson.loads(jobs.payload(connection, claimed.id))
        self.finished = False
        self.made_ready: list[int] = []
        self._claimed = claimed
        self._spawned: list[tuple[str, bytes]] = []

    def report(
        self,
        done: int | None = None,
        total: int | None = None,
        message: Message | None = None,
        detail: dict[str, Any] | None = None,
    ) -> None:
        """Shows progress, and raises if the job has been cancelled. Each call is a write."""
        values = {"done": done, "total": total, "message": message and list(message), "detail": detail}
        given = {name: value for name, value in values.items() if value is not None}
        with self.workspace.write(quiet=True) as connection:
            self._hold(connection, **given)

    def spawn(self, handler: str, payload: Any) -> None:
        """Adds a step to the job when this one finishes. Any worker may take it, in any order."""
        self._spawned.append((handler, _encode(payload)))

    @contextmanager
    def finish(self, done: int = 0) -> Iterator[Connection]:
        """The transaction that completes the step, and adds `done` to the job's progress."""
        with self.workspace.write() as connection:
            yield connection
            if not (
                jobs.advance(connection, self.job_id, done)
                and jobs.remove_step(connection, self._claimed.id, self._claimed.attempt)
            ):
                raise StepLostError
            ready = [jobs.add_step(connection, self.job_id, *each, in_order=False) for each in self._spawned]
            if self._claimed.in_order:
                ready += jobs.release_next(connection, self.job_id)
            jobs.end_if_complete(connection, self.job_id)
        self.finished, self.made_ready = True, ready

    def run(self) -> None:
        try:
            if self._claimed.attempt > MAX_ATTEMPTS:
                raise UserError(*_KILLED)
            with self._heartbeat():
                resolve_name(HANDLERS[self._claimed.handler])(self)
                if not self.finished:
                    with self.finish():
                        pass
        except StepLostError:
            pass
        except StoreError as error:
            # The step stays, to be tried again once the store is back or has room.
            with suppress(StoreError, StepLostError):
                self.report(message=error.message)
            raise
        except UserError as error:
            self._fail(error.message)
        except Exception:
            log.exception("Job %d failed.", self.job_id)
            self._fail(_CRASHED)

    def _hold(self, connection: Connection, **values: Any) -> None:
        if not (
            jobs.change(connection, self.job_id, **values)
            and jobs.beat(connection, self._claimed.id, self._claimed.attempt)
        ):
            raise StepLostError

    def _fail(self, message: Message) -> None:
        with suppress(StepLostError), self.workspace.write() as connection:
            self._hold(connection)
            jobs.end(connection, self.job_id, "failed", message=list(message))

    @contextmanager
    def _heartbeat(self) -> Iterator[None]:
        ended = threading.Event()

        def beat() -> None:
            while not ended.wait(self.workspace.settings.job_timeout / BEATS_PER_TIMEOUT):
                with suppress(StoreError, StepLostError):
                    self.report()

        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            ended.set()


def start(
    workspace: Workspace,
    user: User,
    kind: str,
    payloads: Iterable[Any],
    total: int = 0,
    dataset_id: int | None = None,
) -> int:
    """Makes a job that runs the handler `kind` on each payload in turn, and returns its id."""
    with workspace.write() as connection:
        job_id = jobs.create(connection, kind, user.id, dataset_id, total)
    submit(workspace, job_id, kind, payloads)
    return job_id


def submit(workspace: Workspace, job_id: int, handler: str, payloads: Iterable[Any]) -> None:
    """Gives a new job its steps. None runs until all are stored, so a job is never half taken in."""
    from guandian.job_queue import announce

    for payload in map(_encode, payloads):
        with workspace.write(quiet=True) as connection:
            if not jobs.change(connection, job_id):
                return
            jobs.add_step(connection, job_id, handler, payload, in_order=True)
    with workspace.write(quiet=True) as connection:
        jobs.change(connection, job_id)
        first = jobs.release_next(connection, job_id)
        jobs.end_if_complete(connection, job_id)
    announce(workspace, first)


def run_step(workspace: Workspace, step_id: int) -> list[int]:
    """Runs a step unless someone else has it. Returns the steps that this made ready."""
    with workspace.read() as connection:
        handler = jobs.ready_handler(connection, step_id)
    if handler is None:
        return []
    with _one_batch if handler in BATCH_HANDLERS else nullcontext():
        with workspace.write(quiet=True) as connection:
            claimed = jobs.claim(connection, step_id)
            if claimed is None:
                return []
            step = Step(workspace, connection, claimed)
        step.run()
    return step.made_ready


@contextmanager
def in_networks() -> Iterator[None]:
    """For a batch handler: networks leave the interpreter free, so another batch may have it meanwhile."""
    _one_batch.release()
    try:
        with _one_in_networks:
            yield
    finally:
        _one_batch.acquire()


def recover(workspace: Workspace) -> list[int]:
    """Tidies up after killed processes. Returns the steps that are ready again."""
    timeout = timedelta(seconds=workspace.settings.job_timeout)
    with workspace.read() as connection:
        silent = jobs.silent_steps(connection, now() - timeout)
        abandoned = jobs.abandoned(connection, now() - 4 * timeout)
    for step in silent:
        with workspace.write(quiet=True) as connection:
            jobs.change(connection, step.job_id, message=None)  # it may tell of a disk that was full
            jobs.give_back(connection, step.id, step.attempt)
    for job_id in abandoned:
        with workspace.write() as connection:
            jobs.end(connection, job_id, "failed", message=list(_NEVER_STARTED))
    return [step.id for step in silent]


def _encode(payload: Any) -> bytes:
    return orjson.dumps(payload, option=orjson.OPT_SERIALIZE_NUMPY)
