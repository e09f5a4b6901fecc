"""Reviews that a program sends as values. They get the verdicts, and the identities, of a file of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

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
    # The reader doubts many ids, and one that a program names is meant. So it is given stand-ins.
    ids = {f"review-{place:016}": str(review.get("comment_id") or "") for place, review in enumerate(reviews)}
    rows = [{**review, "comment_id": stand_in} for review, stand_in in zip(reviews, ids, strict=True)]
    file = importing.preview(workspace, user, orjson.dumps(rows), "reviews.json", columns)
    own_ids = file.origins["comment_id"].map(lambda stand_in: _as_stored(ids.get(stand_in, "")))
    return replace(file, origins=file.origins.assign(comment_id=own_ids))


def _as_stored(comment_id: str) -> str:
    """Stored reviews are known by this form. A long id is as in a file, and a short one like no file's."""
    if not comment_id or len(comment_id) >= (7 if comment_id.isdecimal() else 16):
        return comment_id
    return comment_id.encode().hex().ljust(16, "f")
