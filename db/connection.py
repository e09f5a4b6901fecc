"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, func, select

BUSY_SECONDS = 60
CONNECT_SECONDS = 10
SCHEMA_LOCK = 0x6775616E  # any number that no other program on the server uses


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.engine = create_engine(
            url,
            connect_args=(
                {"timeout": BUSY_SECONDS, "isolation_level": None}
                if self.file
                # A prepared statement is planned without its values, which here decide what is fast.
                else {"connect_timeout": CONNECT_SECONDS, "prepare_threshold": None}
            ),
            pool_pre_ping=self.file is None,
            max_overflow=-1 if self.file else 10,
            hide_parameters=True,  # an error's text reaches the log; users' texts must not
            json_serializer=_to_json,
            json_deserializer=orjson.loads,
        )
        self._threads = threading.Lock()
        self._writing = threading.local()
        if self.file:
            self._processes = FileLock(f"{self.file}.lock", thread_local=False)
            event.listen(self.engine, "connect", _configure_sqlite)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One snapshot: all queries in the block see the same data, and none waits for a writer."""
        with self.engine.connect() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, on disk when the block ends."""
        with self._turn(), self.engine.begin() as connection:
            if self.file:
                # A transaction that began as a reader could not wait for the write lock: it would fail.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def change_schema(self) -> Iterator[Connection]:
        """A write that no other change of the schema runs beside."""
        with self._turn(), self.engine.connect() as connection:
            connection.detach()  # its settings must not reach the pool
            with connection.begin():
                if self.file:
                    # SQLite alters a table by dropping it, which would cascade to all that refers to it.
                    connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                else:
                    connection.execute(select(func.pg_advisory_xact_lock(SCHEMA_LOCK)))
                yield connection

    def use_write_ahead_log(self) -> None:
        """Lets a SQLite file be read while it is written. The file remembers it."""
        if self.file:
            with self.engine.connect() as connection:
                if connection.exec_driver_sql("PRAGMA journal_mode").scalar() != "wal":
                    with self._turn():
                        connection.exec_driver_sql("PRAGMA journal_mode = WAL").all()

    def empty_write_ahead_log(self) -> None:
        """Leaves no old copy of deleted rows beside a SQLite file."""
        if self.file:
            with self._turn(), self.engine.connect() as connection:
                connection.detach()
                connection.exec_driver_sql("PRAGMA busy_timeout = 1000")  # a long reader must not stall all
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """SQLite's writers take turns under a lock of ours, held until COMMIT has returned.

        Before 3.51.3 SQLite can corrupt a file when one connection commits while another checkpoints.
        It checkpoints inside COMMIT but after giving up its own write lock, which so does not prevent that.
        """
        if getattr(self._writing, "open", False):
            raise RuntimeError("A write inside a write would wait for itself.")
        self._writing.open = True
        try:
            with ExitStack() as locks:
                if self.file:
                    locks.enter_context(self._threads)
                    locks.enter_context(self._processes.acquire(poll_interval=0.002))
                yield
        finally:
            self._writing.open = False


def _to_json(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS).decode()


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.executescript(
        """
        PRAGMA foreign_keys = ON;
        PRAGMA synchronous = FULL;
        PRAGMA secure_delete = ON;
        PRAGMA cache_size = -32000;
        PRAGMA wal_autocheckpoint = 4000;
        PRAGMA journal_size_limit = 64000000;
        """
    )
