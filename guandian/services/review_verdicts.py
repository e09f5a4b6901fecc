"""Verdicts on reviews that come as bare texts, some of which no shopper wrote."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine import readers
from engine.labels import Opinion
from guandian.services.verdicts import Verdict


@dataclass(frozen=True)
class ReviewVerdict:
    """A placeholder and an empty text have none. `opinions` is None where they were not asked for."""

    label: str | None
    confidence: float | None
    score: float | None
    placeholder: bool
    opinions: tuple[Opinion, ...] | None

    @property
    def aspects(self) -> tuple[Opinion, ...] | None:
        """The opinions, under the name that they have in JSON."""
        return self.opinions


def review_verdicts(
    texts: Sequence[str], judge: Callable[[list[str]], list[Verdict]], aspects: bool
) -> list[ReviewVerdict]:
    """`judge` is given only the texts that shoppers wrote themselves."""
    placeholders = readers.is_placeholder(texts).tolist()
    own = [place for place, text in enumerate(texts) if text.strip() and not placeholders[place]]
    found = [ReviewVerdict(None, None, None, each, () if aspects else None) for each in placeholders]
    for place, each in zip(own, judge([texts[place] for place in own]), strict=True):
        found[place] = ReviewVerdict(each.label, each.confidence, each.score, False, each.opinions)
    return found
