"""What the commands that read files of reviews share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from engine import readers
from engine.errors import Message
from engine.limits import file_bytes
from guandian.cli.output import said, warn


def _column(holds: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="HEADER", help=f"The column of {holds}, if it is not found by itself.")


TextColumn = Annotated[str | None, _column("review text")]
RatingColumn = Annotated[str | None, _column("stars")]
TimeColumn = Annotated[str | None, _column("review times")]


def read_file(path: Path, columns: readers.Columns) -> readers.ReviewFile:
    return readers.read_reviews(file_bytes(path), path.name, columns)


def warn_of_rejected(file: readers.ReviewFile | readers.LabelledFile, shown: int = 5) -> None:
    for note in file.notes if isinstance(file, readers.ReviewFile) else ():
        warn(f"{file.name}: {said(note)}")
    for row, _, reason in file.rejected[:shown]:
        warn(
            file.name + said(Message(f", row {row}, was not read: ", f" 第 {row} 行未读取：")) + said(reason)
        )
    if (count := len(file.rejected)) > shown:
        warn(
            file.name
            + said(Message(f": {count:,} rows in all were not read.", f" 共有 {count:,} 行未读取。"))
        )


def review_line(record: dict[str, Any]) -> str:
    """A review on one line, for people."""
    verdict = f"{record['label']:<8} {record['confidence'] or 0:>4.0%}" if record["label"] else f"{'-':<13}"
    text = record["text"] + (f" [追评] {record['follow_up']}" if record["follow_up"] else "")
    marks = {"positive": "+", "neutral": "=", "negative": "-"}
    aspects = dict.fromkeys(marks[each["polarity"]] + each["aspect"] for each in record["aspects"] or ())
    return "  ".join([verdict, " ".join(text.split()), *aspects])
