"""Labels from a table, and out to files that people, doccano and Label Studio read."""

import io
from dataclasses import dataclass
from typing import IO, Any, Literal

from db.filters import Filter
from engine import readers
from engine.errors import UserError
from engine.writers import write_json_lines, write_table
from guandian.services import export, labels, texts
from guandian.services.access import Kind, dataset_to_fill
from guandian.services.datasets import get_dataset
from guandian.users import Permission, User
from guandian.workspace import Workspace

LabelFormat = Literal["csv", "xlsx", "jsonl", "json"]

# Not `predicted` or `rating`: whoever reads the file back must find one column of labels.
_COLUMNS = {"reviews": ["id", "text", "label"], "stance": ["id", "text", "target", "label"]}


@dataclass(frozen=True)
class LabelImport:
    """Of the file's `rows`, placeholders and rejected ones take no label. `added` items are new."""

    dataset_id: int
    batch_id: int
    rows: int
    labelled: int
    added: int
    rejected: int


def import_labels(
    workspace: Workspace, user: User, dataset: str | int, file: readers.LabelledFile
) -> LabelImport:
    """One batch, which can be withdrawn. `dataset` is an id, or the name of one that is made if it is new."""
    user.require(Permission.LABEL)
    kind: Kind = "stance" if file.task == "stance" else "reviews"
    rows = (
        file.examples[~readers.is_placeholder(file.examples["text"])] if kind == "reviews" else file.examples
    )
    if rows.empty:
        raise UserError(
            f"{file.name} holds only the shop's placeholder texts, which take no label.",
            f"{file.name} 中只有系统默认评价，无法标注。",
        )
    with workspace.write() as connection:
        before = dataset_to_fill(connection, user, dataset, kind)
    targets = rows["target"].tolist() if kind == "stance" else None
    item_ids = texts.add_texts(workspace, user, before.id, rows["text"].tolist(), targets)
    batch = labels.label_items(workspace, user, dict(zip(item_ids, rows["label"], strict=True)), "import")
    added = get_dataset(workspace, user, before.id).size - before.size
    return LabelImport(before.id, batch.id, file.rows, batch.count, added, len(file.rejected))


def export_labels(workspace: Workspace, user: User, dataset_id: int, format: LabelFormat) -> bytes:
    out = io.BytesIO()
    write_labels(workspace, user, dataset_id, out, format)
    return out.getvalue()


def write_labels(
    workspace: Workspace, user: User, dataset_id: int, out: IO[bytes], format: LabelFormat
) -> int:
    """The items that people have labelled, each with its effective label. Returns how many."""
    user.require(Permission.LABEL)
    columns = _COLUMNS[get_dataset(workspace, user, dataset_id).kind]
    records = export.item_records(workspace, user, Filter((dataset_id,), corrected=True))
    if format in ("csv", "xlsx"):
        return write_table(out, format, columns, ([record[name] for name in columns] for record in records))
    tasks = (_as_task({name: record[name] for name in columns}) for record in records)
    if format == "jsonl":
        return write_json_lines(out, tasks)
    # Label Studio's upload takes the same records, but only as one array.
    count = write_json_lines(lines := io.BytesIO(), tasks)
    out.write(b"[" + b",\n".join(lines.getvalue().splitlines()) + b"]\n")
    return count


def _as_task(record: dict[str, Any]) -> dict[str, Any]:
    """doccano reads `text` and `label`; Label Studio reads `data` and `annotations`."""
    data = {name: record[name] for name in ("text", "target") if name in record}
    choice = {
        "from_name": "label",
        "to_name": "text",
        "type": "choices",
        "value": {"choices": [record["label"]]},
    }
    return record | {"label": [record["label"]], "data": data, "annotations": [{"result": [choice]}]}
