"""Checking a draft, keeping each run, and deciding on what it found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import Connection

from db.queries import audit, drafts
from db.queries.sharing import DRAFTS
from db.statements import AnyRow
from engine.errors import NotFoundError, UserError
from engine.limits import check_text
from engine.policy.documents import KINDS, Document, Territory
from engine.policy.metadata import draft_date, parse_document, plain_text
from engine.policy.reading import File, check_length, read_text
from engine.policy.review import Decision, LibraryState, Outcome, Review, blind_spots, entries
from guandian.clock import local_time
from guandian.services import holdings
from guandian.services.downloads import note_download
from guandian.services.libraries import get_library
from guandian.services.policy_access import require_owner, user_ids, viewer
from guandian.users import Permission, User
from guandian.workspace import Workspace

MAX_CLAUSES = 10_000  # 民法典 has about 2,000
_FORMAT = 1


@dataclass(frozen=True)
class Draft:
    """A text to check. Whatever is left as None is guessed from it."""

    text: str
    kind: str | None = None
    territory: Territory | None = None
    as_of: date | None = None
    name: str = ""  # stands in for the title of loose clauses


@dataclass(frozen=True)
class Run:
    id: int
    draft_id: int
    title: str
    owner_id: int
    owner: str
    conflicts: int
    doubts: int
    created_at: datetime


@dataclass(frozen=True)
class Check:
    run: Run
    library_id: int | None
    text: str
    review: Review


def read_draft(workspace: Workspace, user: User, file: File) -> str:
    user.require(Permission.POLICY)
    return read_text(file)


def describe_draft(workspace: Workspace, user: User, draft: Draft) -> tuple[Document, date]:
    """The draft as it will be checked, and the day for which."""
    user.require(Permission.POLICY)
    check_length(draft.text, draft.name or "草案")
    document = parse_document(draft.text)
    if not document.clauses:
        raise UserError("The draft has no clauses. Give its full text.", "草案中没有条款，请提供正文。")
    if len(document.clauses) > MAX_CLAUSES:
        raise UserError(
            f"The draft has more than {MAX_CLAUSES:,} clauses. Check it in parts.",
            f"草案超过了 {MAX_CLAUSES:,} 个条款的上限，请分批审查。",
        )
    if draft.kind not in (None, *KINDS):
        kinds = "、".join(KINDS)
        raise UserError(
            f"{draft.kind} is no type of document. Use one of {kinds}.", f"文件类型应为：{kinds}。"
        )
    territory = document.territory if draft.territory is None else draft.territory
    return replace(
        document, kind=draft.kind or document.kind, territory=territory
    ), draft.as_of or draft_date(document)


def run_check(
    workspace: Workspace, user: User, draft: Draft, library_id: int | None, draft_id: int | None = None
) -> Check:
    """With `draft_id`, this is one more run of that draft, and decisions on unchanged findings hold."""
    from engine.policy.checking.check import check_draft
    from engine.policy.checking.index import ClauseIndex

    document, as_of = describe_draft(workspace, user, draft)
    if library_id is None:
        known: list[Document] = []
        index, state = ClauseIndex.build(known), LibraryState()
    else:
        library = get_library(workspace, user, library_id)
        held = holdings.load(workspace, library.id, library.revision)
        newest = max(filter(None, (each.issued for each in held.documents)), default=None)
        updated = library.updated_at and local_time(library.updated_at).date()
        known, index = held.documents, holdings.index(workspace, held)
        state = LibraryState(library.name, library.size, updated, newest, library.sample)
    result = check_draft(document, index, as_of)
    result = replace(result, notes=(*result.notes, *blind_spots(document, known, as_of)))
    title = _title(document, draft)
    review = Review(title, document.kind, document.territory, document.loose, date.today(), state, result, ())
    values = {
        "library_id": library_id,
        "conflicts": review.counts["conflict"],
        "doubts": review.counts["review"],
        "text": document.text,
        "review": {"format": _FORMAT, **_reviews().dump_python(review, mode="json")},
    }
    with workspace.write() as connection:
        if draft_id is None:
            draft_id = drafts.add(connection, user.id, title)
        else:
            _require_runs(connection, user, draft_id, manage=True)
            drafts.rename(connection, draft_id, title)
        check_id = drafts.add_check(connection, values | {"draft_id": draft_id})
        audit.record(connection, user.id, "draft.check", str(draft_id))
    return get_check(workspace, user, check_id)


def find_draft(workspace: Workspace, user: User, draft: Draft) -> int | None:
    """The user's own draft of the same title, of which this may be a later wording."""
    title = _title(describe_draft(workspace, user, draft)[0], draft)
    own = (run for run in list_drafts(workspace, user) if run.owner_id == user.id)
    return next((run.draft_id for run in own if run.title == title), None)


