"""The report as the sheets of a workbook. Shares are numbers, in per cent."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from db.filters import Filter
from engine.errors import Language, Message
from engine.insights.shares import Share
from engine.wording import NAMES
from engine.writers import Sheet
from guandian.services.insights.topics import SIDES
from guandian.services.items import Item, describe

if TYPE_CHECKING:
    from guandian.services.insights.report import Report

Behind = Callable[[Filter], Sequence[Item]]
Rows = Iterator[list[Any]]

_SHARE = ("Reviews|条数", "Out of|总条数", "Share %|占比 %", "Low %|区间下限 %", "High %|区间上限 %")
_COSTS = {
    "stars": "Cost in stars|损失（星）",
    "positive_share": "Cost in positive share|损失（正面占比）",
}
_SIDES = {"positive": Message("Praise", "夸奖"), "negative": Message("Complaints", "抱怨")}
_DIRECTIONS = {"higher": Message("Up", "上升"), "lower": Message("Down", "下降"), None: None}


def _cells(share: Share) -> list[Any]:
    return [share.count, share.size, *(round(100 * part, 2) for part in (share.value, share.low, share.high))]


def _summary(report: "Report", language: Language) -> Rows:
    found = report.overview
    yield [Message("Dataset", "数据集"), " · ".join([report.dataset, *describe(report.filter, language)])]
    yield [Message("Reviews", "评价总数"), found.reviews]
    yield [Message("Average stars", "平均星级"), found.mean_rating and round(found.mean_rating, 2)]
    for label, share in reversed(found.sentiment.shares.items()):
        yield [f"{NAMES[label].say(language)} %", round(100 * share.value, 2)]
    yield from ([name, finding.count] for name, finding in report.findings())
    yield from ([Message("Note", "说明"), note] for note in (found.basis.summary, found.basis.detail) if note)


def _issues(report: "Report") -> Rows:
    for issue in report.priorities.issues + report.priorities.vague:
        quotes = [each.text for each in issue.quotes] + [None] * (3 - len(issue.quotes))
        yield [issue.name, round(issue.cost.value, 4), *_cells(issue.share), *quotes]


def _aspects(report: "Report") -> Rows:
    found = report.aspects
    for topic in found.topics:
        yield from ([topic.name, _SIDES[side], *_cells(found.overall[topic, side])] for side in SIDES)


def _parts(report: "Report") -> Rows:
    for table in (*report.aspects.by.values(), report.aspects.trend):
        for (topic, side), shares in table.shares.items():
            for group, share in zip(table.groups, shares, strict=True):
                yield [group.name, topic.name, _SIDES[side], *_cells(share)]


def _alerts(report: "Report") -> Rows:
    for alert in report.alerts:
        when = (str(alert.period), alert.ongoing)
        yield [alert.name, alert.product, *when, round(100 * alert.before.value, 2), *_cells(alert.now)]


def _changes(report: "Report") -> Rows:
    if found := report.changes:
        for each in (found.negative, *found.issues):
            yield [each.name, str(found.previous), *_cells(each.before), None]
            yield [
                each.name,
                str(found.period),
                *_cells(each.now),
                _DIRECTIONS[each.now.against(each.before)],
            ]


def _reviews(report: "Report", behind: Behind) -> Rows:
    reasons = [(issue.name, issue.reviews) for issue in report.priorities.issues]
    for name, reviews in reasons + [(name, finding.reviews) for name, finding in report.findings()]:
        for item in behind(reviews):
            yield [name, item.time, item.rating, item.product, item.sku, item.text, item.follow_up]


def sheets(report: "Report", behind: Behind, language: Language) -> list[Sheet]:
    """A title is written `English|中文`."""
    issue, aspect, product, period = "Issue|问题", "Aspect|维度", "Product|商品", "Period|时段"
    quotes = [f"Quotation {number}|典型评价 {number}" for number in (1, 2, 3)]
    alert = [issue, product, period, "Still high|仍然偏高", "Share before %|此前占比 %", *_SHARE]
    review = [
        "Listed for|归入",
        "Time|时间",
        "Stars|星级",
        product,
        "SKU|规格",
        "Text|评价内容",
        "Follow-up|追评",
    ]
    tables = {
        "Summary|概况": (["Item|项目", "Value|数值"], _summary(report, language)),
        "Fix first|优先改进": ([issue, _COSTS[report.priorities.unit], *_SHARE, *quotes], _issues(report)),
        "Aspects|评价维度": ([aspect, "Side|倾向", *_SHARE], _aspects(report)),
        "Where and when|分商品与时段": (
            ["Product, SKU or period|商品、规格或时段", aspect, "Side|倾向", *_SHARE],
            _parts(report),
        ),
        "Alerts|预警": (alert, _alerts(report)),
        "What changed|本期与上期": ([issue, period, *_SHARE, "Change|变化"], _changes(report)),
        "Latest reviews|最新相关评价": (review, _reviews(report, behind)),
    }

    def title(both: str) -> str:
        return Message(*both.split("|")).say(language)

    def said(rows: Rows) -> Rows:
        return ([cell.say(language) if isinstance(cell, Message) else cell for cell in row] for row in rows)

    return [
        Sheet(title(name), list(map(title, header)), said(rows)) for name, (header, rows) in tables.items()
    ]
