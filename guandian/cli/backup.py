"""guandian backup"""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import NotFoundError
from guandian.cli.output import JsonFlag, emit, say
from guandian.services import backups
from guandian.settings import Settings
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace


def command(
    file: Annotated[Path, typer.Argument(help="The file to write, or a folder for a dated one.")] = Path(),
    as_json: JsonFlag = False,
) -> None:
    """Write the whole store to one file. The server may be running."""
    settings = Settings()
    if not settings.store_exists:
        raise NotFoundError(
            f"There is no store in {settings.home} to back up. Check GUANDIAN_HOME and DATABASE_URL.",
            f"{settings.home} 中没有可备份的数据。请检查 GUANDIAN_HOME 和 DATABASE_URL。",
        )
    if file.is_dir():
        file /= f"guandian-{datetime.now():%Y%m%d-%H%M%S}.db"
    with Workspace.open(settings) as workspace:
        backup = backups.back_up(workspace, LOCAL_USER, file)
    if as_json:
        emit([{"file": str(backup.path), "bytes": backup.size}])
    else:
        say(f"Wrote {backup.path} ({backup.size / 1e6:,.1f} MB).")
