"""Users, datasets, items, labels, models and jobs."""

import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

from db.tables.base import Id, now

revision = "0001"
down_revision = None


def upgrade() -> None:
    _store_and_users()
    _datasets()
    _jobs()
    _imports()
    _items()
    _labels()
    _models()


def _key() -> sa.Column[int]:
    return sa.Column("id", Id, primary_key=True)


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _part_of(name: str, table: str, nullable: bool = False, **options: Any) -> sa.Column[int]:
    return sa.Column(name, Id, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=nullable, **options)


def _user(name: str, nullable: bool = False, **options: Any) -> sa.Column[int]:
    return sa.Column(name, Id, sa.ForeignKey("users.id"), nullable=nullable, **options)


def _where(condition: str) -> dict[str, Any]:
    return {"sqlite_where": sa.text(condition), "postgresql_where": sa.text(condition)}


def _store_and_users() -> None:
    store = op.create_table(
        "store",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        _required("revision", sa.BigInteger),
        _required("secret", sa.String(64)),
    )
    op.bulk_insert(store, [{"id": 1, "revision": 0, "secret": secrets.token_hex(32)}])
    users = op.create_table(
        "users",
        _key(),
        _required("name", sa.Text, unique=True),
        _required("role", sa.String(16)),
        _required("created_at", sa.DateTime),
    )
    op.bulk_insert(users, [{"name": "local", "role": "admin", "created_at": now()}])
    op.create_table(
        "audit_log",
        _key(),
        _required("time", sa.DateTime),
        _user("user_id", nullable=True),
        _required("action", sa.String(64)),
        _required("subject", sa.Text),
    )


def _datasets() -> None:
    op.create_table(
        "datasets",
        _key(),
        _required("name", sa.Text),
        _required("kind", sa.String(16)),
        _user("owner_id"),
        _required("allow_training", sa.Boolean),
        _required("size", sa.Integer),
        _required("created_at", sa.DateTime),
        sa.Column("deleted_at", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_index(None, "datasets", ["owner_id", "name"], unique=True, **_where("deleted_at IS NULL"))
    op.create_table(
        "dataset_shares",
        _part_of("dataset_id", "datasets", primary_key=True),
        _part_of("user_id", "users", primary_key=True),
    )
    op.create_table(
        "shop_totals",
        _part_of("dataset_id", "datasets", primary_key=True),
        sa.Column("product", sa.Text, primary_key=True),
        *(_required(band, sa.Integer) for band in ("positive", "neutral", "negative")),
    )


def _jobs() -> None:
    op.create_table(
        "jobs",
        _key(),
        _required("kind", sa.String(32)),
        _user("owner_id"),
        _part_of("dataset_id", "datasets", nullable=True, index=True),
        _required("state", sa.String(16), index=True),
        _required("done", sa.Integer),
        _required("total", sa.Integer),
        sa.Column("message", sa.JSON),
        _required("detail", sa.JSON),
        _required("created_at", sa.DateTime),
        _required("updated_at", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "job_steps",
        _key(),
        _part_of("job_id", "jobs", index=True),
        _required("handler", sa.String(32)),
        _required("in_order", sa.Boolean),
        _required("state", sa.String(16)),
        _required("attempt", sa.Integer),
        sa.Column("heartbeat", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "job_payloads",
        _part_of("step_id", "job_steps", primary_key=True),
        _required("payload", sa.LargeBinary),
    )


def _imports() -> None:
    counts = ("rows", "imported", "duplicates", "placeholders", "rejected", "follow_ups")
    op.create_table(
        "imports",
        _key(),
        _part_of("dataset_id", "datasets", index=True),
        _part_of("job_id", "jobs", index=True),
        _required("file", sa.Text),
        *(_required(count, sa.Integer) for count in counts),
        _required("created_at", sa.DateTime),
        _required("rejections", sa.JSON),
    )


def _items() -> None:
    op.create_table(
        "items",
        _key(),
        _part_of("dataset_id", "datasets", index=True),
        _required("identity", sa.BigInteger),
        _required("text_key", sa.BigInteger),
        _required("placeholder", sa.Boolean),
        sa.Column("rating", sa.SmallInteger),
        sa.Column("time", sa.DateTime),
        sa.Column("day", sa.Date),
        sa.Column("label", sa.String(16)),
        _required("label_source", sa.String(16), server_default="model"),
        _required("opinions_source", sa.String(16), server_default="model"),
        sa.Column("predicted", sa.String(16)),
        sa.Column("confidence", sa.Double),
        sa.Column("score", sa.Double),
        sa.Column("follow_up_label", sa.String(16)),
        sa.Column("follow_up_score", sa.Double),
        sa.Column("model_version", sa.String(64)),
        sa.Column("tagger_version", sa.String(64)),
        sa.Column("product", sa.Text),
        sa.Column("sku", sa.Text),
        sa.Column("target", sa.Text),
        _required("text", sa.Text),
        sa.Column("follow_up", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_index(None, "items", ["dataset_id", "identity"], unique=True)
    op.create_index(None, "items", ["dataset_id", "label"])
    op.create_index(None, "items", ["dataset_id", "time"])
    op.create_index(None, "items", ["dataset_id", "confidence"], **_where("confidence IS NOT NULL"))
    op.create_table(
        "predictions",
        _part_of("item_id", "items", primary_key=True),
        sa.Column("version", sa.String(64), primary_key=True),
        sa.Column("label", sa.String(16)),
        sa.Column("confidence", sa.Double),
        sa.Column("score", sa.Double),
        sa.Column("follow_up_label", sa.String(16)),
        sa.Column("follow_up_score", sa.Double),
        sa.Column("opinions", sa.JSON),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "opinions",
        _part_of("item_id", "items", primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        _required("aspect", sa.String(32)),
        _required("polarity", sa.String(16)),
        _required("start", sa.Integer),
        _required("end", sa.Integer),
        _required("follow_up", sa.Boolean),
        sqlite_with_rowid=False,
    )


def _labels() -> None:
    op.create_table(
        "label_batches",
        _key(),
        _user("user_id"),
        _required("method", sa.String(16)),
        _required("created_at", sa.DateTime),
    )
    op.create_table(
        "labels",
        _key(),
        _part_of("item_id", "items", index=True),
        _user("user_id", index=True),
        _required("task", sa.String(16)),
        sa.Column("value", sa.Text),
        _required("method", sa.String(16)),
        _required("adjudicated", sa.Boolean),
        sa.Column("batch_id", Id, sa.ForeignKey("label_batches.id"), index=True),
        _part_of("undoes", "labels", nullable=True, unique=True),
        _required("created_at", sa.DateTime),
    )


def _models() -> None:
    op.create_table(
        "model_versions",
        sa.Column("version", sa.String(64), primary_key=True),
        _required("task", sa.String(16)),
        _required("name", sa.Text),
        _user("owner_id"),
        _required("created_at", sa.DateTime),
        _required("card", sa.JSON),
        _required("detail", sa.JSON),
        _required("meta", sa.Text),
        _required("weights", sa.LargeBinary),
    )
    op.create_table("promotions", _key(), _required("task", sa.String(16)), _required("model", sa.String(64)))
