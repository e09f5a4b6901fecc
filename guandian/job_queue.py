"""Huey carries the ids of steps that are ready. The store holds all else, so a lost message is harmless."""

import logging
from collections.abc import Iterable

from huey import Huey, PostgresHuey, SqliteHuey
from huey.serializer import JSONSerializer

from db.connection import BUSY_SECONDS, CONNECT_SECONDS
from guandian.store_errors import StoreError
from guandian.workspace import Workspace

log = logging.getLogger(__name__)


class Queue:
    def __init__(self, workspace: Workspace) -> None:
        self.huey = _huey(workspace)

        def run_step(step_id: int) -> None:
            from guandian import jobs  # which imports this module

            try:
                self.put(jobs.run_step(workspace, step_id))
            except StoreError as error:
                log.warning("%s", error)

        self._task = self.huey.task()(run_step)

    def put(self, step_ids: Iterable[int]) -> None:
        """The later in a long list, the lower its priority: a new job need not wait for a whole rescoring."""
        for place, step_id in enumerate(step_ids):
            self._task(step_id, priority=-place)


def announce(workspace: Workspace, step_ids: Iterable[int]) -> None:
    """Wakes a worker. Should that fail, the work is still safe in the store, where a worker will find it."""
    try:
        queue = Queue(workspace)
        try:
            queue.put(step_ids)
        finally:
            queue.huey.storage.close()
    except Exception as error:
        log.warning("The job is saved, but the queue could not be told: %s", error)


def _huey(workspace: Workspace) -> Huey:
    options = {"name": "guandian", "results": False, "serializer": JSONSerializer()}
    if file := workspace.database.file:
        # No write-ahead log here: Huey's connections would write it outside the store's lock.
        return SqliteHuey(filename=f"{file}.queue", journal_mode=None, timeout=BUSY_SECONDS, **options)
    address = workspace.database.url.set(drivername="postgresql").render_as_string(hide_password=False)
    huey = PostgresHuey(dsn=address, connect_timeout=CONNECT_SECONDS, create_tables=False, **options)
    workspace.cached("queue tables", None, lambda: _create_tables(workspace, huey))
    return huey


def _create_tables(workspace: Workspace, huey: Huey) -> None:
    """Under a lock, because PostgreSQL's CREATE TABLE IF NOT EXISTS fails when two run it at once."""
    with workspace.database.change_schema():
        huey.storage.initialize_schema()
