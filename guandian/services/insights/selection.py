"""The reviews that a filter picks, and the fair ways to compare parts of them. Every chart starts here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from db.filters import Filter
from db.queries import insights, items, store
from db.queries.insights import Groups, Ids
from engine.errors import UserError
from engine.insights.periods import Period, Step, period_name, split_into_periods
from engine.insights.scrapes import bands_of
from engine.insights.shares import FEWEST_REVIEWS, Breakdown, Rows, Share
from engine.issues import issues
from engine.labels import ASPECTS, SENTIMENTS
from guandian.services.access import require_dataset
from guandian.services.insights import columns
from guandian.services.insights.basis import Across, Basis
from guandian.services.items import require_filter
from guandian.users import Permission, User
from guandian.workspace import Workspace

K = TypeVar("K")
Field = Literal["products", "skus"]


@dataclass(frozen=True)
class Group(Generic[K]):
    """A period, a product or a SKU, with the filter that finds its reviews."""

    key: K
    name: str
    reviews: Filter


def during(chosen: Filter, period: Period) -> Filter:
    since, until = (
        max(period.first, chosen.since or period.first),
        min(period.last, chosen.until or period.last),
    )
    return replace(chosen, since=since, until=until)


class Selection:
    """Columns cover the whole dataset. `picked` marks the filter's reviews, `counted` those with words."""

    def __init__(self, workspace: Workspace, connection: Connection, user: User, chosen: Filter) -> None:
        self.workspace, self.connection, self.filter = workspace, connection, chosen
        self.dataset = require_dataset(connection, user, chosen.datasets[0])
        self.columns, self.sampling = columns.load(workspace, connection, self.dataset)
        self._revision = store.revision(connection)
        ids = self.columns.id
        self.id_range = (int(ids[0]), int(ids[-1])) if len(ids) else (0, 0)
        self.picked = self._picked()
        self.counted = self.picked & ~self.columns.wordless

        present = np.flatnonzero(np.bincount(self.columns.product[self.picked]))
        sign = next(filter(None, (self.sampling.signs[product] for product in present)), None)
        products = tuple(self.columns.products[product] for product in present)
        self.basis = Basis(sign, products, int(self.sampling.weighted[present].sum()))
        self._weights = self.sampling.weight if self.basis.weighted else None
        self.weights = np.ones(len(ids)) if self._weights is None else self._weights

    def _picked(self) -> NDArray[np.bool_]:
        if self.filter == Filter(self.filter.datasets):
            return np.ones(len(self.columns.id), dtype=np.bool_)
        return self.workspace.cached(
            ("picked", self.dataset.id),
            (self.filter, self._revision),
            lambda: self.marks(insights.ids(self.connection, self.filter)),
        )

    def marks(self, ids: Ids) -> NDArray[np.bool_]:
        """Which of the dataset's reviews have these ids."""
        return np.isin(self.columns.id, ids)

    def rows(self, ids: Ids) -> Rows:
        """Where the counted reviews with these ids are."""
        return self._counted(self._positions(ids))

    def _positions(self, ids: Ids) -> Rows:
        ids = np.sort(ids)
        ids = ids[np.diff(ids, prepend=-1) > 0]
        at = np.searchsorted(self.columns.id, ids)
        inside = at < len(self.columns.id)
        return at[inside][self.columns.id[at[inside]] == ids[inside]]

    def _counted(self, rows: Rows) -> Rows:
        return rows[self.counted[rows]]

    def _by_key(self, query: Callable[..., Groups], *arguments: object) -> dict[tuple[str, ...], Rows]:
        """Read once for the whole dataset, so that a change of filter costs no query of its own."""

        def read() -> dict[tuple[str, ...], Rows]:
            return {key: self._positions(ids) for key, ids in query(self.connection, *arguments).items()}

        found = self.workspace.cached((query, self.dataset.id), self._revision, read)
        return {key: own for key, rows in found.items() if len(own := self._counted(rows))}

    @cached_property
    def labels(self) -> dict[str, Rows]:
        found = self._by_key(insights.ids_by_label, self.dataset.id)
        return {label: found.get((label,), np.zeros(0, dtype=np.intp)) for label in SENTIMENTS}

    @cached_property
    def opinions(self) -> dict[tuple[str, ...], Rows]:
        """By polarity and aspect."""
        return self._by_key(insights.ids_by_opinion, ASPECTS, *self.id_range)

    @cached_property
    def issues(self) -> dict[str, Rows]:
        found = self._by_key(insights.ids_by_issue, issues(), *self.id_range)
        return {issue: rows for (issue,), rows in found.items()}

    def count_only_labelled(self) -> None:
        """For shares of a sentiment, which a review that is still waiting for its label must not dilute."""
        labelled = np.zeros_like(self.counted)
        labelled[np.concatenate(list(self.labels.values()))] = True
        self.counted = labelled

    def breakdown(self, groups: NDArray[np.integer], count: int, across: Across | None) -> Breakdown:
        strata: NDArray[np.integer] | None = None
        if across and self.basis.within_bands(across):
            strata = self.sampling.stratum if across == "time" else bands_of(self.columns.rating)
        return Breakdown(np.where(self.counted, groups, -1), count, self._weights, strata)

    @cached_property
    def _whole(self) -> Breakdown:
        return self.breakdown(np.zeros(len(self.counted), dtype=np.int8), 1, None)

    def share(self, rows: Rows) -> Share:
        return self._whole.shares(rows)[0]

    def over_time(self, usual_size: int = 2 * FEWEST_REVIEWS) -> tuple[Step, list[Group[Period]], Breakdown]:
        """Periods are made long enough for most of them to hold `usual_size` reviews."""
        step, periods, groups = split_into_periods(self.days, usual_size)
        named = [Group(period, period_name(period, step), during(self.filter, period)) for period in periods]
        return step, named, self.breakdown(groups, len(periods), "time")

    @property
    def days(self) -> NDArray[np.datetime64]:
        """No date for a review that is not counted."""
        return np.where(self.counted, self.columns.day, np.datetime64("NaT"))

    def by(self, field: Field) -> tuple[list[Group[str]], Breakdown]:
        """The most reviewed first."""
        codes = self.columns.product if field == "products" else self.columns.sku
        names = getattr(self.columns, field)
        sizes = np.bincount(codes[self.counted], minlength=len(names)).tolist()
        order = [code for code, name in enumerate(names) if name is not None and sizes[code]]
        order.sort(key=lambda code: (-sizes[code], names[code]))
        ranks = np.full(len(names), -1)
        ranks[order] = np.arange(len(order))
        groups = [
            Group(names[code], names[code], replace(self.filter, **{field: (names[code],)}))  # type: ignore[arg-type]
            for code in order
        ]
        return groups, self.breakdown(ranks[codes], len(groups), field)

    def draw(self, rows: Rows, most: int) -> list[int]:
        """The ids of a random few, the same from one visit to the next."""
        drawn = np.random.default_rng(0).choice(rows, min(most, len(rows)), replace=False)
        return self.columns.id[np.sort(drawn)].tolist()

    def texts(self, label: str, most: int) -> list[str]:
        drawn = self.draw(self.labels[label], most)
        return [row.text for row in items.rows(self.connection, drawn, ("id", "text"))]


@contextmanager
def select(workspace: Workspace, user: User, chosen: Filter) -> Iterator[Selection]:
    user.require(Permission.ANALYSE)
    if len(chosen.datasets) != 1:
        raise UserError("Choose one dataset.", "请选择一个数据集。")
    with workspace.read() as connection:
        require_filter(connection, user, chosen)
        yield Selection(workspace, connection, user, chosen)


def basis(workspace: Workspace, user: User, chosen: Filter) -> Basis:
    with select(workspace, user, chosen) as selection:
        return selection.basis
