"""Reviews of an invented shop, for a first look."""

from pathlib import Path

from guandian.services import importing
from guandian.services.jobs import Job
from guandian.users import User
from guandian.workspace import Workspace

REVIEWS = Path(__file__).parents[1] / "samples" / "invented_reviews.csv"
DATASET = "虚构示例 Invented sample"


def load_sample_reviews(workspace: Workspace, user: User) -> Job:
    """Imports them as any file is imported, so a second time adds nothing."""
    file = importing.preview(workspace, user, REVIEWS.read_bytes(), REVIEWS.name)
    return importing.start_import(workspace, user, DATASET, [file])
