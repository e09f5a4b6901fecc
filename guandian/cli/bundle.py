"""guandian bundle"""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from guandian import bundle
from guandian.bundle.wheels import System, Target
from guandian.cli.output import JsonFlag, emit, say, warn


def command(
    system: Annotated[System, typer.Argument(help="The office's system, on 64-bit Intel or AMD.")],
    python: Annotated[str, typer.Option(help="The office's version of Python.")] = (
        f"{sys.version_info.major}.{sys.version_info.minor}"
    ),
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The folder to make.")] = None,
    wheel: Annotated[
        Path | None, typer.Option(help="Guandian's own wheel. Default: it is built from the source.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Build a folder that installs and runs Guandian with no internet. Building it needs the internet."""
    if not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", python):
        raise typer.BadParameter("Give 3.11 or later, with no third number.", param_hint="--python")
    if wheel and not re.fullmatch(r"guandian-.+-py3-none-any\.whl", wheel.name):
        raise typer.BadParameter("That is not Guandian's wheel.", param_hint="--wheel")
    folder = output or Path(f"guandian-{system}-python{python}")
    launcher = bundle.build(folder, Target(system, python), wheel, warn)
    size = sum(file.stat().st_size for file in folder.rglob("*"))
    if as_json:
        emit([{"folder": str(folder), "launcher": str(launcher), "bytes": size}])
    else:
        say(f"Wrote {folder} ({size / 1e6:,.0f} MB). Copy it to the office, and start {launcher.name} there.")
        if system == "windows":
            say("The Windows bundle is untested: try it on one machine before you rely on it.")
