"""Copying a whole store, within a kind of database or from one kind to the other."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import JSON, Connection, Table, Text, cast, column, delete, func, insert, select, table

from db.connection import BUSY_SECONDS
from db.statements import BATCH_SIZE
from db.tables import whole_schema

# What a store holds before anyone has used it, or gains by merely being looked at.
_BOOKKEEPING = {"store", "users", "audit_log"}
# Tables with more rows than this hold small ones. The others may hold a model or a document in each.
_MANY_ROWS = 20_000
_LARGE_ROWS_AT_ONCE = 20


def copy_sqlite(source: Path, target: Path) -> None:
    """One snapshot, taken while others write, and with no trace of deleted rows."""
    address = f"{source.absolute().as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS)) as connection:
        target.touch(mode=0o600)
        try:
            connection.execute("VACUUM INTO ?", [str(target)])
        finally:
            Path(f"{target}-journal").unlink(missing_ok=True)  # which a full disk leaves behind


def is_unused(connection: Connection) -> bool:
    tables = [each for each in whole_schema().sorted_tables if each.name not in _BOOKKEEPING]
    return not any(connection.scalar(select(select(each).exists())) for each in tables)


def copy_tables(source: Connection, target: Connection) -> None:
    """Makes the target hold exactly what the source holds. Both have this release's schema."""
    tables = whole_schema().sorted_tables
    for each in reversed(tables):
        target.execute(delete(each))
    if source.dialect.name == target.dialect.name == "sqlite":
        _copy_file(str(source.engine.url.database), target, tables)
        return
    for each in tables:
        _copy_rows(source, target, each)
        if target.dialect.name == "postgresql":
            _continue_ids(target, each)


def _copy_file(file: str, target: Connection, tables: list[Table]) -> None:
    """No row passes through Python. Each still meets the target's constraints, and is indexed afresh."""
    target.detach()  # a file stays attached until its connection closes
    target.exec_driver_sql("ATTACH DATABASE ? AS source", (file,))
    for each in tables:
        theirs = table(each.name, *map(column, each.c.keys()), schema="source")
        target.execute(insert(each).from_select(each.c.keys(), select(theirs)))


def _copy_rows(source: Connection, target: Connection, copied: Table) -> None:
    # JSON travels as text: parsed, a missing value and JSON's null could not be told apart.
    is_json = {each.name: isinstance(each.type, JSON) for each in copied.c}
    query = select(*(cast(each, Text).label(each.name) if is_json[each.name] else each for each in copied.c))
    plain = table(
        copied.name, *(column(each.name, None if is_json[each.name] else each.type) for each in copied.c)
    )
    rows = source.execute(select(func.count()).select_from(copied)).scalar_one()
    at_once = 5 * BATCH_SIZE if rows > _MANY_ROWS else _LARGE_ROWS_AT_ONCE
    # In the order of the key, so that a row which refers to an earlier one finds it.
    query = query.order_by(*copied.primary_key).execution_options(yield_per=at_once)
    for batch in source.execute(query).partitions():
        target.execute(insert(plain), [dict(zip(is_json, row, strict=True)) for row in batch])


def _continue_ids(connection: Connection, filled: Table) -> None:
    if (key := filled.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(filled.name, key.name)
        connection.execute(select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False)))
