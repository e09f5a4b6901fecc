"""The process that runs jobs. Any number of them may share one store."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from db.queries import jobs as job_queries
from engine.errors import UserError
from guandian import jobs
from guandian.job_queue import Queue
from guandian.services import rescoring
from guandian.settings import Settings
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace

SWEEP_SECONDS = 1.0
RESTART_SECONDS = 2.0
STOP_SECONDS = 5.0

log = logging.getLogger(__name__)


def run(workspace: Workspace, threads: int = jobs.THREADS) -> None:
    """Works until Ctrl-C or SIGTERM. A step that is cut short is run again later."""
    queue = Queue(workspace)
    consumer = queue.huey.create_consumer(
        workers=threads, periodic=False, initial_delay=0.02, max_delay=0.2, shutdown_timeout=STOP_SECONDS
    )
    # The sweep says once that the store is away. Huey would, with a traceback, five times a second.
    logging.getLogger("huey.consumer").setLevel(logging.CRITICAL)
    try:
        rescoring.catch_up(workspace, LOCAL_USER)  # an upgrade may have brought new shipped models
    except UserError as error:
        log.warning("%s", error)
    stopped = threading.Event()
    threading.Thread(target=_sweep, args=(workspace, queue, stopped), daemon=True).start()
    try:
        consumer.run()
    finally:
        stopped.set()


def _sweep(workspace: Workspace, queue: Queue, stopped: threading.Event) -> None:
    """Queues again what a killed process had taken, or had stored but not yet queued."""
    last_problem = ""
    while not stopped.wait(SWEEP_SECONDS):
        try:
            queue.put(jobs.recover(workspace))
            with workspace.read() as connection:
                ready = job_queries.ready_steps(connection)
            if ready and not queue.huey.pending_count():
                queue.put(ready)
            last_problem = ""
        except Exception as error:  # the store may come back, and the worker with it
            if str(error) != last_problem:
                log.warning("%s", last_problem := str(error))


def end_with_parent() -> None:
    """Standard input is a pipe from the server, which closes however the server ends, on any system."""
    # On Windows, loading NumPy or SciPy hangs while another thread is reading standard input itself.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def beside_server(settings: Settings) -> Iterator[None]:
    """Keeps a worker running. It is a process, since a thread would make pages wait for the interpreter."""
    stopped = threading.Event()

    def keep_running() -> None:
        while not stopped.is_set():
            with subprocess.Popen(
                [sys.executable, "-P", "-m", "guandian", "worker", "--with-parent"],
                stdin=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is the server's to handle
                env=os.environ | settings.environment(),
            ) as child:
                while child.poll() is None and not stopped.wait(0.2):
                    pass
                child.kill()
            stopped.wait(RESTART_SECONDS)

    keeper = threading.Thread(target=keep_running, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopped.set()
        keeper.join()
