"""Routes that list the models, and change the one in use."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from engine.cards import ModelCard
from engine.labels import Task
from guandian.api.admission import Acting
from guandian.api.shapes import Input, Moment, Name, Output, Page, Paging
from guandian.services import models

router = APIRouter(tags=["Models"])


class Model(Output):
    key: str = Field(description="What chooses it in other routes.")
    version: str
    task: Task
    active: bool
    owner: str | None = Field(description="Null for a shipped model.")
    created_at: Moment | None
    card: ModelCard


class Promotion(Input):
    model: Name = Field(examples=["default"])


class Rollback(Input):
    task: Task


class Rescoring(Output):
    job_id: int | None = Field(description="The job that scores stored items again, if any need it.")


@router.get("/models", response_model=Page[Model])
def list_models(acting: Acting, paging: Annotated[Paging, Query()]) -> object:
    """Your own, those in use and the shipped ones."""
    return paging.of(models.list_versions(*acting, shipped=True))


@router.post("/models/promote", response_model=Rescoring)
def promote(acting: Acting, given: Promotion) -> object:
    """Puts a model in use for everyone. For administrators."""
    job = models.promote(*acting, given.model)
    return {"job_id": job and job.id}


@router.post("/models/roll-back", response_model=Rescoring)
def roll_back(acting: Acting, given: Rollback) -> object:
    """Goes back to the model that the task had before. For administrators."""
    job = models.roll_back(*acting, given.task)
    return {"job_id": job and job.id}
