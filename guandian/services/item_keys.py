"""The two numbers by which a stored item is found again. Stores hold them, so a change needs a migration."""

import hashlib

from engine.privacy import mask
from engine.text import split_key


def as_key(digest: bytes) -> int:
    """The 64 bits that a database's integer holds. Two of a million items clash once in 40 million."""
    return int.from_bytes(digest[:8], signed=True)


def text_key(text: str) -> int:
    """Equal for repeats of a text, and for the masked form that an export gives it."""
    return as_key(hashlib.sha256(split_key(mask(text)).encode()).digest())
