"""`guandian serve`."""

from typing import Annotated

import typer


def command(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
    worker: Annotated[bool, typer.Option(help="Run background jobs beside the dashboard.")] = True,
) -> None:
    """Open the dashboard, with the API and a worker beside it. Ctrl+C stops them."""
    from guandian.serve import serve

    serve(host, port, browser=browser, worker=worker)
