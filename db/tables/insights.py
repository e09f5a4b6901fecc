"""Merchants' own topics, and what was found in reviews besides their opinions."""

from sqlalchemy import JSON, Boolean, Column, Index, Integer, String, Table, Text

from db.tables.base import Id, metadata, reference

topics = Table(
    "topics",
    metadata,
    Column("user_id", Id, reference("users"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("keywords", JSON, nullable=False),
)

# Each issue that an item complains of. They are written with its effective opinions.
complaints = Table(
    "complaints",
    metadata,
    Column("item_id", Id, reference("items"), primary_key=True),
    Column("issue", String(32), primary_key=True),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("follow_up", Boolean, nullable=False),  # the offsets are into the follow-up
    Index(None, "issue", "item_id"),
    sqlite_with_rowid=False,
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
