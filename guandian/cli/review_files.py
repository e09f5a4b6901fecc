"""What the commands that read files of reviews share."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from engine import readers
from engine.limits import file_bytes
from guandian.cli.output import harmless


def _column(holds: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="HEADER", help=f"The column of {holds}, if it is not found by itself.")


TextColumn = Annotated[str | None, _column("review text")]
RatingColumn = Annotated[str | None, _column("stars")]
TimeColumn = Annotated[str | None, _column("review times")]


def read_file(path: Path, columns: readers.Columns) -> readers.ReviewFile:
    return readers.read_reviews(file_bytes(path), path.name, columns)


def warn_of_rejected(file: readers.ReviewFile | readers.LabelledFile, shown: int = 5) -> None:
    for note in file.notes if isinstance(file, readers.ReviewFile) else ():
        print(harmless(f"{file.name}: {note.en}"), file=sys.stderr)
    for row, _, reason in file.rejected[:shown]:
        print(harmless(f"{file.name}, row {row}, was not read: {reason.en}"), file=sys.stderr)
    if len(file.rejected) > shown:
        print(harmless(f"{file.name}: {len(file.rejected):,} rows in all were not read."), file=sys.stderr)


def review_line(record: dict[str, Any]) -> str:
    """A review on one line, for people."""
    verdict = f"{record['label']:<8} {record['confidence'] or 0:>4.0%}" if record["label"] else f"{'-':<13}"
    text = record["text"] + (f" [追评] {record['follow_up']}" if record["follow_up"] else "")
    marks = {"positive": "+", "neutral": "=", "negative": "-"}
    aspects = dict.fromkeys(marks[each["polarity"]] + each["aspect"] for each in record["aspects"] or ())
    return "  ".join([verdict, " ".join(text.split()), *aspects])
