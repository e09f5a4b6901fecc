"""guandian evaluate"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from engine.evaluation import Evaluation, evaluate
from engine.splits import examples_to_measure
from guandian.cli.labelled_files import read_labelled_file
from guandian.cli.output import JsonFlag, emit, say, table
from guandian.services.shipped_models import local_classifier, local_model


def command(
    file: Annotated[Path, typer.Argument(help="A table of text and label, or of text and stars.")],
    model: Annotated[str | None, typer.Option(help="A shipped name, a stored version or a folder.")] = None,
    split: Annotated[
        Literal["train", "dev", "test", "all"] | None,
        typer.Option(help="As `train` divides the file. Unless named: its rows marked test, or else all."),
    ] = None,
    mistakes: Annotated[int, typer.Option(min=0, help="Also list this many of the surest mistakes.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Measure a model on a labelled file: accuracy, precision, recall, F1 and the confusion matrix."""
    task = local_model("sentiment", model).card.task if model else None
    labelled = read_labelled_file(file, task)
    classifier = local_classifier(labelled.task, model)
    result = evaluate(classifier, examples_to_measure(labelled, split))
    wrong = sorted(
        (each for each in result.answers if each.label != each.predicted), key=lambda each: -each.confidence
    )
    if as_json:
        counts = {"examples": len(result.answers), "left_out": result.left_out}
        matrix = {"labels": result.labels, "confusion": result.confusion, "mistakes": wrong[:mistakes]}
        emit([{"model": classifier.card.name} | counts | result.scores._asdict() | matrix])
        return
    say(f"{classifier.card.name} on {len(result.answers):,} of the {labelled.rows:,} rows of {labelled.name}")
    _show(result)
    if mistakes:
        say()
        rows = ([each.label, each.predicted, each.target, each.text] for each in wrong[:mistakes])
        table(["Label", "Model", "Target", "Text"], rows)


def _show(result: Evaluation) -> None:
    say("Accuracy {:.2%}, precision {:.2%}, recall {:.2%}, F1 {:.2%}".format(*result.scores))
    if result.left_out:
        say(f"The model has no neutral class, so {result.left_out:,} neutral rows were left out.")
    say()
    rows = ([label, *counts] for label, counts in zip(result.labels, result.confusion, strict=True))
    table(["Label \\ Model", *result.labels], rows)
