"""What changed: this period against the last, and alerts for issues that rose by more than chance."""

from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from db.filters import Filter
from engine.errors import Message, UserError
from engine.insights.periods import Period, Step, days_up_to
from engine.insights.rises import find_rises
from engine.insights.shares import FEWEST_REVIEWS, Breakdown, Share
from engine.issues import is_named, issue_name
from engine.wording import NAMES
from guandian.services.insights.selection import Group, during, select
from guandian.users import User
from guandian.workspace import Workspace

LENGTHS = (7, 30, 90, 180, 365)
MOST_ALERTS = 50
_TELLING_SIZE = 60


@dataclass(frozen=True)
class Change:
    """`reviews` finds the reviews that are counted, whenever they were written."""

    name: Message
    now: Share
    before: Share
    reviews: Filter


@dataclass(frozen=True)
class Changes:
    """The issues come with the clear changes first, then the commonest."""

    days: int
    period: Period
    previous: Period
    negative: Change
    issues: tuple[Change, ...]


@dataclass(frozen=True)
class Alert:
    """`product` is None where the rise is in all the products together, or the reviews name none.

    With `within_bands`, the two shares are given at the same mix of stars.
    """

    issue: str
    name: Message
    product: str | None
    period: Period
    baseline: Period
    now: Share
    before: Share
    p_value: float
    ongoing: bool
    within_bands: bool
    reviews: Filter


@dataclass(frozen=True)
class Trend:
    step: Step
    periods: tuple[Group[Period], ...]
    shares: tuple[Share, ...]


def _two_periods(days: NDArray[np.datetime64], now: Period, before: Period) -> NDArray[np.intp]:
    """All other times make a third group, so that a scrape is shown at the mix of stars of its trends."""
    return np.select([now.holds(days), before.holds(days), ~np.isnat(days)], [0, 1, 2], -1)


def changes(workspace: Workspace, user: User, chosen: Filter, days: int | None = None) -> Changes | None:
    """The `days` up to the latest review against as many before them. None if the reviews have no dates.

    Without `days`, the shortest length from 30 days up that gives both periods enough reviews.
    """
    if days not in (None, *LENGTHS):
        raise UserError(f"A period is one of {LENGTHS} days long.", f"时段长度只能是 {LENGTHS} 天之一。")
    with select(workspace, user, chosen) as selection:
        dates = selection.days
        if np.isnat(dates).all():
            return None
        last = dates[~np.isnat(dates)].max().item()
        pairs = {
            length: (days_up_to(last, length), days_up_to(last - timedelta(days=length), length))
            for length in LENGTHS
        }
        if days is None:
            fewest = {
                n: min(each.holds(dates).sum() for each in pairs[n]) for n in (*LENGTHS[1:], LENGTHS[0])
            }
            days = max(fewest, key=lambda length: min(fewest[length], _TELLING_SIZE))
        breakdown = selection.breakdown(_two_periods(dates, *pairs[days]), 3, "time")

        def change(name: Message, rows: NDArray[np.intp], reviews: Filter) -> Change:
            now, before, _ = breakdown.shares(rows)
            return Change(name, now, before, reviews)

        negative = change(
            NAMES["negative"], selection.labels["negative"], replace(chosen, labels=("negative",))
        )
        issues = [
            change(issue_name(key), rows, replace(chosen, issue=key))
            for key, rows in selection.issues.items()
            if is_named(key)
        ]
    issues = [each for each in issues if each.now.count or each.before.count]
    issues.sort(key=lambda each: (not each.now.against(each.before), -each.now.value - each.before.value))
    return Changes(days, *pairs[days], negative, tuple(issues))


def alerts(workspace: Workspace, user: User, chosen: Filter) -> list[Alert]:
    """Rises that still last come first. Empty if the reviews have no dates."""
    with select(workspace, user, chosen) as selection:
        columns, sampling, days = selection.columns, selection.sampling, selection.days
        found = []
        for rise in find_rises(days, columns.product, sampling.stratum, selection.issues)[:MOST_ALERTS]:
            inside = (
                np.arange(len(days))
                if rise.product is None
                else np.flatnonzero(columns.product == rise.product)
            )
            product = None if rise.product is None else columns.products[rise.product]
            scraped = selection.basis.scraped if rise.product is None else bool(sampling.signs[rise.product])
            groups = _two_periods(days[inside], rise.period, rise.baseline)
            breakdown = Breakdown(
                groups, 3, selection.weights[inside], sampling.stratum[inside] if scraped else None
            )
            now, before, _ = breakdown.shares(np.flatnonzero(np.isin(inside, selection.issues[rise.issue])))
            products = (product,) if product else chosen.products
            reviews = during(replace(chosen, issue=rise.issue, products=products), rise.period)
            what = (rise.issue, issue_name(rise.issue), product, rise.period, rise.baseline)
            found.append(Alert(*what, now, before, rise.p_value, rise.ongoing, scraped, reviews))
        return found


def issue_trend(workspace: Workspace, user: User, chosen: Filter, issue: str) -> Trend:
    """Periods with too few reviews are left out."""
    with select(workspace, user, chosen) as selection:
        step, periods, breakdown = selection.over_time(FEWEST_REVIEWS)
        kept = np.flatnonzero(breakdown.enough).tolist()
        shares = breakdown.shares(selection.issues.get(issue, np.zeros(0, dtype=np.intp)), kept)
        return Trend(step, tuple(periods[position] for position in kept), tuple(shares))
