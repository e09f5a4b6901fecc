"""guandian train"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from engine.cards import ModelCard
from engine.networks import CLASSIFIERS
from guandian.cli.labelled_files import read_labelled_file
from guandian.cli.output import JsonFlag, emit, progress, say, warn
from guandian.services import models
from guandian.services.new_models import HELD_OUT, Course, Options, plan_course, teach
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace

if TYPE_CHECKING:
    from engine.classifier import Classifier
    from engine.fitting import Progress


def command(
    files: Annotated[list[Path], typer.Argument(help="Tables of text and label, or of text and stars.")],
    architecture: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(CLASSIFIERS)}. Unless named: default, or reader for stance."),
    ] = None,
    task: Annotated[
        Literal["sentiment", "stance"] | None, typer.Option(help="Unless named, the files' columns tell.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FOLDER", help="Fine-tune this pretrained Chinese encoder.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write the model here, and not to the store.")
    ] = None,
    name: Annotated[str, typer.Option(help="The name on its card. Unless given, the first file's.")] = "",
    epochs: Annotated[int | None, typer.Option(min=1, help="The most passes over the examples.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1)] = None,
    learning_rate: Annotated[float | None, typer.Option(min=1e-9, max=1)] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Train a new model. If it is interrupted, the same command goes on from the last finished epoch.

    A `split` column (train, dev, test) is followed. Without one, 20% of the examples are held out for
    the test and 8% to choose the best epoch.
    """
    asked = task or ("stance" if architecture == "target-fusion" else None)
    options = Options(
        architecture, name or files[0].name.split(".")[0], epochs, batch_size, learning_rate, seed, encoder
    )
    course = plan_course([read_labelled_file(path, asked) for path in files], options)
    # The folder or the store is tried first, so that a fault there costs no training.
    if out:
        from engine.model_files import save

        out.mkdir(parents=True, exist_ok=True)
        save(model := _teach(course, out), out)
        card = model.card
    else:
        with Workspace.open() as workspace:
            card = models.store_model(workspace, LOCAL_USER, _teach(course, workspace.settings.home)).card
    if as_json:
        emit([asdict(card) | {"folder": out and str(out)}])
    else:
        _show(card, out)


def _teach(course: Course, folder: Path) -> "Classifier":
    train, dev, test = map(len, course.splits)
    warn(f"{train:,} examples to learn from, {dev:,} for dev, {test:,} for the test.")
    with progress(f"Training {course.architecture}") as advance:

        def report(now: "Progress") -> None:
            advance(now.step, now.steps)
            if now.dev:
                warn(f"Epoch {now.epoch}: loss {now.loss:.3f}, dev {now.dev.accuracy:.2%}")

        return teach(course, folder / f"{course.digest}.checkpoint", report)


def _show(card: ModelCard, out: Path | None) -> None:
    if figures := card.metrics.get(HELD_OUT):
        say("On {examples:,} held-out examples: accuracy {accuracy:.2%}, F1 {f1:.2%}.".format(**figures))
    if out:
        say(f"Written to {out}. Use it with: --model {out}")
    else:
        say(f"Stored as version {card.version}. Use it with --model {card.version}, or for everything with:")
        say(f"  guandian models --promote {card.version}")
