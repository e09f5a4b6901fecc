"""A process for tests to kill. It labels and imports, and reports each label once it has been saved."""

import threading
from itertools import cycle

from sqlalchemy import select

from db.tables.jobs import job_steps
from engine.labels import SENTIMENTS
from guandian import jobs
from guandian.services import importing, labels  # noqa: F401  loaded here, so that a child starts at once
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace


def label_and_import(settings, item_ids, acknowledged):
    workspace = Workspace.open(settings)
    threading.Thread(target=_store_rows, args=(workspace,), daemon=True).start()
    for item_id, label in zip(item_ids, cycle(SENTIMENTS)):
        labels.record_label(workspace, LOCAL_USER, item_id, label)
        acknowledged.send((item_id, label))


def _store_rows(workspace):
    """Takes only the steps that store rows: the others would spend the time loading a model."""
    while True:
        jobs.recover(workspace)
        with workspace.read() as connection:
            step_id = connection.scalar(select(job_steps.c.id).filter_by(state="ready", handler="import"))
        if step_id:
            jobs.run_step(workspace, step_id)
