"""Backups. One is a SQLite file with the whole store, whichever database it came from or goes to."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL

from db import migrations
from db.connection import Database
from db.copying import copy_sqlite, copy_tables, is_unused
from db.queries import audit, store
from db.tables.base import now
from engine.errors import UserError
from guandian.services.downloads import note_download
from guandian.store_errors import explained, is_damage
from guandian.users import Permission, User
from guandian.whole_files import written_whole
from guandian.workspace import Workspace, require_known


@dataclass(frozen=True)
class Backup:
    path: Path
    size: int


def back_up(workspace: Workspace, user: User, path: Path) -> Backup:
    """Writes the store as it was at one moment. Others go on working meanwhile."""
    user.require(Permission.ADMINISTER)
    file = workspace.database.file
    if file and path.parent.resolve() == file.parent.resolve() and path.name.startswith(file.name):
        raise UserError(
            f"{path} belongs to the store itself. Choose another name for the backup.",
            f"{path} 是正在使用的数据文件，请给备份换一个名称。",
        )
    with written_whole(path) as draft:
        if file:
            with explained(_url(path)):
                copy_sqlite(file, draft)
        else:
            with workspace.read() as source, explained(_url(path)), _scratch(path.parent) as copy:
                with copy.change_schema() as target:
                    migrations.upgrade(target)
                    copy_tables(source, target)
                copy.close()
                Path(str(copy.file)).replace(draft)
    note_download(workspace, user, "store.backup", path.name)
    return Backup(path, path.stat().st_size)


def restore(workspace: Workspace, user: User, path: Path, replace: bool = False) -> Backup | None:
    """Reads a backup in, whole or not at all. What it replaces is backed up first, and returned."""
    user.require(Permission.ADMINISTER)
    path.open("rb").close()  # so that a missing file is reported as such
    with workspace.read() as connection:
        in_use = not is_unused(connection)
    if in_use and not replace:
        raise UserError(
            "The store already holds data. Add --replace to put the backup in its place.",
            "当前已有数据。如要用备份取代它，请加上 --replace。",
        )
    home = workspace.settings.home
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _scratch(home) as copy:
        _read_into(copy, path)
        replaced = None
        if in_use:
            replaced = back_up(workspace, user, home / f"before-restore-{now():%Y%m%d-%H%M%S-%f}.db")
        with copy.read() as source, workspace.write() as target:
            revision = store.revision(target)
            copy_tables(source, target)
            # Counted on from the revision that it replaces, so that running processes drop their caches.
            store.advance_revision(target, by=revision + store.RESTORE_STEP - store.revision(target))
            audit.record(target, None, "store.restore", path.name)
    return replaced


def _read_into(copy: Database, path: Path) -> None:
    """The backup itself is only read. Its copy is brought up to this release's schema."""
    assert copy.file is not None
    unusable = UserError(
        f"{path.name} is not a Guandian backup, or is damaged. Nothing was changed.",
        f"{path.name} 不是观点的备份，或已损坏。数据未作改动。",
    )
    with explained(copy.url):
        try:
            copy_sqlite(path, copy.file)
        except sqlite3.DatabaseError as error:
            raise unusable if is_damage(error) else error from None
        with copy.change_schema() as connection:
            revision = migrations.current(connection)
            if revision is None:
                raise unusable
            require_known(revision, path.name, f"{path.name} ")
            migrations.upgrade(connection)


@contextmanager
def _scratch(folder: Path) -> Iterator[Database]:
    with TemporaryDirectory(dir=folder) as scratch:
        file = Path(scratch) / "copy.db"
        file.touch(mode=0o600)
        with closing(Database(_url(file))) as database:
            yield database


def _url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))
