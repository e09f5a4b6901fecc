"""guandian restore"""

from pathlib import Path
from typing import Annotated

import typer

from guandian.cli.output import JsonFlag, emit, say
from guandian.services import backups
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace


def command(
    file: Annotated[Path, typer.Argument(help="A file that `guandian backup` wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a store that holds data, after backing it up.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Read a backup into the store, on SQLite or PostgreSQL. This is also how to move between them."""
    with Workspace.open() as workspace:
        replaced = backups.restore(workspace, LOCAL_USER, file, replace)
    if as_json:
        emit([{"file": str(file), "replaced": replaced and str(replaced.path)}])
    else:
        say(f"Restored {file}." + (f" What it replaced is in {replaced.path}." if replaced else ""))
