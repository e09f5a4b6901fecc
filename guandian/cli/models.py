"""guandian models"""

from typing import Annotated

import typer

from engine.labels import Task
from guandian.cli.following import follow
from guandian.cli.output import JsonFlag, emit, table
from guandian.services import models
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace


def command(
    promote: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put a shipped model or a stored version in use.")
    ] = None,
    roll_back: Annotated[
        Task | None, typer.Option(help="Go back to the model that this task had before.")
    ] = None,
    delete: Annotated[str | None, typer.Option(metavar="VERSION", help="Delete a stored version.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the models and their versions. After a change of model, stored items are scored again."""
    with Workspace.open() as workspace:
        if promote and (job := models.promote(workspace, LOCAL_USER, promote)):
            follow(workspace, job, "Scoring again")
        if roll_back and (job := models.roll_back(workspace, LOCAL_USER, roll_back)):
            follow(workspace, job, "Scoring again")
        if delete:
            models.delete_version(workspace, LOCAL_USER, delete)
        versions = models.list_versions(workspace, LOCAL_USER, shipped=True)
    if as_json:
        emit(versions)
        return
    table(
        ["Model", "Task", "In use", "Architecture", "Made"],
        (
            [
                each.key,
                each.task,
                "yes" if each.active else "",
                each.card.architecture,
                f"{each.created_at:%Y-%m-%d %H:%M} UTC, by {each.owner}" if each.created_at else "shipped",
            ]
            for each in versions
        ),
    )
