"""guandian score"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from engine.readers import Columns
from guandian.cli.output import JsonFlag, emit, say
from guandian.cli.review_files import (
    RatingColumn,
    TextColumn,
    TimeColumn,
    read_file,
    review_line,
    warn_of_rejected,
)


def command(
    file: Annotated[Path, typer.Argument(help="CSV, TSV, Excel, JSON, JSON Lines, or a review a line.")],
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A shipped model, a stored version or a folder.")
    ] = None,
    aspects: Annotated[bool, typer.Option(help="Find each review's opinions too.")] = True,
    text_column: TextColumn = None,
    rating_column: RatingColumn = None,
    time_column: TimeColumn = None,
    as_json: JsonFlag = False,
) -> None:
    """Score the reviews in a file, and store nothing."""
    from guandian.services.shipped_models import local_classifier, local_tagger
    from guandian.services.verdicts import file_records

    reviews = read_file(file, Columns(text_column, rating_column, time_column))
    batches = file_records(reviews, local_classifier("sentiment", model), local_tagger() if aspects else None)
    counts: Counter[str] = Counter()
    for records in batches:
        if as_json:
            emit(records)
        else:
            say("\n".join(map(review_line, records)))
            counts.update(record["label"] or "not scored" for record in records)
    if not as_json:
        say("\n" + ", ".join(f"{count:,} {label}" for label, count in counts.most_common()))
    warn_of_rejected(reviews)
