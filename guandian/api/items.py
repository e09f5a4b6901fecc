"""Routes that read, label and export what is stored."""

from contextlib import ExitStack
from datetime import date, datetime
from functools import partial
from tempfile import TemporaryFile, gettempdir
from typing import Annotated, Literal

from fastapi import APIRouter, BackgroundTasks, Query
from fastapi.responses import StreamingResponse
from pydantic import Field, Strict, WithJsonSchema

from engine.issues import issues
from engine.labels import ASPECTS
from engine.limits import MEGABYTE
from engine.writers import MEDIA_TYPES, Format
from guandian.api.admission import Acting
from guandian.api.shapes import (
    WHOLE,
    Aspect,
    Batch,
    Id,
    Input,
    Label,
    Line,
    Moment,
    Output,
    Page,
    Paging,
    Sentiment,
    one_of,
)
from guandian.services import datasets, export, items, labels
from guandian.store_errors import needing_room

router = APIRouter(tags=["Items and labels"])


class Dataset(Output):
    id: int
    name: str
    kind: Literal["reviews", "stance"]
    owner: str
    size: int
    allow_training: bool
    created_at: Moment


class Selection(Input):
    """All of these must hold. One that takes a list may be repeated, and any of its values will do."""

    dataset_id: Id
    label: list[Label] = Field([])
    rating: list[Annotated[int, Field(ge=1, le=5)]] = Field([])
    product: list[Line] = Field([])
    sku: list[Line] = Field([])
    since: date | None = None
    until: date | None = Field(None, description="That day included.")
    search: Line = Field("", max_length=items.MAX_SEARCH_LENGTH, description="Words that must all occur.")
    aspect: Annotated[str, one_of(ASPECTS)] | None = None
    polarity: Sentiment | None = Field(None, description="Of an opinion on that aspect.")
    issue: Annotated[str, one_of(issues())] | None = Field(None, description="As an alert names it.")
    corrected: bool | None = Field(None, description="Whether a person gave the label.")

    def chosen(self) -> items.Filter:
        single = {"since", "until", "search", "aspect", "polarity", "issue", "corrected"}
        return items.Filter(
            datasets=(self.dataset_id,),
            labels=tuple(self.label),
            ratings=tuple(self.rating),
            products=tuple(self.product),
            skus=tuple(self.sku),
            **self.model_dump(include=single),
        )


class Listing(Selection, Paging):
    sort: Annotated[str, one_of(items.SORTS)] = "imported"


class Export(Selection):
    format: Format = "jsonl"


class Item(Output):
    """A review, or a sentence with a target. Phone and order numbers are masked."""

    id: int
    text: str
    target: str | None
    rating: int | None
    time: Annotated[datetime, WithJsonSchema({"type": "string"})] | None = Field(
        description="China's time, in ISO form with no zone."
    )
    product: str | None
    sku: str | None
    placeholder: bool
    label: Label | None = Field(description="People's label if there is one, else the model's.")
    predicted: Label | None
    corrected: bool
    confidence: float | None
    score: float | None
    aspects: list[Aspect]
    follow_up: str | None
    follow_up_label: Label | None
    follow_up_score: float | None
    follow_up_aspects: list[Aspect]


class ItemLabel(Input):
    item_id: Annotated[Id, Strict(), WHOLE]
    label: Label


class Labels(Input):
    labels: Batch[ItemLabel]


class Labelled(Output):
    batch_id: int
    labelled: int = Field(description="Placeholders take no label, and are not counted.")


class Withdrawn(Output):
    withdrawn: int


class GivenLabel(Output):
    user: str
    task: str
    value: str | None = Field(description="Null for an undo.")
    method: str
    adjudicated: bool
    batch_id: int | None
    created_at: Moment
    stands: bool


@router.get("/datasets", response_model=Page[Dataset])
def list_datasets(acting: Acting, paging: Annotated[Paging, Query()]) -> object:
    """Your own and those shared with you, the newest first."""
    return paging.of(datasets.list_datasets(*acting))


@router.get("/items", response_model=Page[Item])
def list_items(acting: Acting, query: Annotated[Listing, Query()]) -> object:
    found = items.list_items(*acting, query.chosen(), query.sort, query.page - 1, query.size)
    return query.of([export.as_record(item) for item in found.items], found.total)


@router.get("/items/{item_id}", response_model=Item)
def get_item(acting: Acting, item_id: Id) -> object:
    return export.as_record(items.get_item(*acting, item_id))


@router.get("/items/{item_id}/labels", response_model=Page[GivenLabel])
def label_history(acting: Acting, item_id: Id, paging: Annotated[Paging, Query()]) -> object:
    """Every label that people gave the item, the oldest first."""
    return paging.of(labels.label_history(*acting, item_id))


@router.post("/labels", response_model=Labelled)
def add_labels(acting: Acting, given: Labels) -> object:
    """Labels items in your name, as one batch."""
    batch = labels.label_items(*acting, {each.item_id: each.label for each in given.labels})
    return {"batch_id": batch.id, "labelled": batch.count}


@router.post("/labels/{batch_id}/withdraw", response_model=Withdrawn)
def withdraw_labels(acting: Acting, batch_id: Id) -> object:
    """Undoes a batch: your own or, for a reviewer, anyone's."""
    return {"withdrawn": labels.withdraw_batch(*acting, batch_id)}


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
def export_items(
    acting: Acting, query: Annotated[Export, Query()], after: BackgroundTasks
) -> StreamingResponse:
    """All the chosen items in one file."""
    # Written out first, so that a failure is an error and never a file that ends early.
    with needing_room(gettempdir()), ExitStack() as cleanup:
        file = cleanup.enter_context(TemporaryFile())
        export.write_items(*acting, query.chosen(), file, query.format)
        file.flush()
        after.add_task(cleanup.pop_all().close)
    headers = {
        "Content-Length": str(file.seek(0, 2)),
        "Content-Disposition": f'attachment; filename="dataset-{query.dataset_id}.{query.format}"',
    }
    file.seek(0)
    return StreamingResponse(iter(partial(file.read, MEGABYTE), b""), 200, headers, MEDIA_TYPES[query.format])
