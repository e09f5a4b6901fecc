"""guandian check"""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import Message
from engine.policy.checking.results import KIND_NAMES, VERDICT_NAMES
from engine.policy.documents import KINDS
from engine.policy.places import parse_territory, territory_name
from engine.policy.reading import open_file
from engine.policy.review import Review, clause_records, source
from guandian.cli.library import LibraryName, day_option
from guandian.cli.output import JsonFlag, emit, said, say, warn
from guandian.services import checks, libraries
from guandian.users import LOCAL_USER
from guandian.whole_files import written_whole
from guandian.workspace import Workspace

_EMPTY = Message(
    "The library is empty. Add the governing documents with `guandian library add`.",
    "文件库是空的。请用 `guandian library add` 添加上位文件。",
)


def command(
    file: Annotated[Path, typer.Argument(metavar="DRAFT", help="A document, or loose clauses, one a line.")],
    as_of: Annotated[
        datetime | None, day_option(help="The day to check for. Default: the draft's own.")
    ] = None,
    kind: Annotated[str | None, typer.Option("--type", help=f"One of {', '.join(KINDS)}.")] = None,
    territory: Annotated[str | None, typer.Option(help="Such as 杭州市, or 全国.")] = None,
    library: LibraryName = None,
    report: Annotated[
        Path | None, typer.Option(help="Write the review report (审查意见) to this .docx.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check each clause of a draft against what is in force above it. The check is kept."""
    with Workspace.open() as workspace:
        text = checks.read_draft(workspace, LOCAL_USER, open_file(file))
        place = None if territory is None else parse_territory(territory)
        draft = checks.Draft(text, kind, place, as_of.date() if as_of else None, file.name)
        chosen = libraries.find_library(workspace, LOCAL_USER, library)
        earlier = checks.find_draft(workspace, LOCAL_USER, draft)
        check = checks.run_check(workspace, LOCAL_USER, draft, chosen.id if chosen else None, earlier)
        if report:
            with written_whole(report) as unfinished:
                unfinished.write_bytes(checks.word_report(workspace, LOCAL_USER, check.run.id))
    review = check.review
    if as_json:
        emit(clause_records(review))
    else:
        _print(review)
    notes = list(review.result.notes)
    if not review.library.documents:
        notes.append(_EMPTY)
    if review.result.missing:
        titles = "".join(f"《{title}》" for title in review.result.missing)
        notes.append(
            Message(f"Cited, but not in the library: {titles}", f"草案引用了文件库中没有的文件：{titles}")
        )
    for note in notes:
        warn(said(note))


def _print(review: Review) -> None:
    scope = "loose clauses" if review.loose else review.kind
    say(f"{review.title} ({scope}, {territory_name(review.territory)}), as of {review.result.as_of}")
    for entry in review.entries:
        finding = entry.finding
        kind = f", {KIND_NAMES[finding.kind].en.lower()}" if finding.kind else ""
        verdict = VERDICT_NAMES[finding.verdict].en
        say(f"\nLine {entry.clause.line} {entry.clause.place}: {verdict}{kind}")
        say(f"  {entry.clause.full_text}")
        if finding.reference:
            say(f"  {source(finding)} {finding.reference.text}")
        say(f"  {finding.reason.zh}")
    say("\n" + "; ".join(f"{VERDICT_NAMES[verdict].en}: {count}" for verdict, count in review.counts.items()))
    if review.counts["no_basis"]:
        say("No basis means that nothing was found. It is not a pass.")
