"""What the readers return."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.errors import Message
from engine.labels import Task

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Columns:
    """Which header holds what. None asks the reader to find it; an empty value says that there is none."""

    text: str | None = None
    rating: str | None = None
    time: str | None = None
    product: str | None = None
    sku: tuple[str, ...] | None = None
    follow_up: str | None = None


class Rejected(NamedTuple):
    """A row that was not read. `content` leaves out the cells that could identify a shopper."""

    row: int
    content: str
    reason: Message


class Totals(NamedTuple):
    """JD's own counts of a product's 好评, 中评 and 差评."""

    good: int
    neutral: int
    bad: int


@dataclass(frozen=True, eq=False)
class ReviewFile:
    """A file's reviews, in file order, with repeats, placeholders and rows that are only a follow-up.

    `reviews` has row, text, rating, time, product, sku, follow_up, placeholder and scorable.
    Times are China's, without a zone.
    """

    name: str
    reviews: pd.DataFrame
    rejected: tuple[Rejected, ...]
    columns: Columns
    headers: tuple[str, ...]
    totals: dict[str | None, Totals]
    # What the user should know of cells that could not be read.
    notes: tuple[Message, ...]
    # Each review's comment id and nickname, for `identities` alone.
    origins: pd.DataFrame = field(repr=False)

    @property
    def rows(self) -> int:
        return len(self.reviews) + len(self.rejected)

    def records(self, start: int = 0, stop: int | None = None) -> list[dict[str, Any]]:
        return _records(self.reviews.iloc[start:stop])


@dataclass(frozen=True, eq=False)
class LabelledFile:
    """A file's examples, in file order. `examples` has row, text, target, label and split."""

    name: str
    task: Task
    examples: pd.DataFrame
    rejected: tuple[Rejected, ...]

    @property
    def rows(self) -> int:
        return len(self.examples) + len(self.rejected)

    def records(self, start: int = 0, stop: int | None = None) -> list[dict[str, Any]]:
        return _records(self.examples.iloc[start:stop])


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as plain Python values, with None for what is unknown."""
    columns = [_values(frame[name]) for name in frame.columns]
    names = list(frame.columns)
    return [dict(zip(names, row, strict=False)) for row in zip(*columns, strict=True)]


def _values(column: Any) -> list[Any]:
    # NumPy gives datetime and None for times, where pandas would give its own slower types.
    return (
        column.to_numpy() if column.dtype.kind == "M" else column.to_numpy(object, na_value=None)
    ).tolist()
