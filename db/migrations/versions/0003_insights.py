"""Merchants' own topics, near-identical reviews, food-safety words, and opinions by kind."""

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
    complaints = sa.text("issue IS NOT NULL")
    op.create_index(
        op.f("ix_opinions_issue_item_id"),
        "opinions",
        ["issue", "item_id"],
        sqlite_where=complaints,
        postgresql_where=complaints,
    )
