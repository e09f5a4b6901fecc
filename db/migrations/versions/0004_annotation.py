"""Plans for labelling, annotators' desks, and the items handed to them."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _belongs(table: str, column: str, to: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{to}.id"], op.f(f"fk_{table}_{column}"), ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "labelling_plans",
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("overlap", sa.Integer(), nullable=False),
        sa.Column("readers", sa.Integer(), nullable=False),
        sa.Column("guidelines", sa.Text(), nullable=False),
        _belongs("labelling_plans", "dataset_id", "datasets"),
        sa.PrimaryKeyConstraint("dataset_id", name=op.f("pk_labelling_plans")),
    )
    op.create_table(
        "desks",
        sa.Column("id", ID, nullable=False),
        sa.Column("dataset_id", ID, nullable=False),
        sa.Column("task", sa.String(length=16), nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("scope", sa.String(length=64), nullable=False),
        sa.Column("dealt", sa.Integer(), nullable=False),
        sa.Column("batch_id", ID, nullable=True),
        sa.Column("active_at", sa.DateTime(), nullable=False),
        _belongs("desks", "dataset_id", "datasets"),
        _belongs("desks", "user_id", "users"),
        sa.ForeignKeyConstraint(["batch_id"], ["label_batches.id"], name=op.f("fk_desks_batch_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_desks")),
    )
    op.create_index(
        op.f("ix_desks_dataset_id_task_user_id"), "desks", ["dataset_id", "task", "user_id"], unique=True
    )
    op.create_table(
        "assignments",
        sa.Column("desk_id", ID, nullable=False),
        sa.Column("item_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("queue", sa.String(length=16), nullable=False),
        sa.Column("drawn", sa.Boolean(), nullable=False),
        sa.Column("held", sa.Boolean(), nullable=False),
        sa.Column("outcome", sa.String(length=16), nullable=True),
        _belongs("assignments", "desk_id", "desks"),
        _belongs("assignments", "item_id", "items"),
        sa.PrimaryKeyConstraint("desk_id", "item_id", name=op.f("pk_assignments")),
    )
    op.create_index(op.f("ix_assignments_item_id"), "assignments", ["item_id"], unique=False)
