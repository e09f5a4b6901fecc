"""Writing items out, with phone and order numbers masked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import IO, Any

from sqlalchemy import Connection

from db.filters import Filter
from db.queries import items
from db.statements import batches
from engine.errors import Language, Message
from engine.privacy import mask
from engine.wording import NAMES
from engine.writers import Format, write_json_lines, write_table
from guandian.services.access import require_datasets
from guandian.services.downloads import note_download
from guandian.services.items import Item, require_filter
from guandian.services.verdicts import as_aspects
from guandian.users import User
from guandian.workspace import Workspace

_STORED = (
    *("id", "text", "target", "rating", "time", "product", "sku", "follow_up", "placeholder", "label"),
    *("label_source", "predicted", "confidence", "score", "follow_up_label", "follow_up_score"),
)
_TITLES = {
    "id": Message("ID", "编号"),
    "text": Message("Text", "评论内容"),
    "target": Message("Target", "目标"),
    "label": Message("Label", "标签"),
    "predicted": Message("Predicted", "模型判断"),
    "confidence": Message("Confidence", "置信度"),
    "score": Message("Model score", "模型倾向值"),
    "corrected": Message("Corrected", "人工修正"),
    "aspects": Message("Opinions", "观点"),
    "rating": Message("Rating", "星级"),
    "time": Message("Time", "评论时间"),
    "product": Message("Product", "商品"),
    "sku": Message("SKU", "规格"),
    "follow_up": Message("Follow-up", "追评"),
    "follow_up_label": Message("Follow-up verdict", "追评倾向"),
    "placeholder": Message("Placeholder", "默认评价"),
}
_SHEET_COLUMNS = {
    "reviews": [name for name in _TITLES if name != "target"],
    "stance": ["id", "text", "target", "label", "predicted", "confidence", "score", "corrected"],
}
_YES, _NO = Message("Yes", "是"), Message("No", "否")


def write_items(
    workspace: Workspace,
    user: User,
    chosen: Filter,
    out: IO[bytes],
    format: Format,
    language: Language | None = None,
) -> int:
    """With a language, a sheet is worded for people; JSON Lines is always for programs. Returns the count."""
    records = item_records(workspace, user, chosen)
    if format == "jsonl":
        return write_json_lines(out, records)
    with workspace.read() as connection:
        kinds = {dataset.kind for dataset in require_datasets(connection, user, chosen.datasets)}
    columns = _SHEET_COLUMNS[kinds.pop()] if len(kinds) == 1 else list(_TITLES)
    header = [_TITLES[name].say(language) for name in columns] if language else columns
    worded = _worded(records, language) if language else records
    return write_table(out, format, header, map(itemgetter(*columns), worded))


def item_records(workspace: Workspace, user: User, chosen: Filter) -> Iterator[dict[str, Any]]:
    """A record for each item, in the order they were imported, read a batch at a time."""
    with workspace.read() as connection:
        require_filter(connection, user, chosen)
        names = ", ".join(dataset.name for dataset in require_datasets(connection, user, chosen.datasets))
        item_ids = items.ids(connection, chosen)
    note_download(workspace, user, "dataset.export", f"{names}: {len(item_ids)}")

    def records() -> Iterator[dict[str, Any]]:
        for batch in batches(item_ids):
            with workspace.read() as connection:
                loaded = _load_records(connection, batch)
            yield from loaded

    return records()


def as_record(item: Item) -> dict[str, Any]:
    stored = [getattr(item, name) for name in _STORED]
    return _record(stored, as_aspects(item.opinions), as_aspects(item.follow_up_opinions))


def _load_records(connection: Connection, item_ids: Sequence[int]) -> list[dict[str, Any]]:
    """Straight from the rows: making an `Item` of each would double the time."""
    aspects: defaultdict[tuple[int, bool], list[dict[str, Any]]] = defaultdict(list)
    for item_id, is_later, aspect, polarity, start, end in items.opinions_of(connection, item_ids):
        opinion = {"aspect": aspect, "polarity": polarity, "start": start, "end": end}
        aspects[item_id, is_later].append(opinion)
    rows = items.rows(connection, item_ids, _STORED)
    return [_record(row, aspects[row[0], False], aspects[row[0], True]) for row in rows]


def _record(stored: Sequence[Any], aspects: list[Any], follow_up_aspects: list[Any]) -> dict[str, Any]:
    record = dict(zip(_STORED, stored, strict=True))
    record["text"] = mask(record["text"])
    record["follow_up"] = record["follow_up"] and mask(record["follow_up"])
    record["corrected"] = record.pop("label_source") != "model"
    record["aspects"], record["follow_up_aspects"] = aspects, follow_up_aspects
    return record


def _worded(records: Iterator[dict[str, Any]], language: Language) -> Iterator[dict[str, Any]]:
    words = {name: word.say(language) for name, word in (*NAMES.items(), (True, _YES), (False, _NO))}
    for record in records:
        record["aspects"] = "; ".join(
            f"{words[each['aspect']]} {words[each['polarity']]}: {record[text][each['start'] : each['end']]}"
            for text, aspects in (("text", "aspects"), ("follow_up", "follow_up_aspects"))
            for each in record[aspects]
        )
        for name in ("label", "predicted", "follow_up_label", "corrected", "placeholder"):
            record[name] = words.get(record[name])
        for name in ("confidence", "score"):
            record[name] = record[name] and round(record[name], 4)
        yield record
