"""guandian labels"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from engine.writers import format_of
from guandian.cli.labelled_files import read_labelled_file
from guandian.cli.output import JsonFlag, emit, say
from guandian.services import datasets, label_files
from guandian.users import LOCAL_USER
from guandian.whole_files import written_whole
from guandian.workspace import Workspace

command = typer.Typer(help="Bring people's labels in from a table, or write them out.", no_args_is_help=True)


@command.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A table with text and label, and for stance a target.")],
    dataset: Annotated[str, typer.Option(metavar="NAME", help="The dataset, which is made if it is new.")],
    as_json: JsonFlag = False,
) -> None:
    """Label a dataset's items from a table, and add the items that are new."""
    table = read_labelled_file(file, None)
    with Workspace.open() as workspace:
        result = label_files.import_labels(workspace, LOCAL_USER, dataset, table)
    if as_json:
        emit([result])
    else:
        say(f"Labelled {result.labelled:,} items of {dataset}, {result.added:,} of them new.")


@command.command()
def export(
    dataset: Annotated[str, typer.Option(metavar="NAME", help="The dataset.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .csv, .xlsx, .jsonl (doccano) or .json (Label Studio) file.",
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write out the items that people have labelled. With no file, as JSON Lines to standard output."""
    format: label_files.LabelFormat = "jsonl"
    if output:
        format = "json" if output.suffix.lower() == ".json" else format_of(output)
    with Workspace.open() as workspace:
        dataset_id = datasets.find_dataset(workspace, LOCAL_USER, dataset).id
        if output is None:
            label_files.write_labels(workspace, LOCAL_USER, dataset_id, sys.stdout.buffer, format)
            return
        with written_whole(output) as draft, draft.open("wb") as out:
            count = label_files.write_labels(workspace, LOCAL_USER, dataset_id, out, format)
    if as_json:
        emit([{"file": str(output), "items": count}])
    else:
        say(f"Wrote {count:,} labelled items to {output}.")
