"""Reviews that a program sends as values. They get the verdicts, and the identities, of a file of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import orjson

from engine import readers
from engine.labels import Opinion
from engine.readers import Columns, ReviewFile
from guandian.services import importing, scoring
from guandian.users import User
from guandian.workspace import Workspace

_COLUMNS = ("text", "rating", "time", "product", "follow_up")


@dataclass(frozen=True)
class ReviewVerdict:
    """A placeholder and an empty text have none. `aspects` is None where they were not asked for."""

    label: str | None
    confidence: float | None
    score: float | None
    placeholder: bool
    aspects: tuple[Opinion, ...] | None


def score_reviews(
    workspace: Workspace, user: User, texts: Sequence[str], model: str | None = None, aspects: bool = True
) -> list[ReviewVerdict]:
    placeholders = readers.is_placeholder(texts).tolist()
    own = [place for place, text in enumerate(texts) if text.strip() and not placeholders[place]]
    found = [ReviewVerdict(None, None, None, each, () if aspects else None) for each in placeholders]
    verdicts = scoring.score_texts(workspace, user, [texts[place] for place in own], model, aspects)
    for place, verdict in zip(own, verdicts, strict=True):
        found[place] = ReviewVerdict(
            verdict.label, verdict.confidence, verdict.score, False, verdict.opinions
        )
    return found


def as_file(workspace: Workspace, user: User, reviews: Sequence[Mapping[str, object]]) -> ReviewFile:
    """Each field is what its name says. The reader is not left to guess from the content."""
    used = {name for review in reviews for name, value in review.items() if value is not None}
    named = {name: name if name in used else "" for name in _COLUMNS}
    columns = Columns(**named, sku=("sku",) if "sku" in used else ())
    return importing.preview(workspace, user, orjson.dumps(reviews), "reviews.json", columns)
