"""The tasks, their labels and the aspects of a product."""

from typing import Literal, NamedTuple

Task = Literal["sentiment", "stance", "opinions"]

# Each runs from against to in favour: a model's `score` sets its last label against its first.
SENTIMENTS = ("negative", "neutral", "positive")
STANCES = ("oppose", "neutral", "support")

ASPECTS = (
    "quality",
    "taste",
    "logistics",
    "packaging",
    "price",
    "quantity",
    "service",
    "appearance",
    "performance",
    "smell",
    "size",
    "authenticity",
)


class Opinion(NamedTuple):
    """What `text[start:end]` says about one aspect. `polarity` is one of SENTIMENTS."""

    aspect: str
    polarity: str
    start: int
    end: int
