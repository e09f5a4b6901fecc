"""guandian export"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from engine.writers import format_of
from guandian.cli.output import JsonFlag, emit, say
from guandian.cli.review_files import review_line
from guandian.services import datasets, export
from guandian.services.items import Filter
from guandian.users import LOCAL_USER
from guandian.whole_files import written_whole
from guandian.workspace import Workspace


def command(
    dataset: Annotated[str, typer.Option(metavar="NAME", help="The dataset.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .xlsx, .csv or .jsonl file to write."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write out a dataset with its labels. Phone and order numbers are masked."""
    format = format_of(output) if output else "jsonl"
    with Workspace.open() as workspace:
        everything = Filter((datasets.find_dataset(workspace, LOCAL_USER, dataset).id,))
        if output:
            with written_whole(output) as draft, draft.open("wb") as out:
                count = export.write_items(workspace, LOCAL_USER, everything, out, format)
            if as_json:
                emit([{"file": str(output), "items": count}])
            else:
                say(f"Wrote {count:,} items to {output}.")
        elif as_json:
            export.write_items(workspace, LOCAL_USER, everything, sys.stdout.buffer, format)
        else:
            for record in export.item_records(workspace, LOCAL_USER, everything):
                say(review_line(record))
