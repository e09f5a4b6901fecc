"""Reading items: one, a page, or a count."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import date, datetime

from sqlalchemy import Connection

from db.filters import Filter
from db.queries import items
from engine.errors import Language, Message, NotFoundError, UserError
from engine.labels import Opinion
from engine.wording import NAMES
from guandian.services.access import Dataset, require_datasets
from guandian.users import User
from guandian.workspace import Workspace

SORTS = tuple(items.ORDERS)
MAX_PAGE_SIZE = 1000
MAX_SEARCH_LENGTH = 200
MAX_FACETS = 2000
CORRECTED = Message("Labelled by a person", "经人工标注")
WITHOUT_COPIES = Message("Without near-identical reviews", "排除雷同评价")


@dataclass(frozen=True)
class Item:
    """`label` is the effective one, `predicted` the model's. Both are None for what is not scored."""

    id: int
    dataset_id: int
    text: str
    target: str | None
    rating: int | None
    time: datetime | None
    product: str | None
    sku: str | None
    follow_up: str | None
    placeholder: bool
    label: str | None
    label_source: str
    predicted: str | None
    confidence: float | None
    score: float | None
    follow_up_label: str | None
    follow_up_score: float | None
    opinions_source: str
    opinions: tuple[Opinion, ...]
    follow_up_opinions: tuple[Opinion, ...]

    @property
    def corrected(self) -> bool:
        return self.label_source != "model"


@dataclass(frozen=True)
class Page:
    """Pages count from 0. `total` is the number of items on all of them."""

    items: tuple[Item, ...]
    total: int
    page: int
    size: int


@dataclass(frozen=True)
class Facets:
    """What there is to filter by. Products and SKUs come commonest first."""

    products: tuple[str, ...]
    skus: tuple[str, ...]
    ratings: tuple[int, ...]
    first_day: date | None
    last_day: date | None


_COLUMNS = [field.name for field in fields(Item)[:-2]]


def list_items(
    workspace: Workspace, user: User, chosen: Filter, sort: str = "newest", page: int = 0, size: int = 20
) -> Page:
    """A page past the last is empty."""
    if sort not in SORTS or page < 0 or not 0 < size <= MAX_PAGE_SIZE:
        raise UserError(
            f"Pages count from 0, hold 1 to {MAX_PAGE_SIZE} items, and sort by one of: {', '.join(SORTS)}.",
            f"页码从 0 开始，每页 1 到 {MAX_PAGE_SIZE} 条，排序方式可选：{', '.join(SORTS)}。",
        )
    with workspace.read() as connection:
        require_filter(connection, user, chosen)
        total = items.count(connection, chosen)
        item_ids = items.ids(connection, chosen, sort, page * size, size) if page * size < total else []
        return Page(tuple(load_items(connection, item_ids)), total, page, size)


def count_items(workspace: Workspace, user: User, chosen: Filter) -> int:
    with workspace.read() as connection:
        require_filter(connection, user, chosen)
        return items.count(connection, chosen)


def get_item(workspace: Workspace, user: User, item_id: int) -> Item:
    with workspace.read() as connection:
        return require_item(connection, user, item_id)


def facets(workspace: Workspace, user: User, dataset_ids: Sequence[int]) -> Facets:
    with workspace.read() as connection:
        chosen = Filter(tuple(dataset_ids))
        stamp = tuple(require_datasets(connection, user, dataset_ids))

        def look_up() -> Facets:
            products, skus, ratings = (
                items.values(connection, chosen, column, MAX_FACETS)
                for column in ("product", "sku", "rating")
            )
            first, last = items.time_range(connection, chosen)
            return Facets(
                products, skus, tuple(sorted(ratings)), first and first.date(), last and last.date()
            )

        # Labels and scores change far more often than the facets, which change with a dataset's size.
        return workspace.cached(("facets", chosen.datasets), stamp, look_up)


def describe(chosen: Filter, language: Language) -> list[str]:
    """What a person can ask of a filter, in words: a phrase for each thing that it asks."""
    phrases = [*chosen.products, *chosen.skus, *(NAMES[label].say(language) for label in chosen.labels)]
    phrases += [f"{rating}★" for rating in chosen.ratings]
    if chosen.since or chosen.until:
        phrases.append(f"{chosen.since or '…'} ~ {chosen.until or '…'}")
    if chosen.search:
        phrases.append(f"“{chosen.search}”")
    if chosen.corrected:
        phrases.append(CORRECTED.say(language))
    if chosen.copies is False:
        phrases.append(WITHOUT_COPIES.say(language))
    return phrases


def require_filter(connection: Connection, user: User, chosen: Filter) -> None:
    require_datasets(connection, user, chosen.datasets)
    if len(chosen.search) > MAX_SEARCH_LENGTH:
        raise UserError(
            f"Search for at most {MAX_SEARCH_LENGTH} characters.",
            f"搜索内容不能超过 {MAX_SEARCH_LENGTH} 个字。",
        )


def require_item(connection: Connection, user: User, item_id: int) -> Item:
    require_items(connection, user, [item_id])
    return load_items(connection, [item_id])[0]


def require_items(connection: Connection, user: User, item_ids: Sequence[int]) -> list[Dataset]:
    """The datasets that hold them. Someone else's item is reported exactly as a missing one."""
    counts = items.count_by_dataset(connection, item_ids)
    with suppress(NotFoundError):
        if sum(counts.values()) == len(set(item_ids)):
            return require_datasets(connection, user, counts)
    raise NotFoundError(
        "There is no such item. Its dataset may have been deleted.",
        "找不到这条内容，它所在的数据集可能已被删除。",
    )


def load_items(connection: Connection, item_ids: Sequence[int]) -> list[Item]:
    """In the order asked for. The caller has checked that the user may see them."""
    opinions: defaultdict[tuple[int, bool], list[Opinion]] = defaultdict(list)
    for item_id, in_follow_up, *opinion in items.opinions_of(connection, item_ids):
        opinions[item_id, in_follow_up].append(Opinion(*opinion))
    return [
        Item(
            **row._mapping,
            opinions=tuple(opinions[row.id, False]),
            follow_up_opinions=tuple(opinions[row.id, True]),
        )
        for row in items.rows(connection, item_ids, _COLUMNS)
    ]
