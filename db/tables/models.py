"""Models trained here, and which model serves each task."""

from sqlalchemy import JSON, Column, DateTime, ForeignKey, LargeBinary, String, Table, Text

from db.tables.base import Id, metadata, now

model_versions = Table(
    "model_versions",
    metadata,
    Column("version", String(64), primary_key=True),
    Column("task", String(16), nullable=False),
    Column("name", Text, nullable=False),
    Column("owner_id", Id, ForeignKey("users.id"), nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("card", JSON, nullable=False),
    Column("detail", JSON, nullable=False),  # what its maker recorded, such as a comparison
    Column("meta", Text, nullable=False),
    Column("weights", LargeBinary, nullable=False),
)

# A stack for each task: the last row serves, and a rollback removes it. With none, the shipped model serves.
promotions = Table(
    "promotions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("task", String(16), nullable=False),
    Column("model", String(64), nullable=False),  # a stored version or a shipped model's name
)
