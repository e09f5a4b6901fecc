"""What every service works in: the settings, the store, and what is kept in memory."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self, TypeVar

from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import ArgumentError

from db import migrations
from db.connection import Database
from db.copying import copy_sqlite
from db.queries import store
from engine.errors import UserError
from guandian.settings import Settings
from guandian.store_errors import StoreError, explained
from guandian.whole_files import written_whole

T = TypeVar("T")

_KEPT = 128  # values in memory: a dataset that is being looked at needs about ten


@dataclass
class _Slot:
    building: threading.Lock = field(default_factory=threading.Lock)
    stamp: Hashable = field(default_factory=object)
    value: Any = None


class Workspace:
    """One for a process; threads share it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(_store_url(settings))
        self._slot = lru_cache(_KEPT)(lambda key: _Slot())
        self._last_read = threading.local()

    @classmethod
    def open(cls, settings: Settings | None = None) -> Self:
        """Makes the store if there is none, and brings an older one up to date."""
        workspace = cls(settings or Settings())
        try:
            workspace._prepare()
        except BaseException:
            workspace.close()
            raise
        return workspace

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with explained(self.database.url), self.database.read() as connection:
            self._last_read.revision = store.revision(connection)
            yield connection

    @contextmanager
    def write(self, quiet: bool = False) -> Iterator[Connection]:
        """A transaction. Keep it short: on SQLite all other writers wait.

        A quiet one is for bookkeeping that no cache depends on, and leaves the revision alone.
        """
        with explained(self.database.url), self.database.write() as connection:
            yield connection
            if not quiet:
                store.advance_revision(connection)  # last, so that its row is locked only for the commit

    def revision(self) -> int:
        """Grows whenever any process changes the data."""
        with self.read():
            return self._last_read.revision

    def cached(self, key: Hashable, stamp: Hashable, build: Callable[[], T]) -> T:
        """Keeps one value for each key of late, and builds it again when the stamp changes.

        It does so too once the thread has read a restored store, in which ids and sizes may recur.
        """
        stamp = (stamp, getattr(self._last_read, "revision", 0) // store.RESTORE_STEP)
        slot = self._slot(key)
        with slot.building:
            if slot.stamp != stamp:
                slot.stamp, slot.value = object(), None  # so that the old and the new are never both held
                slot.value, slot.stamp = build(), stamp
            return slot.value

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare(self) -> None:
        if self.database.file:
            self.database.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with explained(self.database.url), self.database.read() as connection:
            found = migrations.current(connection)
        require_known(found, "This store", "这份数据")
        with explained(self.database.url):
            self.database.use_write_ahead_log()
            if found == migrations.revisions()[-1]:
                return
            with self.database.change_schema() as connection:
                # Asked again under the lock, since another process may have been first.
                if found is not None and migrations.current(connection) == found:
                    self._copy_aside(found)
                migrations.upgrade(connection)

    def _copy_aside(self, revision: str) -> None:
        if file := self.database.file:
            with written_whole(file.with_stem(f"{file.stem}.before-upgrade-from-{revision}")) as draft:
                copy_sqlite(file, draft)


def require_known(revision: str | None, what_en: str, what_zh: str) -> None:
    if revision is not None and revision not in migrations.revisions():
        raise StoreError(
            f"{what_en} was written by a newer release of Guandian, and has been left untouched. "
            "Upgrade Guandian to open it.",
            f"{what_zh}由更新版本的观点写入，未作任何改动。请升级观点后再打开。",
        )


def _store_url(settings: Settings) -> URL:
    unusable = UserError(
        "DATABASE_URL is not understood. Write postgresql://user:password@host/name, or leave it unset.",
        "无法识别 DATABASE_URL。请写成 postgresql://用户:密码@主机/库名，或不设置它。",
    )
    try:
        url = make_url(settings.database_url or URL.create("sqlite", database=str(settings.default_store)))
    except (ArgumentError, ValueError):
        raise unusable from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise unusable
    if settings.dyno:
        raise UserError(
            "Heroku wipes its disk every day, and a SQLite store would go with it. "
            "Run `heroku addons:create heroku-postgresql`, which sets DATABASE_URL.",
            "Heroku 每天都会清空磁盘，SQLite 数据会随之丢失。"
            "请运行 heroku addons:create heroku-postgresql，它会设置 DATABASE_URL。",
        )
    return url
