"""Reads the files that users bring.

The functions load on first use: they need pandas, and the package's other modules do not.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.readers.results import Columns, LabelledFile, Rejected, ReviewFile, Totals

if TYPE_CHECKING:
    from engine.readers.encoding import decode
    from engine.readers.identity import identities, identities_with, text_identities
    from engine.readers.labelled import read_labelled
    from engine.readers.reviews import read_reviews
    from engine.readers.texts import is_placeholder

__all__ = [
    "Columns",
    "LabelledFile",
    "Rejected",
    "ReviewFile",
    "Totals",
    "decode",
    "identities",
    "identities_with",
    "is_placeholder",
    "read_labelled",
    "read_reviews",
    "text_identities",
]

_MODULES = {
    "decode": "encoding",
    "identities": "identity",
    "identities_with": "identity",
    "read_labelled": "labelled",
    "read_reviews": "reviews",
    "is_placeholder": "texts",
    "text_identities": "identity",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
