"""guandian stance"""

from pathlib import Path
from typing import Annotated

import typer

from engine.policy.reading import open_file
from guandian.cli.output import JsonFlag, emit, harmless, table
from guandian.services import scoring, stance
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace


def command(
    file: Annotated[Path, typer.Argument(help="A table with the columns sentence and target.")],
    model: Annotated[str | None, typer.Option(help="stance, target-fusion or a retrained version.")] = None,
    dataset: Annotated[
        str | None, typer.Option(help="Also keep the rows as a new dataset, to relabel.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find whether each sentence supports its target, opposes it or is neutral."""
    with Workspace.open() as workspace:
        read = stance.read_pairs(workspace, LOCAL_USER, open_file(file))
        sentences, targets = read.examples["text"].tolist(), read.examples["target"].tolist()
        judged = scoring.stance_of(workspace, LOCAL_USER, sentences, targets, model)
        if dataset:
            stance.analyse_pairs(workspace, LOCAL_USER, dataset, list(zip(sentences, targets, strict=True)))
    for rejected in read.rejected:
        typer.echo(harmless(f"Row {rejected.row} was left out: {rejected.reason.en}"), err=True)
    headers = ("sentence", "target", "label", "confidence")
    confidences = (round(each, 4) for each in judged.confidence.tolist())
    rows = zip(sentences, targets, judged.labels, confidences, strict=True)
    if as_json:
        emit(dict(zip(headers, row, strict=True)) for row in rows)
    else:
        table(headers, ((*row, f"{confidence:.0%}") for *row, confidence in rows))
