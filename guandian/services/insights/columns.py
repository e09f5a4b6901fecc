"""A dataset as a few numbers for each review, which is all that its charts need. No text is among them."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from db.queries import datasets, imports, insights
from engine.insights import scrapes
from engine.insights.scrapes import Sign
from guandian.services.access import Dataset
from guandian.workspace import Workspace


@dataclass(frozen=True)
class Columns:
    """In the order of the ids. `product` and `sku` are positions in `products` and `skus`."""

    products: tuple[str | None, ...]
    skus: tuple[str | None, ...]
    id: NDArray[np.int64]
    product: NDArray[np.int32]
    sku: NDArray[np.int32]
    rating: NDArray[np.int8]
    placeholder: NDArray[np.bool_]
    wordless: NDArray[np.bool_]  # a placeholder with no follow-up
    day: NDArray[np.datetime64]


@dataclass(frozen=True)
class Sampling:
    """`signs` and `weighted` are of each product, `stratum` and `weight` of each review."""

    signs: tuple[Sign | None, ...]
    weighted: NDArray[np.bool_]
    stratum: NDArray[np.int32]
    weight: NDArray[np.float64]


def content_stamp(connection: Connection, dataset: Dataset) -> Hashable:
    """Changes when the dataset gains a review or a follow-up, and not when it is labelled."""
    reports = imports.reports(connection, dataset_id=dataset.id)
    return dataset.size, sum(report.follow_ups for report in reports)


def load(workspace: Workspace, connection: Connection, dataset: Dataset) -> tuple[Columns, Sampling]:
    stamp = content_stamp(connection, dataset)
    totals = {
        row.product or None: (row.positive, row.neutral, row.negative)
        for row in datasets.totals(connection, dataset.id)
        if row.positive or row.neutral or row.negative
    }
    columns = workspace.cached(("columns", dataset.id), stamp, lambda: _read(connection, dataset.id))
    stamp = (stamp, tuple(totals.items()))
    return columns, workspace.cached(("sampling", dataset.id), stamp, lambda: _sampling(columns, totals))


def _read(connection: Connection, dataset_id: int) -> Columns:
    products: dict[str | None, int] = {}
    skus: dict[str | None, int] = {}
    types = (np.int64, np.int32, np.int32, np.int8, np.bool_, np.bool_, "datetime64[D]")
    parts = [[np.zeros(0, dtype=each) for each in types]]
    for product, sku, (ids, *rest) in insights.facts(connection, dataset_id):
        codes = products.setdefault(product, len(products)), skus.setdefault(sku, len(skus))
        parts.append([ids, *(np.full(len(ids), code) for code in codes), *rest])
    joined = [np.concatenate(each).astype(kind) for *each, kind in zip(*parts, types, strict=True)]
    order = np.argsort(joined[0], kind="stable")
    return Columns(tuple(products), tuple(skus), *(column[order] for column in joined))


def _sampling(columns: Columns, totals: dict[str | None, tuple[int, int, int]]) -> Sampling:
    bands = scrapes.bands_of(columns.rating)
    stratum, weight = columns.product * scrapes.BANDS, np.ones(len(bands))
    weighted = np.zeros(len(columns.products), dtype=np.bool_)
    signs = []
    # Products too small to show it by themselves share in how the whole file was scraped.
    whole = scrapes.scrape_sign(bands, columns.day)
    inherited = whole if whole in ("even_tabs", "blocks") else None
    order = np.argsort(columns.product, kind="stable")
    members = np.split(order, np.cumsum(np.bincount(columns.product))[:-1])
    for code, (product, rows) in enumerate(zip(columns.products, members, strict=False)):
        shop = totals.get(product)
        signs.append(scrapes.scrape_sign(bands[rows], columns.day[rows], shop) or inherited)
        stratum[rows] += scrapes.strata_of(bands[rows], signs[-1])
        if shop and (own := scrapes.shop_weights(bands[rows], ~columns.wordless[rows], shop)) is not None:
            weight[rows], weighted[code] = own, True
    return Sampling(tuple(signs), weighted, stratum, weight)
