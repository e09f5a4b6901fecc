"""The command line. A command's module is imported only when it runs, so that --help is instant."""

import gc
import io
import sys
from importlib import import_module
from keyword import iskeyword
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from engine.errors import Message, UserError
from guandian.cli.output import said, warn

COMMANDS = {
    "serve": "Open the dashboard, with the API and a worker beside it.",
    "score": "Score the reviews in a file, and store nothing.",
    "import": "Add files of reviews to a dataset, and score them.",
    "export": "Write out a dataset with its labels.",
    "report": "Write a dataset's report, as a web page or a workbook.",
    "explain": "Show the words that decided one text's verdict.",
    "stance": "Find each sentence's stance toward its target.",
    "library": "Keep the documents that drafts are checked against.",
    "check": "Check a draft against the library.",
    "labels": "Import and export labels.",
    "retrain": "Retrain a model on the stored labels.",
    "models": "List the models and their versions.",
    "train": "Train a model on labelled files.",
    "evaluate": "Measure a model on a labelled file.",
    "users": "Manage accounts and API tokens.",
    "worker": "Run background jobs.",
    "backup": "Write the whole store to one file.",
    "restore": "Read a backup into an empty store.",
    "bundle": "Build an installer for an office with no internet.",
}
_NO_MEMORY = Message(
    "There is not enough memory. Close other programs, or split the file into smaller ones.",
    "内存不足。请关闭其他程序，或把文件拆分成几个较小的文件。",
)


def _module(name: str) -> str:
    return f"{__name__}.{name}_" if iskeyword(name) else f"{__name__}.{name}"


class LazyCommands(TyperGroup):
    """Finds each command as `command`, a function or a group, in the module of its name."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        command = import_module(_module(cmd_name)).command
        holder = typer.Typer(add_completion=False, rich_markup_mode=None)
        if isinstance(command, typer.Typer):
            holder.add_typer(command, name=cmd_name, no_args_is_help=True)
        else:
            holder.command(cmd_name)(command)
        return typer.main.get_group(holder).commands[cmd_name]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


app = typer.Typer(
    cls=LazyCommands,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"guandian {version('guandian')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Guandian (观点): opinions in Chinese product reviews and official documents."""


def _fail(message: str) -> NoReturn:
    warn(message)
    sys.exit(1)


def main() -> None:
    """Runs a command, and turns what the user can mend into one message and a non-zero exit."""
    # Windows would write a pipe in its ANSI code page, which lacks emoji and often Chinese.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(50_000)  # at the default, collecting takes a second of a large library's load
    try:
        app(prog_name="guandian")
    except UserError as error:
        _fail(said(error.message))
    except MemoryError:
        _fail(said(_NO_MEMORY))
    except OSError as error:
        cause = error.strerror or str(error)
        _fail(f"{error.filename}: {cause}." if error.filename else f"{cause}.")
