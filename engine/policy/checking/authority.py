"""Which documents bind a draft, and which of them prevails."""

from collections.abc import Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray

from engine.policy.documents import Document, title_key


def precedence(document: Document) -> tuple[int, int, int]:
    """Sorts the prevailing document first: by rank, then the wider territory, then the newer."""
    # Ministry and local 规章 rank equally, though a ministry's territory is the wider.
    depth = 0 if document.kind.endswith("规章") and len(document.territory) < 2 else len(document.territory)
    return document.rank, depth, -(document.start or date.min).toordinal()


def outranks(draft: Document, other: Document) -> bool:
    """Whether the draft would prevail, so that a difference is for people to settle."""
    return not draft.loose and draft.rank < other.rank


def jurisdictions(
    draft: Document, documents: Sequence[Document], day: date
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which documents apply where and when the draft will, and which are in force only in other regions."""
    replaced = draft.keys | {title_key(repeal.title) for repeal in draft.repeals}

    def counts(document: Document) -> bool:
        own = bool(document.keys & replaced) and draft.covers(document.territory)
        return document.in_force(day) and not (own and draft.rank <= document.rank)

    live = np.array([counts(document) for document in documents], dtype=np.bool_)
    here = np.array([document.covers(draft.territory) for document in documents], dtype=np.bool_)
    return live & here, live & ~here
