"""The last step of an import: looks through the dataset for food-safety words and near-identical reviews."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Table

from db.queries import imports, screening
from db.queries.screening import Finding
from db.statements import batches
from db.tables.insights import copies, hazards
from engine.insights.copies import clusters, signatures
from engine.insights.hazards import find_hazards
from guandian import jobs
from guandian.workspace import Workspace

_TEXTS_AT_ONCE = 20_000


class _Read(NamedTuple):
    """What the texts up to the item `last` gave: their hazards, and parts of their ids and signatures."""

    last: int = 0
    hazards: tuple[Finding, ...] = ()
    ids: tuple[NDArray[np.int64], ...] = ()
    minima: tuple[NDArray[np.uint32], ...] = ()


def screen_dataset(step: jobs.Step) -> None:
    assert step.dataset_id is not None
    # Before the texts, or what a later screening found meanwhile would be forgotten.
    with step.workspace.read() as connection:
        stored = {
            table: screening.findings(connection, table, step.dataset_id) for table in (hazards, copies)
        }
    read = _read(step.workspace, step.dataset_id)
    if not read.ids:
        return
    item_ids, firsts = np.concatenate(read.ids), clusters(np.concatenate(read.minima))
    copied = firsts >= 0
    members = zip(item_ids[copied].tolist(), item_ids[firsts[copied]].tolist(), strict=True)
    _bring_up_to_date(step.workspace, hazards, stored[hazards], set(read.hazards))
    _bring_up_to_date(step.workspace, copies, stored[copies], set(members))


def _read(workspace: Workspace, dataset_id: int) -> _Read:
    """A scraper adds a page at a time, so a worker goes on from where it left the last dataset.

    It starts again once a follow-up has been joined to a review, which is the only way for a text to change.
    """
    with workspace.read() as connection:
        joined = sum(report.follow_ups for report in imports.reports(connection, dataset_id=dataset_id))
    kept = workspace.cached("screened", (dataset_id, joined), lambda: [_Read()])
    read = kept[0]
    while True:
        with workspace.read() as connection:
            rows = screening.texts_after(connection, dataset_id, read.last, _TEXTS_AT_ONCE)
        if not rows:
            return read
        texts = ["" if placeholder else text for _, text, _, placeholder in rows]
        found = (
            (row.id, hazard)
            for row, text in zip(rows, texts, strict=True)
            for hazard in find_hazards(f"{text}。{row.follow_up or ''}")
        )
        judged, minima = signatures(texts)
        ids = np.array([row.id for row in rows])[judged]
        kept[0] = read = _Read(rows[-1].id, (*read.hazards, *found), (*read.ids, ids), (*read.minima, minima))


def _bring_up_to_date(workspace: Workspace, table: Table, stored: set[Finding], found: set[Finding]) -> None:
    """Writes only the difference, a little at a time, so that it can be run again and holds nobody up."""
    for write, rows in ((screening.forget, stored - found), (screening.keep, found - stored)):
        for batch in batches(sorted(rows)):
            with workspace.write() as connection:
                write(connection, table, batch)
