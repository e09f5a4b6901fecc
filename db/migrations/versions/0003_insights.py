"""Merchants' own topics, and clusters of near-identical reviews."""

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    pass
