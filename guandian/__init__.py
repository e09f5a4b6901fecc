"""Opinions in Chinese text.

    from guandian import explain, score, stance

    score(["物流很快，就是果子太小"])[0].opinions
    stance(["禁止破坏湿地"], "湿地")[0].label

Each function uses the model in use in this machine's store, if there is a store, and makes none.
`model` takes a shipped model's name, a stored version or a folder. Models load on the first call.
"""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.explanation import Explanation
    from guandian.services.review_verdicts import ReviewVerdict
    from guandian.services.verdicts import Verdict

__all__ = ["explain", "score", "stance"]


def score(
    texts: str | Iterable[str], model: str | None = None, aspects: bool = True
) -> "list[ReviewVerdict]":
    """The sentiment of each review, and with `aspects` its opinions.

    A placeholder, which the shop wrote for a silent shopper, and an empty or missing text get None.
    """
    from guandian.services.review_verdicts import review_verdicts
    from guandian.services.shipped_models import local_classifier, local_tagger
    from guandian.services.verdicts import text_verdicts

    judge = partial(text_verdicts, local_classifier("sentiment", model), local_tagger() if aspects else None)
    return review_verdicts(_listed(texts), judge, aspects)


def stance(
    sentences: str | Iterable[str], targets: str | Iterable[str], model: str | None = None
) -> "list[Verdict]":
    """Each sentence's stance toward its own target, or toward the one target given."""
    from guandian.services.shipped_models import local_classifier
    from guandian.services.verdicts import text_verdicts

    sentences = _listed(sentences)
    each = [targets] * len(sentences) if isinstance(targets, str) else _listed(targets)
    return text_verdicts(local_classifier("stance", model), None, sentences, each)


def explain(text: str, target: str | None = None, model: str | None = None) -> "Explanation":
    """The verdict on one text, with each word's attention and contribution. With a target, its stance."""
    from guandian.services.shipped_models import local_classifier
    from guandian.services.verdicts import checked_explanation

    return checked_explanation(
        local_classifier("sentiment" if target is None else "stance", model), text, target
    )


def _listed(texts: str | Iterable[str]) -> list[str]:
    """pandas gives NaN for an empty cell, and a scraper half an emoji where a site cut a text short."""
    given = [texts] if isinstance(texts, str) else texts
    return [text.encode(errors="replace").decode() if isinstance(text, str) else "" for text in given]
