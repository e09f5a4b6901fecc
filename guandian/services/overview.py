"""The sentiment of the chosen reviews: in all, over time, by product, SKU and stars, and in words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Generic, Literal, TypeVar

from db.filters import Filter
from db.queries import overview as queries
from engine.distinctive import DistinctiveWord, distinctive_words
from guandian.services.items import require_filter
from guandian.users import Permission, User
from guandian.workspace import Workspace

K = TypeVar("K")
Step = Literal["day", "week", "month", "quarter", "year"]

# Enough to see a word that one complaint in a hundred uses.
TEXTS_FOR_WORDS = 3000
_MONTHS: dict[Step, int] = {"month": 1, "quarter": 3, "year": 12}
_LONGEST_DAYS: dict[Step, int] = {"day": 45, "week": 200, "month": 4 * 366, "quarter": 12 * 366}


@dataclass(frozen=True)
class Tally(Generic[K]):
    """How many of one group's reviews have each label."""

    key: K
    counts: Counter[str]

    @property
    def total(self) -> int:
        return self.counts.total()

    def share(self, label: str) -> float:
        return self.counts[label] / self.total if self.total else 0.0


@dataclass(frozen=True, order=True)
class Period:
    first: date
    last: date


@dataclass(frozen=True)
class Overview:
    """Tallies count reviews that have a label. Products and SKUs come most reviewed first."""

    reviews: int
    placeholders: int
    mean_rating: float | None
    sentiment: Tally[None]
    step: Step
    periods: tuple[Tally[Period], ...]
    products: tuple[Tally[str], ...]
    skus: tuple[Tally[str], ...]
    ratings: tuple[Tally[int], ...]


def period_of(day: date, step: Step) -> Period:
    if step == "day":
        return Period(day, day)
    if step == "week":
        monday = day - timedelta(days=day.weekday())
        return Period(monday, monday + timedelta(days=6))
    first = (day.month - 1) // _MONTHS[step] * _MONTHS[step]
    years, after = divmod(first + _MONTHS[step], 12)
    return Period(date(day.year, first + 1, 1), date(day.year + years, after + 1, 1) - timedelta(days=1))


def _step_for(days: list[date]) -> Step:
    span = (max(days) - min(days)).days if days else 0
    return next((step for step, longest in _LONGEST_DAYS.items() if span <= longest), "year")


def _tallies(rows: Iterable[tuple[K | None, str | None, int]]) -> list[Tally[K]]:
    groups: defaultdict[K, Counter[str]] = defaultdict(Counter)
    for key, label, size in rows:
        if key is not None and label is not None:
            groups[key][label] += size
    return [Tally(key, counts) for key, counts in groups.items()]


def _most_reviewed(tallies: list[Tally[str]]) -> tuple[Tally[str], ...]:
    return tuple(sorted(tallies, key=lambda tally: (-tally.total, tally.key)))


def overview(workspace: Workspace, user: User, chosen: Filter) -> Overview:
    user.require(Permission.ANALYSE)
    with workspace.read() as connection:
        require_filter(connection, user, chosen)
        cells = queries.counts(connection, chosen, ("label", "placeholder", "rating", "product", "sku"))
        days = [row for row in queries.counts(connection, chosen, ("day", "label")) if row.day and row.label]

    sentiment: Counter[str] = Counter()
    for cell in cells:
        if cell.label:
            sentiment[cell.label] += cell.size
    rated = sum(cell.size for cell in cells if cell.rating)
    step = _step_for([row.day for row in days])
    periods = _tallies((period_of(row.day, step), row.label, row.size) for row in days)
    ratings = _tallies((cell.rating, cell.label, cell.size) for cell in cells)
    return Overview(
        reviews=sum(cell.size for cell in cells),
        placeholders=sum(cell.size for cell in cells if cell.placeholder),
        mean_rating=sum(cell.rating * cell.size for cell in cells if cell.rating) / rated if rated else None,
        sentiment=Tally(None, sentiment),
        step=step,
        periods=tuple(sorted(periods, key=lambda tally: tally.key)),
        products=_most_reviewed(_tallies((cell.product, cell.label, cell.size) for cell in cells)),
        skus=_most_reviewed(_tallies((cell.sku, cell.label, cell.size) for cell in cells)),
        ratings=tuple(sorted(ratings, key=lambda tally: tally.key)),
    )


def negative_words(workspace: Workspace, user: User, chosen: Filter) -> tuple[DistinctiveWord, ...]:
    """The words that set negative reviews apart from positive ones, whichever labels the filter names."""
    user.require(Permission.ANALYSE)
    with workspace.read() as connection:
        require_filter(connection, user, chosen)
        negative, positive = (
            queries.some_texts(connection, replace(chosen, labels=(label,)), TEXTS_FOR_WORDS)
            for label in ("negative", "positive")
        )
    return tuple(distinctive_words(negative, positive))
