"""Stores for tests. With GUANDIAN_TEST_POSTGRES set to a server's URL, each test runs on that too."""

import csv
import io
import os
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import create_engine, make_url

from db.queries import users
from engine import readers
from guandian.services import datasets, importing, jobs
from guandian.settings import Settings
from guandian.users import LOCAL_USER, User
from guandian.workspace import Workspace

POSTGRES = os.environ.get("GUANDIAN_TEST_POSTGRES")
DATABASES = ["sqlite", "postgresql"] if POSTGRES else ["sqlite"]
SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_real_store(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GUANDIAN_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("DATABASE_URL", raising=False)
        patch.delenv("DYNO", raising=False)
        yield


@pytest.fixture(autouse=True)
def _home_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("GUANDIAN_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return SHARED


@contextmanager
def postgres_database(template="template0"):
    server = make_url(POSTGRES)
    name = f"guandian_test_{uuid.uuid4().hex}"
    engine = create_engine(server.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield server.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(scope="session")
def _migrated_sqlite(tmp_path_factory):
    with Workspace.open(Settings(home=tmp_path_factory.mktemp("template"))) as workspace:
        return workspace.settings.default_store


@pytest.fixture(scope="session")
def _migrated_postgres():
    with postgres_database() as url:
        Workspace.open(Settings(database_url=url)).close()
        yield make_url(url).database


@pytest.fixture(params=DATABASES)
def settings(request, tmp_path):
    """A store of this test's own, copied from one that is already migrated."""
    home = tmp_path / "home"
    if request.param == "sqlite":
        home.mkdir(exist_ok=True)
        shutil.copy(request.getfixturevalue("_migrated_sqlite"), home)
        yield Settings(home=home, database_url=None)
    else:
        with postgres_database(request.getfixturevalue("_migrated_postgres")) as url:
            yield Settings(home=home, database_url=url)


@pytest.fixture(params=DATABASES)
def blank_settings(request, tmp_path):
    """A second place for a store, where nothing has been made yet."""
    if request.param == "sqlite":
        yield Settings(home=tmp_path / "blank", database_url=None)
    else:
        with postgres_database() as url:
            yield Settings(home=tmp_path / "blank", database_url=url)


@pytest.fixture
def workspace(settings):
    with Workspace.open(settings) as opened:
        yield opened


@pytest.fixture
def user():
    return LOCAL_USER


@pytest.fixture
def make_user(workspace):
    def make(role, name=None):
        with workspace.write() as connection:
            return User(*users.ensure(connection, name or f"{role}-{uuid.uuid4().hex[:6]}", role))

    return make


@pytest.fixture
def review_file():
    """Reads texts, or dicts keyed by header, as the CSV file that holds them."""

    def read(rows, name="reviews.csv"):
        rows = [{"评论内容": row} if isinstance(row, str) else row for row in rows]
        out = io.StringIO()
        writer = csv.DictWriter(out, list(dict.fromkeys(header for row in rows for header in row)))
        writer.writeheader()
        writer.writerows(rows)
        return readers.read_reviews(out.getvalue().encode(), name)

    return read


@pytest.fixture
def import_rows(workspace, review_file):
    def run(rows, name="shop", user=LOCAL_USER):
        job = importing.start_import(workspace, user, name, [review_file(rows)])
        jobs.run_job(workspace, user, job.id)
        return datasets.get_dataset(workspace, user, job.dataset_id)

    return run


@pytest.fixture
def cli(settings):
    """Runs the real command, in a process of its own, on the test's store."""

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "guandian", *map(str, arguments)],
            env=os.environ | settings.environment(),
            capture_output=True,
            encoding="utf-8",
        )

    return run
