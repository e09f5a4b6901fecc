"""The calendar, in steps that suit a span of reviews."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Step = Literal["day", "week", "month", "quarter", "year"]

_MONTHS: dict[Step, int] = {"month": 1, "quarter": 3, "year": 12}
_LONGEST_DAYS: dict[Step, int] = {"day": 45, "week": 200, "month": 4 * 366, "quarter": 12 * 366}


@dataclass(frozen=True, order=True)
class Period:
    first: date
    last: date

    def __str__(self) -> str:
        return f"{self.first} ~ {self.last}"

    def holds(self, days: NDArray[np.datetime64]) -> NDArray[np.bool_]:
        return (days >= np.datetime64(self.first)) & (days <= np.datetime64(self.last))


def days_up_to(last: date, length: int) -> Period:
    return Period(last - timedelta(days=length - 1), last)


def period_of(day: date, step: Step) -> Period:
    if step == "day":
        return Period(day, day)
    if step == "week":
        monday = day - timedelta(days=day.weekday())
        return Period(monday, monday + timedelta(days=6))
    first = (day.month - 1) // _MONTHS[step] * _MONTHS[step]
    years, after = divmod(first + _MONTHS[step], 12)
    return Period(date(day.year, first + 1, 1), date(day.year + years, after + 1, 1) - timedelta(days=1))


def period_name(period: Period, step: Step) -> str:
    first = period.first
    return {
        "day": f"{first}",
        "week": f"{first} ~ {period.last:%m-%d}",
        "month": f"{first:%Y-%m}",
        "quarter": f"{first.year} Q{(first.month + 2) // 3}",
        "year": f"{first.year}",
    }[step]


def split_into_periods(
    days: NDArray[np.datetime64], usual_size: int = 0
) -> tuple[Step, list[Period], NDArray[np.intp]]:
    """The periods that hold reviews, and each review's period (-1 if it has no date).

    The step is the finest that fits the span and gives the median period `usual_size` reviews.
    """
    dated = ~np.isnat(days)
    groups = np.full(len(days), -1)
    if not dated.any():
        return "day", [], groups
    first = days[dated].min()
    offsets = (days[dated] - first).astype(np.intp)
    daily = np.bincount(offsets)
    present = np.flatnonzero(daily)
    steps: list[Step] = [step for step, longest in _LONGEST_DAYS.items() if present[-1] <= longest]
    for step in (*steps, "year"):
        of_day = [period_of(day, step) for day in (first + present).tolist()]
        positions = {period: position for position, period in enumerate(dict.fromkeys(of_day))}
        lookup = np.zeros(len(daily), dtype=np.intp)
        lookup[present] = [positions[period] for period in of_day]
        if np.median(np.bincount(lookup, daily)) >= usual_size or len(positions) <= 4:
            break
    groups[dated] = lookup[offsets]
    return step, list(positions), groups
