"""Starting, and moving reviews in and out: import, export, reports and backups."""

import re
from contextlib import closing
from pathlib import Path

from benchmarks.timing import programs
from benchmarks.timing.desk import LONGEST_MS, Desk
from benchmarks.timing.inputs import FORMATS
from benchmarks.timing.pages import opened
from benchmarks.timing.steps import Step, command
from tests.browser.harness import App, Server


def _reading(format: str) -> Step:
    def load_the_reader(desk: Desk) -> None:
        desk.inputs.review_file(format)
        desk.python(programs.read, desk.inputs.review_file(format, 5))

    def read(desk: Desk) -> None:
        desk.python(programs.read, desk.inputs.review_file(format))

    return Step(f"Read .{format}", "Python", read, load_the_reader)


def _before_upload(desk: Desk) -> None:
    desk.inputs.review_file()
    desk.app.open("datasets")


def _file_to_charts(desk: Desk) -> None:
    page = desk.app.page
    desk.app.upload(desk.inputs.review_file())
    page.get_by_role("button", name=re.compile(r"Import [\d,]+ reviews")).click(timeout=LONGEST_MS)
    page.get_by_role("button", name="See the charts").click(timeout=LONGEST_MS)
    page.locator(".js-plotly-plot").first.wait_for(timeout=LONGEST_MS)
    desk.app.settle()


def _post_file(desk: Desk) -> None:
    with desk.inputs.review_file("json").open("rb") as file:
        desk.wait_for(desk.post("/import/files", params={"dataset": "posted"}, files={"files": file}))


def _importing(format: str, dataset: str, feature: str) -> Step:
    return command(feature, lambda desk: ("import", desk.inputs.review_file(format), "--dataset", dataset))


def _first_page(desk: Desk) -> None:
    """A second server on the same store, for a visitor whose browser has nothing cached."""
    with Server(desk.store.home) as server, closing(App(desk.browser, server)) as app:
        desk.watched = server.processes()
        app.page.goto(server.url)
        app.page.locator("h1").first.wait_for()


def _writing(feature: str, verb: str, name: str) -> Step:
    def write(desk: Desk) -> None:
        desk.cli(verb, "--dataset", "shop", "-o", desk.inputs.folder / name)

    return Step(feature, "command line", write, lambda desk: desk.shop)


def _open_export(desk: Desk) -> None:
    opened("reviews")(desk)
    desk.app.click("Export")


def _backup_file(desk: Desk) -> Path:
    return desk.inputs.folder / "backup.db"


def _open_backup(desk: Desk) -> None:
    opened("admin")(desk)
    desk.app.click("Backup", "tab")


FILE_TO_CHARTS = Step("Import .csv, to the charts", "browser", _file_to_charts, _before_upload)
IMPORT_CSV = _importing("csv", "shop", "Import .csv")
IMPORT = [
    *map(_reading, FORMATS),
    FILE_TO_CHARTS,
    _importing("csv", "shop", "Import the same .csv again"),
    _importing("xlsx", "workbook", "Import .xlsx")._replace(annex="workbook"),
    Step("Import .json", "API", _post_file, lambda desk: desk.inputs.review_file("json")),
]

HELP = command("`--help`", lambda desk: ["--help"], repeats=5)
ONE_REVIEW = command(
    "Score one review", lambda desk: ("score", desk.inputs.review_file("csv", 1), "--json"), repeats=3
)
FIRST_PAGE = Step("From `serve` to the first page", "browser", _first_page)
START = [HELP, ONE_REVIEW, FIRST_PAGE]

EXPORT = [
    _writing("Export .jsonl", "export", "export.jsonl"),
    _writing("Export .xlsx", "export", "export.xlsx"),
    Step("Export .csv", "browser", lambda desk: desk.app.download("CSV"), _open_export),
    Step("Export .jsonl", "API", lambda desk: desk.get("/export", dataset_id=desk.shop)),
    _writing("Report .html", "report", "report.html"),
    _writing("Report .xlsx", "report", "report.xlsx"),
    Step("Report .html", "browser", lambda desk: desk.app.download("Report"), opened("overview")),
]

BACKUP = [
    command("Back up", lambda desk: ("backup", _backup_file(desk)), prepare=lambda desk: desk.shop),
    Step("Back up", "browser", lambda desk: desk.app.download("Download a backup"), _open_backup),
    command("Restore", lambda desk: ("restore", _backup_file(desk)), annex="restored"),
]
