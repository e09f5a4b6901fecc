"""Model-labelled sentences, kept in labels.tsv as offsets so that the project holds none of the corpus.

A row names a document, the span of a sentence in it, a target and a stance. Where it also has an edit,
the stance is that of the sentence with `replacement` written over the edit's span.
"""

import csv
import zlib
from pathlib import Path
from typing import NamedTuple

from recipes.stance.corpus import Corpus

LABELS = Path(__file__).with_name("labels.tsv")
DEV_PERCENT = 8


class Row(NamedTuple):
    text: str
    target: str
    label: str
    split: str
    source: str


def split_of(document_id: str) -> str:
    return "dev" if zlib.crc32(document_id.encode()) % 100 < DEV_PERCENT else "train"


def labelled_rows(corpus: Corpus, labels: Path = LABELS) -> list[Row]:
    """Split by document. A dev row whose target is also trained on is left out: it could be looked up."""
    with labels.open(encoding="utf-8", newline="") as file:
        entries = list(csv.DictReader(file, delimiter="\t"))
    rows = [
        _row(entry, corpus.documents[entry["document"]].text)
        for entry in entries
        if entry["document"] in corpus.documents
    ]
    trained = {row.target for row in rows if row.split == "train"}
    return [
        row for row in rows if corpus.allows(row.text) and (row.split == "train" or row.target not in trained)
    ]


def _row(entry: dict[str, str], document: str) -> Row:
    start, end = int(entry["start"]), int(entry["end"])
    text, source = document[start:end], "labelled"
    if entry["edit_start"]:
        before, after = document[start : int(entry["edit_start"])], document[int(entry["edit_end"]) : end]
        text, source = before + entry["replacement"] + after, "labelled-reversed"
    return Row(text, entry["target"], entry["label"], split_of(entry["document"]), source)
