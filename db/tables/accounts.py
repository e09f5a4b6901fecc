"""Passwords, and the secrets that stand in for them. No secret is stored, only its hash."""

from sqlalchemy import Boolean, Column, DateTime, String, Table, Text

from db.tables.base import Id, metadata, now, reference

# A user with no account is only a name that labels were given under.
accounts = Table(
    "accounts",
    metadata,
    Column("user_id", Id, reference("users"), primary_key=True, autoincrement=False),
    Column("password_hash", Text, nullable=False),
    Column("enabled", Boolean, nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
)

login_sessions = Table(
    "login_sessions",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("user_id", Id, reference("users"), nullable=False, index=True),
    Column("expires_at", DateTime, nullable=False),
)

# Written before the password is checked and removed if it was right, so that parallel guesses count too.
login_attempts = Table(
    "login_attempts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", String(64), nullable=False),  # a hash: people type their password there by mistake
    Column("address", Text, nullable=False),
    Column("time", DateTime, nullable=False, default=now),
)

api_tokens = Table(
    "api_tokens",
    metadata,
    Column("id", Id, primary_key=True),
    Column("digest", String(64), nullable=False, unique=True),
    Column("user_id", Id, reference("users"), nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("used_at", DateTime),
    sqlite_autoincrement=True,  # a revoked token's number must never come to mean another
)
