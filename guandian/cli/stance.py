"""guandian stance"""

from pathlib import Path
from typing import Annotated

import typer

from guandian.cli.labelled_files import read_labelled_file
from guandian.cli.output import JsonFlag, emit, table
from guandian.services.shipped_models import local_classifier
from guandian.services.verdicts import checked_predictions


def command(
    file: Annotated[Path, typer.Argument(help="A table with the columns sentence and target.")],
    model: Annotated[str | None, typer.Option(help="A shipped name, a stored version or a folder.")] = None,
    dataset: Annotated[
        str | None, typer.Option(help="Also keep the rows as a new dataset, to relabel.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find whether each sentence supports its target, opposes it or is neutral."""
    read = read_labelled_file(file, "stance", require_labels=False)
    sentences, targets = read.examples["text"].tolist(), read.examples["target"].tolist()
    judged = checked_predictions(local_classifier("stance", model), sentences, targets)
    if dataset:
        _keep(dataset, list(zip(sentences, targets, strict=True)))
    headers = ("sentence", "target", "label", "confidence")
    confidences = (round(each, 4) for each in judged.confidence.tolist())
    rows = zip(sentences, targets, judged.labels, confidences, strict=True)
    if as_json:
        emit(dict(zip(headers, row, strict=True)) for row in rows)
    else:
        table(headers, ((*row, f"{confidence:.0%}") for *row, confidence in rows))


def _keep(dataset: str, pairs: list[tuple[str, str]]) -> None:
    from guandian.services.stance import analyse_pairs
    from guandian.users import LOCAL_USER
    from guandian.workspace import Workspace

    with Workspace.open() as workspace:
        analyse_pairs(workspace, LOCAL_USER, dataset, pairs)
