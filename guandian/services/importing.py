"""Bringing reviews into a dataset. Only what is new is added, and every row is accounted for."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from db.queries import audit, datasets, imports, items, store
from db.queries import jobs as job_queries
from db.statements import BATCH_SIZE
from engine import readers
from engine.errors import Language, Message, NotFoundError, UserError
from engine.readers import Columns, ReviewFile
from engine.writers import write_table
from guandian import jobs
from guandian.services.access import dataset_to_fill, require_dataset
from guandian.services.follow_ups import join_follow_ups
from guandian.services.item_keys import as_key, text_key
from guandian.services.jobs import Job, get_job, require_job
from guandian.users import Permission, User
from guandian.workspace import Workspace

_KEPT = ("text", "rating", "time", "product", "sku", "follow_up", "placeholder")
_REJECTED_HEADER = (Message("Row", "行号"), Message("Reason", "原因"), Message("Content", "内容"))
# A row counts for this much of the job's progress when it is stored, and again when it is scored.
_STORING, _SCORING = 1, 3


@dataclass(frozen=True)
class ImportReport:
    """Once its job is done, `imported`, `duplicates`, `placeholders` and `rejected` add up to `rows`.

    `follow_ups` counts the duplicates that joined a follow-up to its review.
    """

    id: int
    dataset_id: int
    job_id: int
    file: str
    rows: int
    imported: int
    duplicates: int
    placeholders: int
    rejected: int
    follow_ups: int
    created_at: datetime


def preview(
    workspace: Workspace, user: User, data: bytes, name: str, columns: Columns | None = None
) -> ReviewFile:
    """Reads a file and stores nothing."""
    user.require(Permission.IMPORT)
    return readers.read_reviews(data, name, columns)


def start_import(workspace: Workspace, user: User, dataset: str | int, files: Sequence[ReviewFile]) -> Job:
    """Imports into the dataset with that id, or the user's own of that name, which is made if it is new.

    The job is given rows, never the files, so that nicknames and addresses never reach the store.
    """
    user.require(Permission.IMPORT)
    if not files:
        raise UserError("Choose a file to import.", "请选择要导入的文件。")
    with workspace.read() as connection:
        secret = store.secret(connection)
    identities = [list(map(as_key, readers.identities(file, secret))) for file in files]
    total = sum(len(file.reviews) for file in files) * (_STORING + _SCORING)
    with workspace.write() as connection:
        target = dataset_to_fill(connection, user, dataset, "reviews")
        job_id = job_queries.create(connection, "import", user.id, target.id, total)
        import_ids = [_open_report(connection, target.id, job_id, file) for file in files]
        audit.record(connection, user.id, "dataset.import", target.name)
    with workspace.read() as connection:
        join_follow_ups(connection, target.id, files, identities, secret)
    jobs.submit(workspace, job_id, "import", _payloads(files, import_ids, identities))
    return get_job(workspace, user, job_id)


def import_reports(
    workspace: Workspace, user: User, job_id: int | None = None, dataset_id: int | None = None
) -> list[ImportReport]:
    """For each file of one job, or else of one dataset, in the order they came."""
    with workspace.read() as connection:
        if job_id is not None:
            require_job(connection, user, job_id)
            rows = imports.reports(connection, job_id=job_id)
        else:
            rows = imports.reports(
                connection, dataset_id=require_dataset(connection, user, dataset_id or 0).id
            )
    return [ImportReport(**row._mapping) for row in rows]


def rejected_rows(workspace: Workspace, user: User, import_id: int, language: Language = "zh") -> bytes:
    """A CSV file of the rows that were not read, each with its reason."""
    with workspace.read() as connection:
        report = imports.get(connection, import_id)
        if report is None:
            raise NotFoundError("There is no such import.", "找不到这次导入。")
        require_dataset(connection, user, report.dataset_id)
    rows = ((row, Message(*reason).say(language), content) for row, reason, content in report.rejections)
    out = io.BytesIO()
    write_table(out, "csv", [title.say(language) for title in _REJECTED_HEADER], rows)
    return out.getvalue()


def store_reviews(step: jobs.Step) -> None:
    """Stores one batch of a file's rows, and leaves their scoring to any worker."""
    assert step.dataset_id is not None
    if step.payload is None:  # every row has been stored
        step.spawn("screen", None)
        return
    reviews = [_as_item(step.dataset_id, *row) for row in step.payload["rows"]]
    with step.finish(done=len(reviews) * _STORING) as connection:
        datasets.lock(connection, step.dataset_id)
        if not datasets.get(connection, None, step.dataset_id):
            raise jobs.StepLostError  # purged meanwhile
        imports.count(connection, step.payload["import"], _merge(connection, step.dataset_id, reviews))
        stored = items.by_identity(connection, step.dataset_id, [review["identity"] for review in reviews])
        unscored = sorted(row.id for row in stored.values() if row.model_version is None)
        step.spawn("score", {"kind": "reviews", "items": unscored, "done": len(reviews) * _SCORING})


