import os
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from filelock import FileLock, Timeout
from sqlalchemy import event, text

from db import migrations
from db.queries import audit
from db.tables import whole_schema
from engine.errors import UserError
from guandian.services import datasets, importing, jobs
from guandian.settings import Settings
from guandian.workspace import Workspace


def test_the_migrations_build_exactly_the_tables_in_the_code(workspace):
    with workspace.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), whole_schema()) == []
        assert migrations.current(connection) == migrations.revisions()[-1]


def test_processes_that_start_together_make_one_store(blank_settings):
    program = "from guandian.workspace import *; from guandian.job_queue import *; Queue(Workspace.open())"
    environment = os.environ | blank_settings.environment()
    started = [subprocess.Popen([sys.executable, "-c", program], env=environment) for _ in range(3)]
    assert [process.wait() for process in started] == [0, 0, 0]


def test_an_older_store_is_backed_up_and_then_upgraded(tmp_path, user):
    first = migrations.revisions()[0]
    with Workspace(Settings(home=tmp_path)) as old:
        with old.database.change_schema() as connection:
            migrations.upgrade(connection, first)
        datasets.open_dataset(old, user, "kept")
    with Workspace.open(Settings(home=tmp_path)) as workspace:
        assert datasets.find_dataset(workspace, user, "kept")
    with closing(sqlite3.connect(tmp_path / f"guandian.before-upgrade-from-{first}.db")) as copy:
        assert copy.execute("SELECT name, version_num FROM datasets, alembic_version").fetchall() == [
            ("kept", first)
        ]


def test_a_store_from_a_newer_release_is_refused_untouched(workspace, settings):
    with workspace.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    workspace.close()
    before = {path: path.read_bytes() for path in settings.home.glob("*")}
    with pytest.raises(UserError, match="newer release"):
        Workspace.open(settings)
    assert {path: path.read_bytes() for path in settings.home.glob("*")} == before
    with workspace.read() as connection:
        assert migrations.current(connection) == "9999"


def test_a_read_is_one_snapshot_and_holds_up_no_writer(workspace):
    with workspace.read() as reading:
        assert not audit.latest(reading, 1)
        with workspace.write() as writing:
            audit.record(writing, None, "test")
        assert not audit.latest(reading, 1)


def test_writers_that_read_first_never_fail_each_other(workspace, settings):
    def work(number):
        with Workspace(settings) as own:
            for _ in range(10):
                with own.write() as connection:
                    audit.latest(connection, 1)
                    audit.record(connection, None, "test")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert workspace.revision() == 40


def test_no_other_process_can_write_sqlite_until_a_commit_has_returned(monkeypatch):
    with Workspace.open() as workspace:
        dialect, other = workspace.database.engine.dialect, FileLock(f"{workspace.database.file}.lock")
        commit, shut_out = dialect.do_commit, []

        def commit_and_look(connection):
            commit(connection)
            with pytest.raises(Timeout) as refusal:
                other.acquire(blocking=False)
            shut_out.append(refusal)

        monkeypatch.setattr(dialect, "do_commit", commit_and_look)
        with workspace.write():
            pass
        assert shut_out


def test_a_full_disk_gives_one_message_and_loses_nothing(user, review_file):
    file = review_file([f"第{number}次买了，很好吃" * 20 for number in range(500)])
    with Workspace.open() as workspace:
        job = importing.start_import(workspace, user, "shop", [file])

        def leave_no_room(connection, _record):
            connection.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the present size

        workspace.close()
        event.listen(workspace.database.engine, "connect", leave_no_room)
        with pytest.raises(UserError, match="is full"):
            jobs.run_job(workspace, user, job.id)
    with Workspace.open(Settings(job_timeout=0.2)) as workspace:
        jobs.run_job(workspace, user, job.id)
        assert datasets.get_dataset(workspace, user, job.dataset_id).size == 500


def test_an_unreachable_database_is_named_without_its_password():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        port = closed.getsockname()[1]
        with pytest.raises(UserError, match=f"127.0.0.1:{port}/shop cannot be reached") as refusal:
            Workspace.open(Settings(database_url=f"postgres://me:hunter2@127.0.0.1:{port}/shop"))
    assert "hunter2" not in "".join(refusal.value.message)


def test_a_damaged_store_is_reported_and_left_alone(tmp_path):
    (tmp_path / "guandian.db").write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="damaged"):
        Workspace.open(Settings(home=tmp_path))
    assert (tmp_path / "guandian.db").read_bytes() == b"not a database" * 100


@pytest.mark.parametrize(
    ("variable", "value", "remedy"),
    [
        ("DYNO", "web.1", "heroku addons:create heroku-postgresql"),
        ("DATABASE_URL", "mysql://localhost/shop", "Write postgresql://"),
        ("DATABASE_URL", "nonsense", "Write postgresql://"),
        ("DATABASE_URL", "sqlite://", "Write postgresql://"),
    ],
)
def test_a_store_that_would_not_last_is_refused_with_the_remedy(
    monkeypatch, tmp_path, variable, value, remedy
):
    monkeypatch.setenv(variable, value)
    with pytest.raises(UserError, match=remedy):
        Workspace.open()
    assert not (tmp_path / "home").exists()
