"""The library and the draft check."""

from benchmarks.draft_check import AS_OF
from benchmarks.timing.desk import LONGEST_MS, Desk
from benchmarks.timing.steps import Step, command

_USUAL_CLAUSES = 200


def _choose_documents(desk: Desk) -> None:
    desk.app.open("library")
    desk.app.upload(desk.inputs.library_file)
    desk.app.settle()


def _add_documents(desk: Desk) -> None:
    desk.app.page.get_by_role("button", name="Add to the library").click()
    desk.app.page.locator(".gd-document").first.wait_for(timeout=LONGEST_MS)
    desk.app.settle()


def _post_documents(desk: Desk) -> None:
    with desk.inputs.library_file.open("rb") as file:
        desk.post("/library/documents", params={"library": "posted"}, files={"files": file})


def _checking(feature: str, clauses: int | None = None) -> Step:
    return command(
        feature, lambda desk: ("check", desk.inputs.draft_file(clauses), "--as-of", AS_OF, "--json")
    )


def _draft(desk: Desk) -> str:
    return desk.inputs.draft_file().read_text(encoding="utf-8")


def _paste_draft(desk: Desk) -> None:
    desk.app.open("check")
    desk.app.enter("Draft text", _draft(desk), "Tab")


def _post_draft(desk: Desk) -> None:
    desk.post("/check", json={"text": _draft(desk), "as_of": str(AS_OF)})


# The API's library comes last, so that each check before it has only one to choose.
STEPS = [
    Step("Load the library", "browser", _add_documents, _choose_documents),
    Step("Search the library", "browser", lambda desk: desk.app.enter("Search", "应当 罚款")),
    command("Load the library", lambda desk: ("library", "add", desk.inputs.library_file), annex="library"),
    command("Search the library", lambda desk: ("library", "search", "应当", "罚款", "--json")),
    _checking(f"Check {_USUAL_CLAUSES} clauses", _USUAL_CLAUSES),
    _checking("Check a draft"),
    Step("Check a draft", "browser", lambda desk: desk.app.click("Check the draft"), _paste_draft),
    Step("The review report", "browser", lambda desk: desk.app.download("Download the review report")),
    Step("Check a draft", "API", _post_draft),
    Step("Load the library", "API", _post_documents),
]
