"""Routes that bring reviews in, and follow the jobs that store and score them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from engine.readers import Columns, ReviewFile
from engine.writers import MEDIA_TYPES
from guandian.api.admission import Acting
from guandian.api.shapes import WHOLE, Batch, Files, Id, Input, Line, Moment, Name, Output, Page, Paging, Text
from guandian.services import importing, jobs, posted_reviews

router = APIRouter(tags=["Import and jobs"])

DatasetName = Annotated[Name, Query(description="One of your own datasets. It is made if it is new.")]


class Review(Input):
    text: Text = Field(examples=["果子很甜，下次还买"])
    rating: Annotated[int, Field(ge=1, le=5, strict=True), WHOLE] | None = None
    time: Line | None = Field(None, description="China's time, unless it names a zone.")
    product: Line | None = None
    sku: Line | None = None
    follow_up: Text | None = None
    comment_id: Line | None = Field(None, description="The shop's own id, by which a repeat is known.")
    nickname: Line | None = Field(None, description="Helps to know a repeat, and is not stored.")


class Reviews(Input):
    reviews: Batch[Review]


class Imported(Output):
    """Once the job is done, `imported`, `duplicates`, `placeholders` and `rejected` add up to `rows`."""

    id: int
    file: str
    rows: int
    imported: int
    duplicates: int
    placeholders: int
    rejected: int


class Job(Output):
    id: int
    kind: str
    dataset_id: int | None
    state: Literal["queued", "running", "done", "failed", "cancelled"]
    finished: bool
    fraction: float
    message: str | None = Field(description="Why it failed, or what it is doing.")
    created_at: Moment
    imports: list[Imported]


class Started(Job):
    notes: list[str] = Field(description="Cells that could not be read, such as a date of no known form.")


def described(acting: Acting, job: jobs.Job) -> dict[str, object]:
    reports = importing.import_reports(*acting, job_id=job.id) if job.kind == "import" else []
    message = job.message and job.message.en
    return vars(job) | {
        "finished": job.finished,
        "fraction": job.fraction,
        "message": message,
        "imports": reports,
    }


def _start(acting: Acting, dataset: str, files: list[ReviewFile]) -> object:
    job = importing.start_import(*acting, dataset, files)
    return described(acting, job) | {"notes": [note.en for file in files for note in file.notes]}


@router.post("/import", response_model=Started, status_code=202)
def import_reviews(acting: Acting, dataset: DatasetName, given: Reviews) -> object:
    """Adds those reviews that are new, and scores them. Follow the job at /jobs/{job_id}."""
    rows = [review.model_dump() for review in given.reviews]
    return _start(acting, dataset, [posted_reviews.as_file(*acting, rows)])


@router.post("/import/files", response_model=Started, status_code=202)
def import_files(
    acting: Acting,
    dataset: DatasetName,
    files: Files,
    text_column: Annotated[Line | None, Query(description="Default: it is found.")] = None,
) -> object:
    """The same for files as a scraper saved them. If one cannot be read, none is imported."""
    columns = Columns(text=text_column)
    read = [importing.preview(*acting, each.file.read(), each.filename or "file", columns) for each in files]
    return _start(acting, dataset, read)


@router.get(
    "/imports/{import_id}/rejected",
    response_class=Response,
    responses={200: {"content": {MEDIA_TYPES["csv"]: {}}}},
)
def rejected_rows(acting: Acting, import_id: Id) -> Response:
    """The rows of one file that were not read, each with its reason."""
    return Response(importing.rejected_rows(*acting, import_id, "en"), media_type=MEDIA_TYPES["csv"])


@router.get("/jobs", response_model=Page[Job])
def list_jobs(acting: Acting, paging: Annotated[Paging, Query()]) -> object:
    """Your latest hundred jobs, the newest first."""
    return paging.of([described(acting, job) for job in jobs.list_jobs(*acting)])


@router.get("/jobs/{job_id}", response_model=Job)
def get_job(acting: Acting, job_id: Id) -> object:
    return described(acting, jobs.get_job(*acting, job_id))


@router.post("/jobs/{job_id}/cancel", response_model=Job)
def cancel_job(acting: Acting, job_id: Id) -> object:
    """What the job has stored is kept."""
    return described(acting, jobs.cancel_job(*acting, job_id))
