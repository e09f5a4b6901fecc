"""The types that several routes share."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from fastapi import File, UploadFile
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from engine.limits import MAX_TEXT_LENGTH
from guandian.services.access import MAX_NAME_LENGTH
from guandian.services.items import MAX_PAGE_SIZE

T = TypeVar("T")

MAX_BATCH = 10_000
_STORABLE = r"^[^\x00]*$"  # PostgreSQL refuses a NUL


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def one_of(values: Iterable[str]) -> Any:
    """For a string whose values are known only at run time."""
    return Field(pattern=f"^({'|'.join(values)})$")


# pandas writes the stars of a column with a gap as 5.0. Text, and true, are no numbers.
WHOLE = BeforeValidator(_whole)
Moment = Annotated[datetime, AfterValidator(lambda stored: stored.replace(tzinfo=UTC))]
Id = Annotated[int, Field(ge=1, le=2**53 - 1)]
Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH, pattern=_STORABLE)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH, pattern=_STORABLE)]
Line = Annotated[str, Field(max_length=1000, pattern=_STORABLE)]
Batch = Annotated[list[T], Field(min_length=1, max_length=MAX_BATCH, fail_fast=True)]
Files = Annotated[list[UploadFile], File(min_length=1)]
Sentiment = Literal["positive", "neutral", "negative"]
Stance = Literal["support", "neutral", "oppose"]
Label = Literal["positive", "neutral", "negative", "support", "oppose"]


class Input(BaseModel):
    """A misspelt field is refused: ignored, it would give a wrong answer that looks right."""

    model_config = ConfigDict(extra="forbid")


class Output(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Paging(Input):
    page: int = Field(1, ge=1, le=1_000_000_000)
    size: int = Field(100, ge=1, le=MAX_PAGE_SIZE)

    def of(self, rows: Sequence[object], total: int | None = None) -> dict[str, object]:
        """This page of all the rows. With `total`, they are that page already."""
        if total is None:
            rows, total = rows[(self.page - 1) * self.size : self.page * self.size], len(rows)
        return {"items": rows, "total": total, "page": self.page, "size": self.size}


class Page(BaseModel, Generic[T]):
    items: list[T]
    total: int = Field(description="How many there are on all pages.")
    page: int
    size: int


class Results(BaseModel, Generic[T]):
    results: list[T] = Field(description="One for each input, in order.")


class Aspect(Output):
    """One opinion. `start` and `end` count Unicode code points of the text."""

    aspect: str
    polarity: str
    start: int
    end: int
