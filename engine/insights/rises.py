"""Finds issues that rose by more than chance.

Each of the last 24 calendar months, and the last 30 days, is set against the year before it. The test is
Fisher's exact test, summed over strata, so that a change in the mix of strata is never a rise. Its level is
shared among all the tests that were made (Bonferroni): two thirds for the present, a third for the past.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from engine.insights.periods import Period, days_up_to, period_of
from engine.insights.shares import FEWEST_REVIEWS, Rows

LEVEL = 0.15  # chosen on jd_rated's training products: on counts this small the exact test is cautious
RECENT_DAYS = 30
MONTHS = 24
_BASELINE_DAYS = 365
_FEWEST_COMPLAINTS = 5
_LEAST_RATIO = 1.5
_LASTING_LEVEL = 0.05


@dataclass(frozen=True)
class Rise:
    """`product` is None for a rise that shows only in all the products together."""

    issue: str
    product: int | None
    period: Period
    baseline: Period
    p_value: float
    ongoing: bool


class _Timeline:
    """Running totals of reviews and of each issue's complaints, in the shape (strata, issues, edges)."""

    def __init__(self, edges: list[date], reviews: NDArray[np.intp], complaints: NDArray[np.intp]) -> None:
        self._after = {edge: position for position, edge in enumerate(edges)}
        self._reviews, self._complaints = reviews, complaints

    def of(self, strata: NDArray[np.bool_]) -> "_Timeline":
        return _Timeline(list(self._after), self._reviews[strata], self._complaints[strata])

    def counts(self, periods: list[Period]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        starts = [self._after[period.first] for period in periods]
        stops = [self._after[period.last + timedelta(days=1)] for period in periods]
        reviews, complaints = (
            each[..., stops] - each[..., starts] for each in (self._reviews, self._complaints)
        )
        return reviews, complaints

    def p_value(self, issue: int, period: Period, baseline: Period) -> float:
        reviews, complaints = self.counts([period, baseline])
        return rise_p_value(complaints[:, issue], reviews[:, 0])


def rise_p_value(complaints: NDArray[np.intp], reviews: NDArray[np.intp]) -> float:
    """The chance of so many complaints now, if nothing changed. Both are (strata, 2): now, then before."""
    tables = zip(complaints.tolist(), reviews.tolist(), strict=True)
    chances, excess = [np.ones(1)], 0
    for (now, before), (size, size_before) in tables:
        total = now + before
        if total and size and size_before:
            # The hypergeometric law, from the ratio of each term to the last.
            least = max(0, total - size_before)
            k = np.arange(least, min(total, size), dtype=float)
            steps = np.log((total - k) * (size - k) / ((k + 1) * (size_before - total + k + 1)))
            logs = np.concatenate([[0], np.cumsum(steps)])
            terms = np.exp(logs - logs.max())
            chances.append(terms / terms.sum())
            excess += now - least
    return float(reduce(np.convolve, chances)[excess:].sum())


def find_rises(
    days: NDArray[np.datetime64],
    products: NDArray[np.integer],
    strata: NDArray[np.integer],
    issues: Mapping[str, Rows],
    level: float = LEVEL,
) -> list[Rise]:
    """Ongoing rises first, then the latest. A stratum lies within one product."""
    issues = {issue: rows for issue, rows in issues.items() if len(rows) >= _FEWEST_COMPLAINTS}
    if np.isnat(days).all() or not issues:
        return []
    windows = _windows(days[~np.isnat(days)].max().item())
    timeline, owners = _timeline(days, products, strata, issues, windows)
    busy = np.bincount(owners, timeline.counts(windows)[0].sum(axis=(1, 2))) >= FEWEST_REVIEWS
    scopes: dict[int | None, _Timeline] = {
        product: timeline.of(owners == product) for product in np.flatnonzero(busy).tolist()
    }
    if len(set(owners)) > 1:
        scopes[None] = timeline

    screened = {product: _screen(each, windows) for product, each in scopes.items()}
    tests = sum((tested.sum(axis=0) for tested, _ in screened.values()), np.zeros(len(windows)))
    present = np.array([window.last == windows[-1].last for window in windows])
    limits = (
        level / 3 * np.where(present, 2 / max(tests[present].sum(), 1), 1 / max(tests[~present].sum(), 1))
    )
    rises = [
        Rise(name, product, *episode)
        for product, (_, suspect) in screened.items()
        for issue, name in enumerate(issues)
        if suspect[issue].any()
        for episode in _episodes(scopes[product], issue, windows, limits * suspect[issue])
    ]
    rises = [rise for rise in rises if rise.product is not None or not _explained(rise, rises)]
    return sorted(rises, key=lambda rise: (-rise.period.last.toordinal(), rise.p_value))


def _windows(last: date) -> list[Period]:
    """The months in order, then the last 30 days."""
    months = [Period(last.replace(day=1), last)]
    while len(months) < MONTHS:
        months.append(period_of(months[-1].first - timedelta(days=1), "month"))
    return [*reversed(months), days_up_to(last, RECENT_DAYS)]


def _baseline(window: Period) -> Period:
    return days_up_to(window.first - timedelta(days=1), _BASELINE_DAYS)


def _timeline(
    days: NDArray[np.datetime64],
    products: NDArray[np.integer],
    strata: NDArray[np.integer],
    issues: Mapping[str, Rows],
    windows: list[Period],
) -> tuple[_Timeline, NDArray[np.intp]]:
    """Also gives the product of each stratum."""
    firsts = {period.first for window in windows for period in (window, _baseline(window))}
    edges = sorted({*firsts, windows[-1].last + timedelta(days=1)})
    used = np.bincount(strata) > 0
    strata = (np.cumsum(used) - 1)[strata]
    owners = np.zeros(used.sum(), dtype=np.intp)
    owners[strata] = products
    # A review with no date sorts after the last edge, where no period reaches.
    cells = strata * (len(edges) + 1) + np.searchsorted(np.array(edges, dtype=days.dtype), days, side="right")

    def running(rows: Rows | slice) -> NDArray[np.intp]:
        counts = np.bincount(cells[rows], minlength=len(owners) * (len(edges) + 1))
        return counts.reshape(len(owners), -1).cumsum(axis=1)

    complaints = np.stack([running(rows) for rows in issues.values()], axis=1)
    return _Timeline(edges, running(slice(None))[:, None], complaints), owners


def _screen(timeline: _Timeline, windows: list[Period]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each issue and window: whether there is enough to test, and whether a rise is in sight."""
    size, now = timeline.counts(windows)
    size_before, before = timeline.counts([_baseline(window) for window in windows])
    expected = ((now + before) * (size / np.maximum(size + size_before, 1))).sum(axis=0)
    at_the_old_rate = np.where(size_before > 0, before * (size / np.maximum(size_before, 1)), now).sum(axis=0)
    enough = np.minimum(size.sum(axis=0), size_before.sum(axis=0)) >= FEWEST_REVIEWS
    tested = enough & ((now + before).sum(axis=0) >= _FEWEST_COMPLAINTS)
    seen = now.sum(axis=0)
    large = seen >= np.maximum(_FEWEST_COMPLAINTS, _LEAST_RATIO * at_the_old_rate)
    return tested, tested & large & (seen - expected >= 2)


def _episodes(
    timeline: _Timeline, issue: int, windows: list[Period], limits: NDArray[np.float64]
) -> Iterator[tuple[Period, Period, float, bool]]:
    """A rise lasts while later months stay above the level from before it began."""
    months, recent = windows[:-1], windows[-1]
    reached = date.min
    for position in np.flatnonzero(limits):
        period, baseline = windows[position], _baseline(windows[position])
        if (
            period.first <= reached
            or (chance := timeline.p_value(issue, period, baseline)) >= limits[position]
        ):
            continue
        for month in months[position + 1 :]:
            # The last month may be only days old, so the last 30 days speak for it.
            if timeline.p_value(issue, recent if month is months[-1] else month, baseline) >= _LASTING_LEVEL:
                break
            period = replace(period, last=month.last)
        reached = period.last
        yield period, baseline, chance, period.last == recent.last


def _explained(whole: Rise, rises: list[Rise]) -> bool:
    return any(
        rise.product is not None
        and rise.issue == whole.issue
        and rise.period.first <= whole.period.last
        and whole.period.first <= rise.period.last
        for rise in rises
    )
