"""How a dataset's labelling is shared out, and who has been handed which item."""

from sqlalchemy import Boolean, Column, DateTime, ForeignKey, Index, Integer, String, Table, Text

from db.tables.base import Id, metadata, now, reference

labelling_plans = Table(
    "labelling_plans",
    metadata,
    Column("dataset_id", Id, reference("datasets"), primary_key=True),
    Column("overlap", Integer, nullable=False),  # the percentage of items that go to several people
    Column("readers", Integer, nullable=False),  # how many people each of those goes to
    Column("guidelines", Text, nullable=False),
)

# One person at work on one task of one dataset.
desks = Table(
    "desks",
    metadata,
    Column("id", Id, primary_key=True),
    Column("dataset_id", Id, reference("datasets"), nullable=False),
    Column("task", String(16), nullable=False),
    Column("user_id", Id, reference("users"), nullable=False),
    Column("scope", String(64), nullable=False),  # a digest of the queue that the held items came from
    Column("dealt", Integer, nullable=False),
    Column("batch_id", Id, ForeignKey("label_batches.id")),  # the labels of this sitting
    Column("active_at", DateTime, nullable=False, default=now),
    Index(None, "dataset_id", "task", "user_id", unique=True),
)

assignments = Table(
    "assignments",
    metadata,
    Column("desk_id", Id, reference("desks"), primary_key=True),
    Column("item_id", Id, reference("items"), primary_key=True, index=True),
    Column("position", Integer, nullable=False),
    Column("queue", String(16), nullable=False),
    Column("drawn", Boolean, nullable=False),  # at random, to be shown without a suggestion
    Column("held", Boolean, nullable=False),
    Column("outcome", String(16)),  # labelled or skipped
)
