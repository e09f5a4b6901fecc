"""A dataset's findings in one file: a web page that needs nothing else, or an Excel workbook."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal

from db.filters import Filter
from engine.errors import Language, Message
from engine.insights import clouds
from engine.insights.shares import percent
from engine.privacy import mask
from engine.wording import NAMES
from engine.writers import write_workbook
from guandian.services import datasets, items, overview
from guandian.services.downloads import note_download
from guandian.services.insights import aspects, attention, changes, priorities
from guandian.services.insights.attention import Finding
from guandian.services.insights.changes import Alert
from guandian.services.insights.report_sheets import sheets
from guandian.services.items import Item
from guandian.users import User
from guandian.workspace import Workspace

ReportFormat = Literal["html", "xlsx"]

# How many of the latest reviews behind a figure go in the file.
REVIEWS_BEHIND: dict[ReportFormat, int] = {"html": 10, "xlsx": 300}


@dataclass(frozen=True)
class Report:
    dataset: str
    filter: Filter
    overview: overview.Overview
    priorities: priorities.Priorities
    aspects: aspects.Aspects
    changes: changes.Changes | None
    alerts: list[Alert]
    attention: attention.Attention

    def findings(self) -> Iterator[tuple[Message, Finding]]:
        for kind, name in attention.KINDS.items():
            if kind not in self.attention.missing:
                yield name, getattr(self.attention, kind)


def gather(workspace: Workspace, user: User, chosen: Filter) -> Report:
    asked = (workspace, user, chosen)
    return Report(
        overview=overview.overview(*asked),
        dataset=datasets.get_dataset(workspace, user, chosen.datasets[0]).name,
        filter=chosen,
        priorities=priorities.priorities(*asked),
        aspects=aspects.aspects(*asked),
        changes=changes.changes(*asked),
        alerts=changes.alerts(*asked),
        attention=attention.attention(*asked),
    )


def write_report(
    workspace: Workspace, user: User, chosen: Filter, format: ReportFormat, language: Language = "zh"
) -> bytes:
    """Phone and order numbers are masked."""
    report = gather(workspace, user, chosen)
    note_download(workspace, user, "dataset.report", report.dataset)

    def behind(reviews: Filter) -> tuple[Item, ...]:
        return items.list_items(workspace, user, reviews, size=REVIEWS_BEHIND[format]).items

    if format == "xlsx":
        out = io.BytesIO()
        write_workbook(out, sheets(report, behind, language))
        return out.getvalue()

    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    pages = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    pages.filters |= {"percent": percent, "mask": mask, "say": partial(Message.say, language=language)}
    page = pages.get_template("report.html").render(
        report=report,
        scope=items.describe(chosen, language),
        language=language,
        say=lambda en, zh: Message(en, zh).say(language),
        names=NAMES,
        behind=behind,
        cost=partial(priorities.cost_figure, unit=report.priorities.unit),
        word_clouds=aspects.word_clouds(workspace, user, chosen),
        cloud_size=(clouds.WIDTH, clouds.HEIGHT),
        today=date.today(),
    )
    return page.encode()
