"""Items, what models and people said of them, and the verdict that follows from both."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    SmallInteger,
    String,
    Table,
    Text,
    text,
)

from db.tables.base import Id, metadata, now, reference

# The texts come last, so that a scan for a chart never has to step over them.
items = Table(
    "items",
    metadata,
    Column("id", Id, primary_key=True),
    Column("dataset_id", Id, reference("datasets"), nullable=False, index=True),
    Column("identity", BigInteger, nullable=False),  # a keyed hash, so its order is also a random draw
    Column("text_key", BigInteger, nullable=False),  # the same for repeats of a text, in every store
    Column("placeholder", Boolean, nullable=False),
    Column("rating", SmallInteger),
    Column("time", DateTime),  # as the shop gave it, with no zone
    Column("day", Date),
    Column("label", String(16)),  # the effective label
    Column("label_source", String(16), nullable=False, server_default="model"),
    Column("opinions_source", String(16), nullable=False, server_default="model"),
    Column("predicted", String(16)),
    Column("confidence", Double),
    Column("score", Double),
    Column("follow_up_label", String(16)),
    Column("follow_up_score", Double),
    Column("model_version", String(64)),  # null while the item waits to be scored
    Column("tagger_version", String(64)),
    Column("product", Text),
    Column("sku", Text),
    Column("target", Text),
    Column("text", Text, nullable=False),
    Column("follow_up", Text),
    Index(None, "dataset_id", "identity", unique=True),
    Index(None, "dataset_id", "label"),
    Index(None, "dataset_id", "time"),
    Index(
        None,
        "dataset_id",
        "confidence",
        sqlite_where=text("confidence IS NOT NULL"),
        postgresql_where=text("confidence IS NOT NULL"),
    ),
    sqlite_autoincrement=True,
)

# A classifier fills label to follow_up_score; an opinion tagger fills `opinions`.
predictions = Table(
    "predictions",
    metadata,
    Column("item_id", Id, reference("items"), primary_key=True),
    Column("version", String(64), primary_key=True),
    Column("label", String(16)),
    Column("confidence", Double),
    Column("score", Double),
    Column("follow_up_label", String(16)),
    Column("follow_up_score", Double),
    Column("opinions", JSON(none_as_null=True)),  # [[aspect, polarity, start, end, in the follow-up], ...]
    sqlite_with_rowid=False,
)

label_batches = Table(
    "label_batches",
    metadata,
    Column("id", Id, primary_key=True),
    Column("user_id", Id, ForeignKey("users.id"), nullable=False),
    Column("method", String(16), nullable=False),
    Column("created_at", DateTime, nullable=False, default=now),
)

# Only ever appended to. A row with `undoes` has no value, and cancels the row that it names.
labels = Table(
    "labels",
    metadata,
    Column("id", Id, primary_key=True),
    Column("item_id", Id, reference("items"), nullable=False, index=True),
    Column("user_id", Id, ForeignKey("users.id"), nullable=False, index=True),
    Column("task", String(16), nullable=False),
    Column("value", Text),  # a label; for opinions, the item's whole list as sorted JSON
    Column("method", String(16), nullable=False),
    Column("adjudicated", Boolean, nullable=False, default=False),
    Column("batch_id", Id, ForeignKey("label_batches.id"), index=True),
    Column("undoes", Id, reference("labels"), unique=True),
    Column("created_at", DateTime, nullable=False, default=now),
)

# The effective opinions: people's where they gave any, else the tagger's.
opinions = Table(
    "opinions",
    metadata,
    Column("item_id", Id, reference("items"), primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("aspect", String(32), nullable=False),
    Column("polarity", String(16), nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("follow_up", Boolean, nullable=False),  # the offsets are into the follow-up
    Index(None, "polarity", "aspect", "item_id"),
    sqlite_with_rowid=False,
)
