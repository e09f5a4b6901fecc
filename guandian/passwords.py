"""Hashing what must not be stored: passwords slowly, and random secrets quickly."""

import hashlib
import secrets
import threading
from functools import cache
from unicodedata import normalize

from pwdlib import PasswordHash

from engine.errors import UserError

SHORTEST, LONGEST = 8, 256

_ARGON2 = PasswordHash.recommended()
_TURNS = threading.BoundedSemaphore(2)  # each hash takes 64 MB, and anyone may ask for one by logging in


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise UserError(
            f"Choose a password of {SHORTEST} to {LONGEST} characters.",
            f"密码须为 {SHORTEST} 到 {LONGEST} 个字符。",
        )
    with _TURNS:
        return _ARGON2.hash(_as_bytes(password))


def matches(password: str, stored: str | None) -> bool:
    """With no stored hash it takes just as long, so that the time does not tell which names exist."""
    against = stored or _nobodys_hash()
    with _TURNS:
        return _ARGON2.verify(_as_bytes(password), against) and stored is not None


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return hashlib.sha256(_as_bytes(secret)).hexdigest()


def _as_bytes(typed: str) -> bytes:
    """A Chinese input method may be typing full-width letters, and a password field hides that."""
    return normalize("NFKC", typed).encode(errors="surrogatepass")


@cache
def _nobodys_hash() -> str:
    return hash_password(new_secret())
