"""Adding, changing and removing a library's documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from db.queries import audit, libraries
from engine.errors import NotFoundError, UserError
from engine.limits import check_text
from engine.policy.documents import KINDS, Document
from engine.policy.metadata import plain_text
from engine.policy.reading import File, Skipped, read_documents
from guandian.services import holdings
from guandian.services.libraries import Library, get_library, require_library
from guandian.services.policy_access import viewer
from guandian.users import User
from guandian.workspace import Workspace

Outcome = Literal["added", "replaced", "unchanged"]

_BATCH = 40  # documents in one transaction, so that other writers hardly wait


class Added(NamedTuple):
    document: Document  # its details alone
    clauses: int
    outcome: Outcome


@dataclass(frozen=True)
class Additions:
    documents: list[Added]
    skipped: list[Skipped]


def add_documents(
    workspace: Workspace,
    user: User,
    library_id: int,
    files: Iterable[File | Path],
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Additions:
    """A document that is already there is left alone, or replaced if its text or facts differ."""
    with workspace.read() as connection:
        require_library(connection, user, library_id, manage=True)
    waiting, skipped = read_documents(files)
    added: list[Added] = []
    while waiting:
        added += _store(workspace, user, library_id, waiting[:_BATCH])
        del waiting[:_BATCH]  # or memory would hold each text again as it was encoded, and again once loaded
        on_progress(len(added), len(added) + len(waiting))
    if any(each.outcome != "unchanged" for each in added):
        library = get_library(workspace, user, library_id)
        with workspace.write(quiet=True) as connection:
            audit.record(connection, user.id, "library.add", f"{library.name}: {len(added)}")
        holdings.index(workspace, holdings.load(workspace, library.id, library.revision))
    return Additions(added, skipped)


def get_document(workspace: Workspace, user: User, document_id: int) -> Document:
    """The document as it was read or edited, without what other documents do to it."""
    with workspace.read() as connection:
        return _require_document(connection, user, document_id)[0]


def edit_document(workspace: Workspace, user: User, edited: Document) -> None:
    """Saves the details of a document from `get_document`. Its text stays as it is."""
    title, issuer, number = (
        plain_text(each).strip() for each in (edited.title, edited.issuer, edited.number)
    )
    edited = replace(edited, title=title, issuer=issuer, number=number)
    check_text(edited.title + edited.issuer + edited.number)
    if not edited.title or edited.kind not in KINDS or edited.status not in ("valid", "amended", "repealed"):
        raise UserError("A document needs a title, a type and a status.", "文件必须有标题、类型和状态。")
    if edited.repealed and edited.start and edited.repealed < edited.start:
        raise UserError("The date of repeal is before the date of effect.", "废止日期早于施行日期，请核对。")
    with workspace.write() as connection:
        _, library = _require_document(connection, user, edited.id, manage=True)
        libraries.touch(connection, library.id)
        libraries.update_document(connection, edited.id, holdings.details_of(edited))
        audit.record(connection, user.id, "document.edit", edited.title)


def mark_repealed(workspace: Workspace, user: User, document_id: int, day: date | None = None) -> None:
    """From `day` on, or from today. A draft dated earlier is still checked against it."""
    document = get_document(workspace, user, document_id)
    edit_document(workspace, user, replace(document, status="repealed", repealed=day or date.today()))


def replace_document(workspace: Workspace, user: User, document_id: int, file: File) -> Document:
    """Puts another file in a document's place. To keep an older wording too, add the newer one instead."""
    with workspace.read() as connection:
        _require_document(connection, user, document_id, manage=True)
    reading = read_documents([file])
    if reading.skipped:
        raise UserError(*reading.skipped[0].reason)
    if len(reading.documents) != 1:
        raise UserError(
            f"{file.name}: give a file with one document.", f"{file.name}：请选择只含一份文件的文档。"
        )
    row = holdings.to_row(reading.documents[0])
    with workspace.write() as connection:
        old, library = _require_document(connection, user, document_id, manage=True)
        libraries.touch(connection, library.id)
        if (copy := libraries.copy_of(connection, library.id, row["identity"])) and copy.id != old.id:
            raise UserError(
                f"{file.name}: the library already holds this as another document.",
                f"{file.name}：文件库中已另有这份文件。",
            )
        libraries.update_document(connection, document_id, row)
        audit.record(connection, user.id, "document.replace", old.title)
    return replace(reading.documents[0], id=document_id)


def remove_document(workspace: Workspace, user: User, document_id: int) -> None:
    with workspace.write() as connection:
        document, library = _require_document(connection, user, document_id, manage=True)
        libraries.touch(connection, library.id)
        libraries.remove_document(connection, document_id)
        audit.record(connection, user.id, "document.remove", document.title)


def _require_document(
    connection: Connection, user: User, document_id: int, manage: bool = False
) -> tuple[Document, Library]:
    seen = {library.id for library in libraries.visible(connection, viewer(user))}
    row = libraries.document(connection, document_id)
    if row is None or row.library_id not in seen:
        raise NotFoundError("There is no such document.", "没有这份文件。")
    return holdings.from_row(row), require_library(connection, user, row.library_id, manage)


def _store(workspace: Workspace, user: User, library_id: int, batch: Sequence[Document]) -> list[Added]:
    rows = [holdings.to_row(document) for document in batch]
    added = []
    with workspace.write() as connection:
        require_library(connection, user, library_id, manage=True)
        libraries.touch(connection, library_id)
        for document, row in zip(batch, rows, strict=True):
            copy = libraries.copy_of(connection, library_id, row["identity"])
            outcome: Outcome
            if copy is None:
                document_id, outcome = libraries.add_document(connection, library_id, row), "added"
            elif copy.digest == row["digest"]:
                document_id, outcome = copy.id, "unchanged"
            else:
                libraries.update_document(connection, copy.id, row)
                document_id, outcome = copy.id, "replaced"
            details = replace(document, id=document_id, clauses=(), text="")
            added.append(Added(details, len(document.clauses), outcome))
    return added
