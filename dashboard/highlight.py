"""Marks stretches of a text, given as offsets into it."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from markupsafe import Markup

if TYPE_CHECKING:
    from engine.explanation import Span

Weight = Literal["contribution", "attention"]

# Marking every word a little would hide the few that matter.
_FAINTEST = 0.2
_PUNCTUATION = "，。、；：,.;:"


class Mark(NamedTuple):
    start: int
    end: int
    tone: str
    strength: float = 1.0
    title: str = ""


def marked(text: str, marks: Iterable[Mark]) -> Markup:
    """The text, escaped, with its marks. Where marks overlap, the one that starts first keeps the overlap."""
    tag = Markup('<mark class="gd-mark gd-{}" style="--strength:{:.2f}" title="{}">{}</mark>')
    pieces: list[str] = []
    done = 0
    for mark in sorted(marks):
        start = max(mark.start, done)
        if start < mark.end:
            pieces += (
                text[done:start],
                tag.format(mark.tone, mark.strength, mark.title, text[start : mark.end]),
            )
            done = mark.end
    return Markup().join([*pieces, text[done:]])


def found(text: str, search: str) -> list[Mark]:
    """Marks for the words of a search."""
    hits = (hit for word in search.split() for hit in re.finditer(re.escape(word), text, re.IGNORECASE))
    return [Mark(*hit.span(), "warning") for hit in hits]


def explained(
    text: str, spans: Sequence["Span"], by: Weight = "contribution", over: Sequence[Mark] = ()
) -> Markup:
    """Shades each word by its weight against the heaviest, except where one of the marks `over` lies."""
    spans = [span for span in spans if text[span.start : span.end].strip(_PUNCTUATION)]
    weights = [getattr(span, by) for span in spans]
    heaviest = max(map(abs, weights), default=0.0)
    marks = list(over)
    for span, weight in zip(spans, weights, strict=True):
        covered = any(mark.start < span.end and span.start < mark.end for mark in over)
        if abs(weight) > _FAINTEST * heaviest and not covered:
            tone = "warning" if by == "attention" else "positive" if weight > 0 else "negative"
            title = f"{weight:.0%}" if by == "attention" else f"{weight:+.2%}"
            marks.append(Mark(span.start, span.end, tone, abs(weight) / heaviest, title))
    return marked(text, marks)