def get_check(workspace: Workspace, user: User, check_id: int) -> Check:
    with workspace.read() as connection:
        row = drafts.check(connection, viewer(user), check_id)
        if row is None:
            raise _no_such_draft()
        decided = drafts.decisions_on(connection, row.draft_id)
    taken = {each.finding: Decision(each.outcome, each.note, each.name) for each in decided}
    review = _reviews().validate_python(row.review)
    return Check(_run(row), row.library_id, row.text, replace(review, entries=entries(review.result, taken)))


def list_drafts(workspace: Workspace, user: User) -> list[Run]:
    """The latest run of each draft, newest first."""
    with workspace.read() as connection:
        return [_run(row) for row in drafts.latest_checks(connection, viewer(user))]


def list_runs(workspace: Workspace, user: User, draft_id: int) -> list[Run]:
    with workspace.read() as connection:
        return _require_runs(connection, user, draft_id)


def decide(
    workspace: Workspace, user: User, check_id: int, key: str, outcome: Outcome | None, note: str = ""
) -> None:
    """Accepts or dismisses a finding, or with None takes the decision back. Guests may decide too."""
    check = get_check(workspace, user, check_id)
    check_text(note)
    if key not in {entry.key for entry in check.review.entries} or outcome not in (
        None,
        "accepted",
        "dismissed",
    ):
        raise NotFoundError("There is no such finding or decision.", "没有这条审查提示或处理方式。")
    with workspace.write() as connection:
        _require_runs(connection, user, check.run.draft_id)
        if outcome is None:
            drafts.undecide(connection, check.run.draft_id, key)
        else:
            drafts.decide(connection, check.run.draft_id, key, outcome, plain_text(note).strip(), user.id)


def word_report(workspace: Workspace, user: User, check_id: int) -> bytes:
    from engine.policy.report import review_report

    check = get_check(workspace, user, check_id)
    note_download(workspace, user, "draft.report", str(check.run.draft_id))
    return review_report(check.review)


def delete_draft(workspace: Workspace, user: User, draft_id: int) -> None:
    with workspace.write() as connection:
        _require_runs(connection, user, draft_id, manage=True)
        drafts.remove(connection, draft_id)
        audit.record(connection, user.id, "draft.delete", str(draft_id))


def draft_guests(workspace: Workspace, user: User, draft_id: int) -> list[str]:
    with workspace.read() as connection:
        _require_runs(connection, user, draft_id, manage=True)
        return list(DRAFTS.guests(connection, draft_id))


def share_draft(workspace: Workspace, user: User, draft_id: int, names: Sequence[str]) -> None:
    """Lets exactly these people read its runs, decide on findings and download the report."""
    with workspace.write() as connection:
        _require_runs(connection, user, draft_id, manage=True)
        DRAFTS.set_guests(connection, draft_id, user_ids(connection, names))
        audit.record(connection, user.id, "draft.share", f"{draft_id}: {', '.join(names)}")


@cache
def _reviews() -> TypeAdapter[Review]:
    return TypeAdapter(Review)


def _title(document: Document, draft: Draft) -> str:
    return document.title or plain_text(draft.name) or document.clauses[0].text[:16] + "……"


def _run(row: AnyRow) -> Run:
    return Run(*row[: len(Run.__dataclass_fields__)])


def _require_runs(connection: Connection, user: User, draft_id: int, manage: bool = False) -> list[Run]:
    runs = [_run(row) for row in drafts.runs(connection, viewer(user), draft_id)]
    if not runs:
        raise _no_such_draft()
    if manage:
        require_owner(user, runs[0].owner_id)
    return runs


def _no_such_draft() -> NotFoundError:
    return NotFoundError("There is no such draft.", "没有这份草案。")
