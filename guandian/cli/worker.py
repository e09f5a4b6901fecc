"""guandian worker"""

import logging
from typing import Annotated

import typer

from guandian import jobs, worker
from guandian.cli.output import warn
from guandian.workspace import Workspace


def command(
    threads: Annotated[
        int, typer.Option(min=1, max=8, help="Long jobs, such as training, to run at once.")
    ] = jobs.THREADS,
    with_parent: Annotated[bool, typer.Option("--with-parent", hidden=True)] = False,
) -> None:
    """Run background jobs until stopped. Any number of workers may share one store."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    if with_parent:
        worker.end_with_parent()
    with Workspace.open() as workspace:
        if not with_parent:
            warn("Waiting for jobs. Press Ctrl-C to stop.")
        worker.run(workspace, threads)