def _open_report(connection: Connection, dataset_id: int, job_id: int, file: ReviewFile) -> int:
    totals = [
        {"product": product, "positive": good, "neutral": neutral, "negative": bad}
        for product, (good, neutral, bad) in file.totals.items()
    ]
    datasets.set_totals(connection, dataset_id, totals)
    rejections = [[row, list(reason), content] for row, content, reason in file.rejected]
    name = file.name.encode(errors="replace").decode()  # a name on disk need not be valid Unicode
    return imports.create(connection, dataset_id, job_id, name, file.rows, rejections)


def _payloads(
    files: Sequence[ReviewFile], import_ids: Sequence[int], identities: Sequence[Sequence[int]]
) -> Iterator[dict[str, Any] | None]:
    for file, import_id, keys in zip(files, import_ids, identities, strict=True):
        for start in range(0, len(keys), BATCH_SIZE):
            batch = zip(
                keys[start : start + BATCH_SIZE], file.records(start, start + BATCH_SIZE), strict=True
            )
            yield {"import": import_id, "rows": [[key, *map(record.get, _KEPT)] for key, record in batch]}
    yield None


def _as_item(dataset_id: int, identity: int, *values: Any) -> dict[str, Any]:
    review = dict(zip(_KEPT, values, strict=True))
    time = review["time"] and datetime.fromisoformat(review["time"])
    keys = {"dataset_id": dataset_id, "identity": identity, "text_key": text_key(review["text"])}
    return review | keys | {"time": time, "day": time and time.date()}


def _merge(connection: Connection, dataset_id: int, reviews: Sequence[dict[str, Any]]) -> Counter[str]:
    """Adds the new reviews, and gives known ones what they lacked. Counts what each row came to."""
    stored = items.by_identity(connection, dataset_id, [review["identity"] for review in reviews])
    known = {identity: row._asdict() for identity, row in stored.items()}
    new = []
    completed: dict[int, dict[str, Any]] = {}
    counts: Counter[str] = Counter()
    for review in reviews:
        same = known.setdefault(review["identity"], review)
        if same is review:
            new.append(review)
            counts["placeholders" if review["placeholder"] else "imported"] += 1
            continue
        counts["duplicates"] += 1
        if gained := _gained(same, review):
            counts["follow_ups"] += 1
            same.update(gained)
            if "id" in same:
                completed[same["id"]] = completed.get(same["id"], {}) | gained
    for item_id in sorted(completed):
        items.complete(connection, item_id, completed[item_id])
    items.add(connection, new)
    datasets.grow(connection, dataset_id, len(new))
    return counts


def _gained(known: dict[str, Any], review: dict[str, Any]) -> dict[str, Any]:
    """A review may come before its follow-up, or after it. Neither text is ever overwritten."""
    if review["text"] and not known["text"]:
        return {name: value for name, value in review.items() if value is not None and name != "follow_up"}
    return {"follow_up": review["follow_up"]} if review["follow_up"] and not known["follow_up"] else {}
