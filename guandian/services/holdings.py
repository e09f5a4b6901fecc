"""A library's documents between the store and memory, and the index that checks search.

Nothing here asks who is acting: the services that call it have done so.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from sys import intern
from typing import TYPE_CHECKING, Any, NamedTuple
from zipfile import BadZipFile

import orjson

from db.queries import libraries
from db.statements import AnyRow
from db.tables.base import now
from engine.policy.documents import ORDINARY, Clause, Document, Repeal, title_key
from engine.policy.validity import settle
from guandian.whole_files import written_whole
from guandian.workspace import Workspace

if TYPE_CHECKING:
    from engine.policy.checking.index import ClauseIndex

DETAILS = ("title", "issuer", "number", "kind", "territory", "issued", "effective", "repealed", "status")


class Holdings(NamedTuple):
    library_id: int
    revision: str
    documents: list[Document]  # settled, and without their full text
    content: str  # a hash that an edit of their details leaves alone


def load(workspace: Workspace, library_id: int, revision: str) -> Holdings:
    def read() -> Holdings:
        with workspace.read() as connection:
            rows = [(row.digest, from_row(row)) for row in libraries.holdings(connection, library_id)]
        content = _hash([digest for digest, _ in rows])
        return Holdings(library_id, revision, settle([document for _, document in rows]), content)

    return workspace.cached(("library", library_id), revision, read)


def index(workspace: Workspace, held: Holdings) -> "ClauseIndex":
    """Kept in a file beside the store, since the command line starts afresh each time."""
    from engine.policy.checking.index import INDEX_VERSION, ClauseIndex

    path = _folder(workspace) / f"library-{held.library_id}-{INDEX_VERSION}-{held.content[:32]}.npz"

    def read_or_build() -> ClauseIndex:
        with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile):
            return ClauseIndex.from_bytes(path.read_bytes(), held.documents)
        built = ClauseIndex.build(held.documents)
        # A disk that cannot take the file costs time at the next start, and nothing else.
        with suppress(OSError):
            forget(workspace, held.library_id)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with written_whole(path) as unfinished:
                unfinished.write_bytes(built.to_bytes())
        return built

    return workspace.cached(("library index", held.library_id), held.revision, read_or_build)


def forget(workspace: Workspace, library_id: int) -> None:
    for path in _folder(workspace).glob(f"library-{library_id}-*"):
        path.unlink(missing_ok=True)


def from_row(row: AnyRow) -> Document:
    details: dict[str, Any] = {name: getattr(row, name) for name in DETAILS}
    details["territory"] = tuple(row.territory)
    # Chapters, articles and lead-ins recur, and are half of a library's strings.
    clauses = (
        Clause(
            line,
            text,
            intern(chapter),
            intern(article),
            paragraph,
            item,
            subitem,
            intern(lead_in),
            intern(place),
        )
        for line, text, chapter, article, paragraph, item, subitem, lead_in, place in orjson.loads(
            row.clauses
        )
    )
    return Document(
        **details,
        repeals=tuple(map(Repeal._make, row.repeals)),
        clauses=tuple(clauses),
        text=getattr(row, "text", ""),
        id=row.id,
    )


def details_of(document: Document) -> dict[str, Any]:
    return {name: getattr(document, name) for name in DETAILS} | {
        "repeals": list(map(list, document.repeals))
    }


def to_row(document: Document) -> dict[str, Any]:
    details, clauses = details_of(document), orjson.dumps(document.clauses, tuple).decode()
    identity = [title_key(document.title), document.territory, document.start]
    if document.kind == ORDINARY:
        # Notices share titles freely. With no number and no date, only the text can tell two apart.
        identity += [document.number or document.issuer, "" if document.number or document.start else clauses]
    keys = {"identity": _hash(identity), "digest": _hash([details, clauses])}
    return details | keys | {"clauses": clauses, "text": document.text, "added_at": now()}


def _hash(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value, tuple)).hexdigest()


def _folder(workspace: Workspace) -> Path:
    return workspace.settings.home / "cache"
