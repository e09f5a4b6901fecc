"""guandian import"""

from pathlib import Path
from typing import Annotated

import typer

from engine.readers import Columns
from guandian.cli.following import follow
from guandian.cli.output import JsonFlag, emit, table
from guandian.cli.review_files import RatingColumn, TextColumn, TimeColumn, read_file, warn_of_rejected
from guandian.services import importing
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace

SHOWN = ("file", "rows", "imported", "duplicates", "placeholders", "rejected")


def command(
    files: Annotated[
        list[Path], typer.Argument(help="CSV, TSV, Excel, JSON, JSON Lines, or a review a line.")
    ],
    dataset: Annotated[str, typer.Option(metavar="NAME", help="The dataset, which is made if it is new.")],
    text_column: TextColumn = None,
    rating_column: RatingColumn = None,
    time_column: TimeColumn = None,
    as_json: JsonFlag = False,
) -> None:
    """Add files of reviews to a dataset, and score them. If one cannot be read, nothing is imported."""
    read = [read_file(path, Columns(text_column, rating_column, time_column)) for path in files]
    with Workspace.open() as workspace:
        job = importing.start_import(workspace, LOCAL_USER, dataset, read)
        while read:  # let each go before the models load
            warn_of_rejected(read.pop(0))
        follow(workspace, job, "Importing")
        reports = importing.import_reports(workspace, LOCAL_USER, job.id)
    if as_json:
        emit(reports)
    else:
        table([name.title() for name in SHOWN], ([getattr(each, name) for name in SHOWN] for each in reports))
