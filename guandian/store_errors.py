"""Says in a user's terms why the store cannot be used."""

import errno
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL
from sqlalchemy.exc import DataError, DBAPIError, InterfaceError, OperationalError, TimeoutError

from engine.errors import UserError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
POSTGRES_DISK_FULL = "53100"
# SQLSTATE classes: connection, authorisation, no such database, out of resources, shutting down.
POSTGRES_UNAVAILABLE = ("08", "28", "3D", "53", "57")
# SQLite reports some failures to grow a file, such as those past a quota, as I/O errors.
SQLITE_NO_ROOM = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}
SQLITE_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
SQLITE_NO_ACCESS = {sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM}


class StoreError(UserError):
    """The store is full, out of reach or damaged. The request itself may be fine."""

    def __init__(self, en: str, zh: str, place: str | None = None) -> None:
        super().__init__(en, zh)
        self.place = place


@contextmanager
def naming_no_place() -> Iterator[None]:
    """For work done before a visitor is known, who must not learn the store's address or path."""
    try:
        yield
    except StoreError as error:
        if not error.place:
            raise
        en = error.message.en.replace(error.place, "the database")
        zh = re.sub(f" ?{re.escape(error.place)} ?", "数据库", error.message.zh)
        raise StoreError(en[0].upper() + en[1:], zh) from error


@contextmanager
def explained(url: URL) -> Iterator[None]:
    try:
        yield
    except (DataError, OverflowError, UnicodeEncodeError) as error:
        raise UserError(
            "A value is too large, or holds a character that cannot be stored. Nothing was changed.",
            "有数值过大，或含有无法保存的字符。数据未作改动。",
        ) from error
    except TimeoutError as error:
        raise _busy() from error
    except (DBAPIError, sqlite3.Error, OSError) as error:
        problem = _sqlite(error, url) if url.get_backend_name() == "sqlite" else _postgres(error, url)
        if problem is None:
            raise
        raise problem from error


@contextmanager
def needing_room(place: object) -> Iterator[None]:
    """Names the place, which the system's own error for a full disk leaves out."""
    try:
        yield
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise _full(str(place)) from error


def is_damage(error: Exception) -> bool:
    return _sqlite_code(error) in SQLITE_DAMAGED


def _sqlite_code(error: Exception) -> int:
    return getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF  # less its extended part


def _sqlite(error: Exception, url: URL) -> StoreError | None:
    code = _sqlite_code(error)
    if code in SQLITE_NO_ROOM or getattr(error, "errno", None) in NO_ROOM:
        return _full(str(url.database))
    if is_damage(error):
        return StoreError(
            f"{url.database} is damaged, or is not a Guandian store. "
            "Move it aside, then run `guandian restore` on a backup.",
            f"{url.database} 已损坏，或不是观点的数据文件。请先把它移走，再用 guandian restore 从备份恢复。",
            url.database,
        )
    if code in SQLITE_NO_ACCESS:
        return StoreError(
            f"{url.database} cannot be opened for writing. Set GUANDIAN_HOME to a folder of your own.",
            f"无法写入 {url.database}。请把 GUANDIAN_HOME 设为您有写入权限的文件夹。",
            url.database,
        )
    return _busy() if code == sqlite3.SQLITE_BUSY else None


def _postgres(error: Exception, url: URL) -> StoreError | None:
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    place = f"{url.host or 'localhost'}:{url.port or 5432}/{url.database or ''}"  # never the password
    state = getattr(error.orig, "sqlstate", None)
    if state == POSTGRES_DISK_FULL:
        return _full(place)
    if state is None or state.startswith(POSTGRES_UNAVAILABLE):
        return StoreError(
            f"{place} cannot be reached. Check that PostgreSQL is running, and that the address, "
            "user and password in DATABASE_URL are right.",
            f"无法连接 {place}。请确认 PostgreSQL 正在运行，且 DATABASE_URL 中的地址、用户名和密码正确。",
            place,
        )
    return _busy() if state.startswith("40") else None  # it chose this transaction to end a deadlock


def _full(place: str) -> StoreError:
    return StoreError(
        f"The disk that holds {place} is full or cannot be written. "
        "What was saved before is safe. Free some space and try again.",
        f"{place} 所在的磁盘已满或无法写入。此前保存的数据不受影响，请腾出空间后重试。",
        place,
    )


def _busy() -> StoreError:
    return StoreError(
        "The database is busy with other work. Nothing was changed; try again in a moment.",
        "数据库正忙，本次操作未生效，请稍后重试。",
    )
