"""Looking things up in a library."""

import re
from dataclasses import dataclass
from datetime import date

from engine.limits import check_text
from engine.policy.documents import Clause, Document, title_key
from guandian.services import holdings
from guandian.services.libraries import get_library
from guandian.users import User
from guandian.workspace import Workspace


@dataclass(frozen=True)
class Match:
    document: Document
    clauses: tuple[Clause, ...]  # those that hold the words; none if only the title does


def list_documents(workspace: Workspace, user: User, library_id: int) -> list[Document]:
    """By authority, then the newest first. Each is ended by whatever repeals or replaces it."""
    library = get_library(workspace, user, library_id)
    documents = holdings.load(workspace, library.id, library.revision).documents
    return sorted(documents, key=lambda document: (document.rank, -(document.start or date.min).toordinal()))


def search_library(workspace: Workspace, user: User, library_id: int, query: str) -> list[Match]:
    """Each word must be in the clause, its number, or its document's title, issuer or 文号.

    Documents that are named come first, then those in force, then the higher authority.
    """
    check_text(query)
    words = query_words(query)
    matches = []
    for document in list_documents(workspace, user, library_id):
        name = f"{document.title} {document.issuer} {document.number}"
        rest = [word for word in words if word not in name and title_key(word) not in document.keys]
        clauses = document.clauses if words else ()
        for word in rest or words:
            clauses = tuple(each for each in clauses if word in each.text or each.place.startswith(word))
        if clauses or not rest:
            matches.append((bool(rest), Match(document, clauses)))
    today = date.today()
    matches.sort(key=lambda each: (each[0], bool(words) and not each[1].document.in_force(today)))
    return [match for _, match in matches]


def query_words(query: str) -> list[str]:
    """《水法》第三条 is two words."""
    return re.sub(r"[《》]|(?<=[法例定则])(?=第\w+条)", " ", query).split()
