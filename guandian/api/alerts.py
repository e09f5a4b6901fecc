"""The route that tells a scraper which complaints have risen."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from guandian.api.admission import Acting
from guandian.api.shapes import Id, Output, Page, Paging
from guandian.services.insights import changes
from guandian.services.items import Filter

router = APIRouter(tags=["Alerts"])


class AlertQuery(Paging):
    dataset_id: Id


class Period(Output):
    first: date
    last: date


class Share(Output):
    """`count` of `size` reviews complain. `value` may be weighted, and lies between `low` and `high`."""

    count: int
    size: int
    value: float
    low: float
    high: float


class Alert(Output):
    issue: str = Field(description="With the period and the product, it finds the reviews in /items.")
    name: str
    name_zh: str
    product: str | None = Field(description="Null for all products together.")
    period: Period
    baseline: Period
    now: Share
    before: Share
    p_value: float
    ongoing: bool = Field(description="Whether the rise lasts to the latest reviews.")
    within_bands: bool = Field(description="For a tab-by-tab scrape, shares are at the same mix of stars.")


@router.get("/alerts", response_model=Page[Alert])
def list_alerts(acting: Acting, query: Annotated[AlertQuery, Query()]) -> object:
    """Complaints that rose by more than chance, those that still last first. Reviews need their times."""
    found = changes.alerts(*acting, Filter((query.dataset_id,)))
    return query.of([vars(alert) | {"name": alert.name.en, "name_zh": alert.name.zh} for alert in found])
