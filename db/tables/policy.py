"""Libraries of official documents, and the drafts that are checked against them."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Date,
    DateTime,
    ForeignKey,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from db.tables.base import Id, metadata, now, reference

libraries = Table(
    "libraries",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("owner_id", Id, ForeignKey("users.id"), nullable=False),
    Column("sample", Boolean, nullable=False),
    Column("revision", String(32), nullable=False),  # random, so that a restored store never repeats one
    UniqueConstraint("owner_id", "name"),
    sqlite_autoincrement=True,
)

library_shares = Table(
    "library_shares",
    metadata,
    Column("library_id", Id, reference("libraries"), primary_key=True),
    Column("user_id", Id, reference("users"), primary_key=True),
)

# As read or edited. What other documents do to one (repeal it, replace it) is worked out on loading.
documents = Table(
    "documents",
    metadata,
    Column("id", Id, primary_key=True),
    Column("library_id", Id, reference("libraries"), nullable=False),
    Column("identity", String(64), nullable=False),  # equal for two copies of one document
    Column("digest", String(64), nullable=False),  # of all that was read, before any edit
    Column("title", Text, nullable=False),
    Column("issuer", Text, nullable=False),
    Column("number", Text, nullable=False),
    Column("kind", String(16), nullable=False),
    Column("territory", JSON, nullable=False),
    Column("issued", Date),
    Column("effective", Date),
    Column("repealed", Date),
    Column("status", String(16), nullable=False),
    Column("repeals", JSON, nullable=False),
    Column("added_at", DateTime, nullable=False, default=now),
    Column("clauses", Text, nullable=False),  # JSON, left for the caller to parse quickly
    Column("text", Text, nullable=False),
    UniqueConstraint("library_id", "identity"),
    sqlite_autoincrement=True,
)

drafts = Table(
    "drafts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("title", Text, nullable=False),
    Column("owner_id", Id, ForeignKey("users.id"), nullable=False, index=True),
    sqlite_autoincrement=True,
)

draft_shares = Table(
    "draft_shares",
    metadata,
    Column("draft_id", Id, reference("drafts"), primary_key=True),
    Column("user_id", Id, reference("users"), primary_key=True),
)

# One run over one wording of a draft. It quotes all that it rests on, and so outlives its library.
checks = Table(
    "checks",
    metadata,
    Column("id", Id, primary_key=True),
    Column("draft_id", Id, reference("drafts"), nullable=False, index=True),
    Column("library_id", Id, ForeignKey("libraries.id", ondelete="SET NULL")),
    Column("conflicts", Integer, nullable=False),
    Column("doubts", Integer, nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("text", Text, nullable=False),
    Column("review", JSON, nullable=False),
    sqlite_autoincrement=True,
)

# A decision belongs to the draft, so it holds in every run that makes the same finding.
decisions = Table(
    "decisions",
    metadata,
    Column("draft_id", Id, reference("drafts"), primary_key=True),
    Column("finding", String(32), primary_key=True),
    Column("outcome", String(16), nullable=False),
    Column("note", Text, nullable=False),
    Column("user_id", Id, ForeignKey("users.id"), nullable=False),
)
