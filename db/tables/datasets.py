"""Datasets, who may see them, and the files that went into them."""

from sqlalchemy import JSON, Boolean, Column, DateTime, ForeignKey, Index, Integer, String, Table, Text, text

from db.tables.base import Id, metadata, now, reference

datasets = Table(
    "datasets",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", String(16), nullable=False),  # reviews or stance
    Column("owner_id", Id, ForeignKey("users.id"), nullable=False),
    Column("allow_training", Boolean, nullable=False),
    Column("size", Integer, nullable=False, default=0),
    Column("created_at", DateTime, nullable=False, default=now),
    Column("deleted_at", DateTime),
    Index(
        None,
        "owner_id",
        "name",
        unique=True,
        sqlite_where=text("deleted_at IS NULL"),
        postgresql_where=text("deleted_at IS NULL"),
    ),
    sqlite_autoincrement=True,  # an id in an old link must never come to mean another dataset
)

dataset_shares = Table(
    "dataset_shares",
    metadata,
    Column("dataset_id", Id, reference("datasets"), primary_key=True),
    Column("user_id", Id, reference("users"), primary_key=True),
)

# The shop's own counts of 好评, 中评 and 差评, of which a scrape is only a part.
shop_totals = Table(
    "shop_totals",
    metadata,
    Column("dataset_id", Id, reference("datasets"), primary_key=True),
    Column("product", Text, primary_key=True),  # empty for reviews that name no product
    Column("positive", Integer, nullable=False),
    Column("neutral", Integer, nullable=False),
    Column("negative", Integer, nullable=False),
)

imports = Table(
    "imports",
    metadata,
    Column("id", Id, primary_key=True),
    Column("dataset_id", Id, reference("datasets"), nullable=False, index=True),
    Column("job_id", Id, reference("jobs"), nullable=False, index=True),
    Column("file", Text, nullable=False),
    Column("rows", Integer, nullable=False),
    Column("imported", Integer, nullable=False, default=0),
    Column("duplicates", Integer, nullable=False, default=0),
    Column("placeholders", Integer, nullable=False, default=0),
    Column("rejected", Integer, nullable=False),
    Column("follow_ups", Integer, nullable=False, default=0),  # duplicates that brought a new follow-up
    Column("created_at", DateTime, nullable=False, default=now),
    Column("rejections", JSON, nullable=False),
)
