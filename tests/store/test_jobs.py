import threading
import time
from datetime import datetime

import pytest
from sqlalchemy import update

from db.queries import audit
from db.queries import jobs as job_queries
from db.tables.jobs import job_steps
from engine.errors import Message, UserError
from guandian import jobs
from guandian.services import datasets, importing, items
from guandian.services.insights.attention import attention
from guandian.services.items import Filter
from guandian.services.jobs import cancel_job, get_job, list_jobs, run_job


@pytest.fixture
def handle(monkeypatch):
    """Makes a function the handler of jobs of the kind `test`."""

    def register(handler):
        monkeypatch.setattr(jobs, "handler_under_test", handler, raising=False)
        monkeypatch.setitem(jobs.HANDLERS, "test", "guandian.jobs:handler_under_test")

    return register


@pytest.fixture
def impatient(workspace):
    workspace.settings = workspace.settings.model_copy(update={"job_timeout": 0.05})
    return workspace


def note(step):
    with step.finish(done=1) as connection:
        audit.record(connection, None, "step", step.payload)


def notes(workspace):
    with workspace.read() as connection:
        return [row.subject for row in reversed(audit.latest(connection, 100))]


def first_ready(workspace):
    with workspace.read() as connection:
        return job_queries.ready_steps(connection)[0]


def test_steps_run_in_order_and_a_job_ends_after_those_they_add(workspace, user, handle):
    def work(step):
        if step.payload == "a":
            step.spawn("test", "added")
        note(step)

    handle(work)
    job = run_job(workspace, user, jobs.start(workspace, user, "test", ["a", "b"], total=3))
    first, *later = notes(workspace)  # an added step may run beside the next one
    assert (job.state, job.done, first, sorted(later)) == ("done", 3, "a", ["added", "b"])


def test_progress_is_seen_while_a_step_runs_and_a_cancel_stops_it(workspace, user, handle):
    seen = []

    def work(step):
        step.report(done=1, total=4, message=Message("Epoch 1", "第 1 轮"), detail={"loss": [0.5]})
        seen.append(get_job(workspace, user, step.job_id))
        cancel_job(workspace, user, step.job_id)
        note(step)

    handle(work)
    job = run_job(workspace, user, jobs.start(workspace, user, "test", ["a", "b"]))
    (running,) = seen
    assert (running.state, running.fraction, running.detail) == ("running", 0.25, {"loss": [0.5]})
    assert (running.message.zh, job.state, notes(workspace)) == ("第 1 轮", "cancelled", [])


@pytest.mark.parametrize(
    ("error", "said"),
    [(UserError("Too few labels.", "标注太少。"), "Too few"), (KeyError("secret"), "unexpected")],
)
def test_a_failed_step_ends_its_job_with_a_message(workspace, user, handle, error, said):
    def work(step):
        with step.finish() as connection:
            audit.record(connection, None, "step", "half done")
            raise error

    handle(work)
    with pytest.raises(UserError, match=said):
        run_job(workspace, user, jobs.start(workspace, user, "test", ["a", "b"]))
    assert (list_jobs(workspace, user)[0].state, notes(workspace)) == ("failed", [])


def test_a_step_given_to_another_worker_takes_effect_once(workspace, user, handle):
    attempts = []

    def work(step):
        attempts.append(step)
        if len(attempts) == 1:
            with workspace.write() as connection:
                connection.execute(update(job_steps).filter_by(state="running").values(state="ready"))
            overtaking = threading.Thread(target=jobs.run_step, args=(workspace, first_ready(workspace)))
            overtaking.start()
            overtaking.join()
        note(step)

    handle(work)
    run_job(workspace, user, jobs.start(workspace, user, "test", ["a", "b"]))
    assert (len(attempts), notes(workspace)) == (3, ["a", "b"])


def test_a_slow_step_keeps_its_claim_by_its_heartbeat(workspace, user, handle):
    workspace.settings = workspace.settings.model_copy(update={"job_timeout": 1.0})
    taken_away = []

    def work(step):
        time.sleep(1.2)
        taken_away.extend(jobs.recover(workspace))

    handle(work)
    assert run_job(workspace, user, jobs.start(workspace, user, "test", ["a"])).state == "done"
    assert taken_away == []


@pytest.mark.parametrize(("deaths", "state"), [(1, "done"), (jobs.MAX_ATTEMPTS, "failed")])
def test_a_dead_workers_step_is_run_again_but_not_for_ever(workspace, user, handle, deaths, state):
    handle(note)
    job_id = jobs.start(workspace, user, "test", ["a"])
    with workspace.write() as connection:
        job_queries.claim(connection, first_ready(workspace))
        connection.execute(update(job_steps).values(attempt=deaths, heartbeat=datetime(2020, 1, 1)))
    (step_id,) = jobs.recover(workspace)
    jobs.run_step(workspace, step_id)
    assert get_job(workspace, user, job_id).state == state


def test_a_job_that_was_never_wholly_handed_over_does_nothing(impatient, user, handle):
    def payloads():
        yield "a"
        raise KeyboardInterrupt

    handle(note)
    with pytest.raises(KeyboardInterrupt):
        jobs.start(impatient, user, "test", payloads())
    with pytest.raises(UserError, match="start it again"):
        run_job(impatient, user, list_jobs(impatient, user)[0].id)
    assert notes(impatient) == []


def test_ctrl_c_cancels_the_job_and_stops_its_long_step(workspace, user, handle):
    started = threading.Event()

    def endless(step):
        started.set()
        while True:
            step.report()
            time.sleep(0.01)

    def interrupt(job):
        if started.is_set():
            raise KeyboardInterrupt

    handle(endless)
    job_id = jobs.start(workspace, user, "test", [None])
    with pytest.raises(KeyboardInterrupt):
        run_job(workspace, user, job_id, interrupt)
    assert get_job(workspace, user, job_id).state == "cancelled"


@pytest.mark.parametrize("stopped_by", ["cancel", "delete"])
def test_rows_of_a_stopped_import_are_still_scored_and_screened(workspace, user, review_file, stopped_by):
    job = importing.start_import(workspace, user, "shop", [review_file(["苹果很甜，很好吃", "全都发霉了"])])
    jobs.run_step(workspace, first_ready(workspace))
    if stopped_by == "cancel":
        cancel_job(workspace, user, job.id)
    else:
        datasets.delete_dataset(workspace, user, job.dataset_id)
        datasets.restore_dataset(workspace, user, job.dataset_id)
    (rescoring,) = list_jobs(workspace, user, unfinished=True)
    run_job(workspace, user, rescoring.id)
    assert items.count_items(workspace, user, Filter((job.dataset_id,), labels=("positive",))) == 1
    assert attention(workspace, user, Filter((job.dataset_id,))).hazards.count == 1
