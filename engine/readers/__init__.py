"""Reads the files that users bring."""

from engine.readers.encoding import decode
from engine.readers.results import Columns, LabelledFile, Rejected, ReviewFile, Totals

__all__ = ["Columns", "LabelledFile", "Rejected", "ReviewFile", "Totals", "decode"]
