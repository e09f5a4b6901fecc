"""Merchants' own topics, complaints by issue, near-identical reviews and food-safety words."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "topics",
        sa.Column("user_id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("keywords", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_topics_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "name", name=op.f("pk_topics")),
    )
    op.create_table(
        "copies",
        sa.Column("item_id", ID, autoincrement=False, nullable=False),
        sa.Column("cluster", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["item_id"], ["items.id"], name=op.f("fk_copies_item_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("item_id", name=op.f("pk_copies")),
    )
    op.create_index(op.f("ix_copies_cluster"), "copies", ["cluster"])
    op.create_table(
        "hazards",
        sa.Column("item_id", ID, nullable=False),
        sa.Column("hazard", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(
            ["item_id"], ["items.id"], name=op.f("fk_hazards_item_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("item_id", "hazard", name=op.f("pk_hazards")),
        sqlite_with_rowid=False,
    )
    op.create_index(
        op.f("ix_opinions_polarity_aspect_item_id"), "opinions", ["polarity", "aspect", "item_id"]
    )
    op.create_table(
        "complaints",
        sa.Column("item_id", ID, nullable=False),
        sa.Column("issue", sa.String(length=32), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("follow_up", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["item_id"], ["items.id"], name=op.f("fk_complaints_item_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("item_id", "issue", name=op.f("pk_complaints")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_complaints_issue_item_id"), "complaints", ["issue", "item_id"])
