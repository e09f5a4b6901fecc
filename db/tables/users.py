"""People, and the record of what they did."""

from sqlalchemy import Column, DateTime, ForeignKey, String, Table, Text

from db.tables.base import Id, metadata, now

users = Table(
    "users",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("role", String(16), nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
)

audit_log = Table(
    "audit_log",
    metadata,
    Column("id", Id, primary_key=True),
    Column("time", DateTime, nullable=False, default=now),
    Column("user_id", Id, ForeignKey("users.id")),  # null when nobody is logged in
    Column("action", String(64), nullable=False),
    Column("subject", Text, nullable=False),
)
