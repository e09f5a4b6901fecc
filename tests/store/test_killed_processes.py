"""Real workers and real signals."""

import multiprocessing
import os
import random
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from sqlalchemy import func, select, text

from db.tables.items import predictions
from db.tables.jobs import job_steps
from guandian.services import importing, items, jobs
from guandian.services.items import Filter
from tests.store import busy_process

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL and fork")


def reviews(count):
    return [f"第{number}次买了，苹果很甜，物流很快" for number in range(count)]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def start(settings):
    """Starts Python on the test's store, and kills it when the test ends."""
    started = []

    def run(*arguments):
        environment = (
            os.environ | settings.environment() | {"GUANDIAN_JOB_TIMEOUT": "2", "OMP_NUM_THREADS": "1"}
        )
        started.append(subprocess.Popen([sys.executable, *arguments], env=environment))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


def test_with_one_of_two_workers_killed_every_item_is_scored_exactly_once(
    workspace, user, review_file, start, monkeypatch
):
    monkeypatch.setattr(importing, "BATCH_SIZE", 50)
    doomed, _ = (start("-m", "guandian", "worker", "--threads", "1") for _ in range(2))
    job = importing.start_import(workspace, user, "shop", [review_file(reviews(2000))])

    def both_are_scoring():
        with workspace.read() as connection:
            return (
                connection.scalar(
                    select(func.count())
                    .where(job_steps.c.state == "running")
                    .where(job_steps.c.handler == "score")
                )
                == 2
            )

    wait_until(both_are_scoring)
    doomed.kill()
    assert not jobs.get_job(workspace, user, job.id).finished
    wait_until(lambda: jobs.get_job(workspace, user, job.id).finished)

    (report,) = importing.import_reports(workspace, user, job.id)
    assert (jobs.get_job(workspace, user, job.id).state, report.imported, report.duplicates) == (
        "done",
        2000,
        0,
    )
    assert items.count_items(workspace, user, Filter((job.dataset_id,), labels=("positive",))) == 2000
    with workspace.read() as connection:
        by_version = select(func.count()).select_from(predictions).group_by(predictions.c.version)
        assert connection.scalars(by_version).all() == [2000, 2000]  # the classifier's and the tagger's


def test_twenty_kills_lose_nothing_that_was_acknowledged(
    workspace, settings, user, import_rows, review_file, monkeypatch
):
    labelled = Filter((import_rows(reviews(1000), name="labelled").id,))
    waiting = [item.id for item in items.list_items(workspace, user, labelled, size=1000).items]
    monkeypatch.setattr(importing, "BATCH_SIZE", 10)
    job = importing.start_import(workspace, user, "shop", [review_file(reviews(500))])
    workspace.close()  # so that each child has to recover the log that the last one left
    workspace.settings = settings = settings.model_copy(update={"job_timeout": 0.1})

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([busy_process.__name__])
    moments, acknowledged = random.Random(7), {}
    for turn in range(20):
        heard, told = context.Pipe(duplex=False)
        child = context.Process(
            target=busy_process.label_and_import, args=(settings, waiting[turn::20], told)
        )
        child.start()
        told.close()
        acknowledged.update([heard.recv()])
        time.sleep(moments.uniform(0, 0.1))
        child.kill()
        child.join()
        with suppress(EOFError):
            while True:
                acknowledged.update([heard.recv()])

    stored = items.list_items(workspace, user, labelled, size=1000).items
    assert acknowledged.items() <= {item.id: item.label for item in stored if item.corrected}.items()
    assert jobs.get_job(workspace, user, job.id).done > 0
    jobs.run_job(workspace, user, job.id)
    (report,) = importing.import_reports(workspace, user, job.id)
    assert (report.imported, report.duplicates) == (500, 0)
    if workspace.database.file:
        with workspace.read() as connection:
            assert connection.scalar(text("PRAGMA integrity_check")) == "ok"


def test_the_servers_worker_is_restarted_and_ends_with_a_killed_server(start):
    program = "from guandian.worker import *\nwith beside_server(Settings()): threading.Event().wait()"
    server = psutil.Process(start("-c", program).pid)
    wait_until(server.children)
    (first,) = server.children()
    first.kill()
    wait_until(lambda: server.children() not in ([], [first]))
    (second,) = server.children()
    server.kill()

    def has_ended():
        with suppress(psutil.NoSuchProcess):
            return second.status() == psutil.STATUS_ZOMBIE
        return True

    wait_until(has_ended)
