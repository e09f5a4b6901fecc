"""Reviews that a program sends as values. They get the verdicts, and the identities, of a file of them."""

from collections.abc import Mapping, Sequence

import orjson

from engine.readers import Columns, ReviewFile
from guandian.services import importing, scoring
from guandian.services.review_verdicts import ReviewVerdict, review_verdicts
from guandian.users import User
from guandian.workspace import Workspace

_COLUMNS = ("text", "rating", "time", "product", "follow_up")


def score_reviews(
    workspace: Workspace, user: User, texts: Sequence[str], model: str | None = None, aspects: bool = True
) -> list[ReviewVerdict]:
    return review_verdicts(
        texts, lambda own: scoring.score_texts(workspace, user, own, model, aspects), aspects
    )


def as_file(workspace: Workspace, user: User, reviews: Sequence[Mapping[str, object]]) -> ReviewFile:
    """Each field is what its name says. The reader is not left to guess from the content."""
    used = {name for review in reviews for name, value in review.items() if value is not None}
    named = {name: name if name in used else "" for name in _COLUMNS}
    columns = Columns(**named, sku=("sku",) if "sku" in used else ())
    rows = [{**review, "comment_id": _lengthened(str(review.get("comment_id") or ""))} for review in reviews]
    return importing.preview(workspace, user, orjson.dumps(rows), "reviews.json", columns)


def _lengthened(comment_id: str) -> str:
    """In a file a short id is taken for a row number, and ignored. One that a program names is meant."""
    if not comment_id or len(comment_id) >= (7 if comment_id.isdecimal() else 16):
        return comment_id
    return comment_id.encode().hex().ljust(16, "f")
