"""Routes for officials: the library, and drafts checked against it."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from engine.policy.checking.results import Kind, Verdict
from engine.policy.documents import KINDS
from engine.policy.places import parse_territory, territory_name
from engine.policy.reading import File
from engine.policy.review import REPORT_MEDIA_TYPE, clause_records
from guandian.api.admission import Acting
from guandian.api.shapes import Files, Id, Input, Name, Output, Page, Paging, one_of
from guandian.services import checks, documents, libraries

router = APIRouter(tags=["Draft check"])


class Draft(Input):
    text: str = Field(min_length=1, description="A whole document, or loose clauses, one a line.")
    library: Name | None = Field(None, description="Its name. Default: your own, else one shared with you.")
    as_of: date | None = Field(None, description="Default, like the next two: guessed from the text.")
    type: Annotated[str, one_of(KINDS)] | None = None
    territory: Name | None = Field(None, description="Such as 杭州市, or 全国.")


class Reference(Output):
    title: str
    article: str
    place: str
    text: str


class Finding(Output):
    verdict: Verdict = Field(description="`no_basis` means that nothing was found. It is not a pass.")
    kind: Kind | None
    reason: str
    reference: Reference | None


class Clause(Finding):
    line: int
    clause: str
    place: str
    lead_in: str
    other_findings: list[Finding]


class Check(Output):
    id: int
    title: str
    type: str
    territory: str
    as_of: date
    library: str
    library_documents: int = Field(description="With 0, the draft was checked against nothing but itself.")
    counts: dict[str, int]
    missing: list[str] = Field(description="Cited, but not in the library.")
    notes: list[str] = Field(description="What was skipped, and why.")
    clauses: list[Clause]


class Library(Output):
    id: int
    name: str
    owner: str
    size: int
    sample: bool


class Added(Output):
    title: str
    clauses: int
    outcome: str


class Additions(Output):
    documents: list[Added]
    skipped: list[str] = Field(description="Why each of the other files could not be read.")


def _described(check: checks.Check) -> dict[str, object]:
    review = check.review
    return {
        "id": check.run.id,
        "title": review.title,
        "type": review.kind,
        "territory": territory_name(review.territory),
        "as_of": review.result.as_of,
        "library": review.library.name,
        "library_documents": review.library.documents,
        "counts": review.counts,
        "missing": review.result.missing,
        "notes": [note.en for note in review.result.notes],
        "clauses": list(clause_records(review)),
    }


@router.post("/check", response_model=Check)
def check(acting: Acting, given: Draft) -> object:
    """A verdict on each clause of a draft. The check is kept, and the dashboard shows it."""
    territory = None if given.territory is None else parse_territory(given.territory)
    draft = checks.Draft(given.text, given.type, territory, given.as_of)
    library = libraries.find_library(*acting, given.library)
    earlier = checks.find_draft(*acting, draft)
    return _described(checks.run_check(*acting, draft, library.id if library else None, earlier))


@router.get("/checks/{check_id}", response_model=Check)
def get_check(acting: Acting, check_id: Id) -> object:
    return _described(checks.get_check(*acting, check_id))


@router.get(
    "/checks/{check_id}/report",
    response_class=Response,
    responses={200: {"content": {REPORT_MEDIA_TYPE: {}}}},
)
def word_report(acting: Acting, check_id: Id) -> Response:
    """The review report (审查意见), for Word."""
    return Response(checks.word_report(*acting, check_id), media_type=REPORT_MEDIA_TYPE)


@router.get("/libraries", response_model=Page[Library])
def list_libraries(acting: Acting, paging: Annotated[Paging, Query()]) -> object:
    return paging.of(libraries.list_libraries(*acting))


@router.post("/library/documents", response_model=Additions)
def add_documents(
    acting: Acting,
    files: Files,
    library: Annotated[Name | None, Query(description="One of your own. It is made if it is new.")] = None,
) -> object:
    """Adds the documents that drafts are checked against."""
    library_id = libraries.open_library(*acting, library).id
    given = (File(each.filename or "file", each.file.read()) for each in files)
    done = documents.add_documents(*acting, library_id, given)
    added = [
        {"title": document.title, "clauses": clauses, "outcome": outcome}
        for document, clauses, outcome in done.documents
    ]
    return {"documents": added, "skipped": [each.reason.en for each in done.skipped]}
