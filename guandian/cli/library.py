"""guandian library"""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import UserError
from engine.policy.documents import Document
from engine.policy.places import territory_name
from engine.policy.reading import files_in
from guandian.cli.output import JsonFlag, emit, progress, said, say, table, warn
from guandian.services import documents, libraries, library_search
from guandian.services.holdings import DETAILS
from guandian.users import LOCAL_USER
from guandian.workspace import Workspace

command = typer.Typer(help="Keep the documents that drafts are checked against.")

LibraryName = Annotated[str | None, typer.Option("--library", help="A library other than the default one.")]
DocumentId = Annotated[int, typer.Argument(metavar="ID", help="As `guandian library list` shows it.")]


def day_option(*names: str, help: str) -> object:
    return typer.Option(*names, formats=["%Y-%m-%d", "%Y/%m/%d", "%Y年%m月%d日"], metavar="DATE", help=help)


@command.command()
def add(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders, zip files or JSON Lines.")],
    library: LibraryName = None,
    as_json: JsonFlag = False,
) -> None:
    """Add documents. One that is already there is left alone, or replaced if it has changed."""
    files = [file for path in paths for file in (files_in(path) if path.is_dir() else [path])]
    with Workspace.open() as workspace, progress("Adding") as report:
        chosen = libraries.open_library(workspace, LOCAL_USER, library)
        result = documents.add_documents(workspace, LOCAL_USER, chosen.id, files, report)
    if as_json:
        emit(_record(each.document, each.clauses) | {"outcome": each.outcome} for each in result.documents)
    elif result.documents:
        rows = ((each.document.title, each.clauses, each.outcome) for each in result.documents)
        table(("title", "clauses", "outcome"), rows)
    for _, reason in result.skipped:
        warn(said(reason))
    if not result.documents and not result.skipped:
        raise UserError("No documents were found there.", "没有找到任何文件。")
    # A folder or a zip often holds a stray picture. A file that was asked for by name must be read.
    if not result.documents or {name for name, _ in result.skipped} & {path.name for path in paths}:
        raise typer.Exit(1)


@command.command("list")
def list_(library: LibraryName = None, as_json: JsonFlag = False) -> None:
    """List the documents, by authority."""
    with Workspace.open() as workspace:
        chosen = libraries.find_library(workspace, LOCAL_USER, library)
        found = library_search.list_documents(workspace, LOCAL_USER, chosen.id) if chosen else []
    if as_json:
        emit(_record(each, len(each.clauses)) | {"articles": each.articles} for each in found)
    else:
        rows = (
            (d.id, d.title, d.kind, territory_name(d.territory), d.start, d.repealed, d.status) for d in found
        )
        table(("id", "title", "type", "territory", "from", "until", "status"), rows)


@command.command()
def search(
    words: Annotated[list[str], typer.Argument(help="Each must be in the clause or its document's title.")],
    library: LibraryName = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the clauses that hold some words."""
    with Workspace.open() as workspace:
        chosen = libraries.find_library(workspace, LOCAL_USER, library)
        matches = (
            library_search.search_library(workspace, LOCAL_USER, chosen.id, " ".join(words)) if chosen else []
        )
    headers = ("title", "article", "text")
    rows = (
        (each.document.title, clause.place, clause.full_text) for each in matches for clause in each.clauses
    )
    if as_json:
        emit(dict(zip(headers, row, strict=True)) for row in rows)
    else:
        table(headers, rows)


@command.command()
def repeal(
    document_id: DocumentId,
    on: Annotated[datetime | None, day_option(help="The first day on which it no longer applies.")] = None,
) -> None:
    """Mark a document as repealed, from today unless --on says otherwise."""
    day = on.date() if on else date.today()
    with Workspace.open() as workspace:
        documents.mark_repealed(workspace, LOCAL_USER, document_id, day)
    say(f"Marked as repealed from {day}.")


@command.command()
def remove(document_id: DocumentId) -> None:
    """Remove a document. Checks that cite it are kept."""
    with Workspace.open() as workspace:
        documents.remove_document(workspace, LOCAL_USER, document_id)
    say("Removed.")


def _record(document: Document, clauses: int) -> dict[str, object]:
    details = {name: getattr(document, name) for name in DETAILS}
    return details | {"id": document.id, "clauses": clauses}
