"""What all tables share."""

from datetime import UTC, datetime

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, MetaData, String, Table

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)

# SQLite counts a key up by itself only if its type is spelled INTEGER, which has 64 bits there.
Id = BigInteger().with_variant(Integer(), "sqlite")


def now() -> datetime:
    """Times that the program records are UTC, stored with no zone."""
    return datetime.now(UTC).replace(tzinfo=None)


def reference(table: str) -> ForeignKey:
    """The row belongs to one of `table`, and goes when that goes."""
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


store = Table(
    "store",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # one row
    Column("revision", BigInteger, nullable=False),  # grows with every change; caches are keyed on it
    Column("secret", String(64), nullable=False),  # keys the hash that stands in for a nickname
)
