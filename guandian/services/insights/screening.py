"""The last step of an import: looks through the dataset for food-safety words and near-identical reviews."""

import numpy as np
from sqlalchemy import Table

from db.queries import screening
from db.queries.screening import Finding
from db.statements import batches
from db.tables.insights import copies, hazards
from engine.insights.copies import clusters, signatures
from engine.insights.hazards import find_hazards
from guandian import jobs
from guandian.workspace import Workspace

_TEXTS_AT_ONCE = 20_000


def screen_dataset(step: jobs.Step) -> None:
    assert step.dataset_id is not None
    found: set[Finding] = set()
    ids, minima, last = [], [], 0
    while True:
        with step.workspace.read() as connection:
            rows = screening.texts_after(connection, step.dataset_id, last, _TEXTS_AT_ONCE)
        if not rows:
            break
        last = rows[-1].id
        texts = ["" if placeholder else text for _, text, _, placeholder in rows]
        for row, text in zip(rows, texts, strict=True):
            found.update((row.id, hazard) for hazard in find_hazards(f"{text}。{row.follow_up or ''}"))
        kept, own = signatures(texts)
        ids.append(np.array([row.id for row in rows])[kept])
        minima.append(own)
    if not ids:
        return
    item_ids, firsts = np.concatenate(ids), clusters(np.concatenate(minima))
    copied = firsts >= 0
    members = zip(item_ids[copied].tolist(), item_ids[firsts[copied]].tolist(), strict=True)
    _bring_up_to_date(step.workspace, step.dataset_id, hazards, found)
    _bring_up_to_date(step.workspace, step.dataset_id, copies, set(members))


def _bring_up_to_date(workspace: Workspace, dataset_id: int, table: Table, found: set[Finding]) -> None:
    """Writes only the difference, a little at a time, so that it can be run again and holds nobody up."""
    with workspace.read() as connection:
        stored = screening.findings(connection, table, dataset_id)
    for write, rows in ((screening.forget, stored - found), (screening.keep, found - stored)):
        for batch in batches(sorted(rows)):
            with workspace.write() as connection:
                write(connection, table, batch)
