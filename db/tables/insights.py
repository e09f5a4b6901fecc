"""Merchants' own topics, and what screening a dataset's texts found."""

from sqlalchemy import JSON, Column, Index, String, Table, Text

from db.tables.base import Id, metadata, reference

topics = Table(
    "topics",
    metadata,
    Column("user_id", Id, reference("users"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("keywords", JSON, nullable=False),
)

# Near-identical reviews. A cluster goes by the id of its first member.
copies = Table(
    "copies",
    metadata,
    Column("item_id", Id, reference("items"), primary_key=True, autoincrement=False),
    Column("cluster", Id, nullable=False),
    Index(None, "cluster"),
)

hazards = Table(
    "hazards",
    metadata,
    Column("item_id", Id, reference("items"), primary_key=True),
    Column("hazard", String(32), primary_key=True),
    sqlite_with_rowid=False,
)
