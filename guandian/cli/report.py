"""guandian report"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from engine.errors import NotFoundError, UserError
from guandian.cli.output import JsonFlag, emit, say
from guandian.services import datasets, items
from guandian.services.insights.report import ReportFormat, write_report
from guandian.services.items import Filter
from guandian.users import LOCAL_USER
from guandian.whole_files import written_whole
from guandian.workspace import Workspace

_FORMATS: dict[str, ReportFormat] = {".html": "html", ".htm": "html", ".xlsx": "xlsx"}


def command(
    dataset: Annotated[str, typer.Option(metavar="NAME", help="The dataset.")],
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .html or .xlsx file to write; may be repeated. Default: report.html and report.xlsx.",
        ),
    ] = None,
    product: Annotated[str | None, typer.Option(metavar="NAME", help="Only this product.")] = None,
    without_copies: Annotated[
        bool, typer.Option("--without-copies", help="Leave out near-identical reviews.")
    ] = False,
    language: Annotated[Literal["zh", "en"], typer.Option(help="The report's language.")] = "zh",
    as_json: JsonFlag = False,
) -> None:
    """Write a dataset's report: a web page that opens offline, an Excel workbook, or both."""
    files = output or [Path("report.html"), Path("report.xlsx")]
    for file in files:
        if file.suffix.lower() not in _FORMATS:
            raise UserError(
                f"{file}: end a report's name with .html or .xlsx.",
                f"{file}：报告的文件名请以 .html 或 .xlsx 结尾。",
            )
        if not output and file.exists():
            raise UserError(
                f"{file} is already there. Name a file with -o, which replaces it.",
                f"{file} 已存在。请用 -o 指定文件名，同名文件会被覆盖。",
            )
    with Workspace.open() as workspace:
        chosen = Filter(
            (datasets.find_dataset(workspace, LOCAL_USER, dataset).id,),
            products=(product,) if product else (),
            copies=False if without_copies else None,
        )
        if product and not items.count_items(workspace, LOCAL_USER, chosen):
            known = ", ".join(items.facets(workspace, LOCAL_USER, chosen.datasets).products[:20]) or "-"
            raise NotFoundError(
                f"{dataset} has no product named {product}. Found: {known}.",
                f"“{dataset}”中没有名为“{product}”的商品。现有：{known}。",
            )
        for file in files:
            with written_whole(file) as draft:
                draft.write_bytes(
                    write_report(workspace, LOCAL_USER, chosen, _FORMATS[file.suffix.lower()], language)
                )
            if as_json:
                emit([{"file": str(file)}])
            else:
                say(f"Wrote {file}.")
