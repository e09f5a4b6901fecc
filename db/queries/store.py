"""Facts about the store as a whole."""

from sqlalchemy import Connection, select, update

from db.tables.base import store

# A restore adds this to the revision: more than all the writes in a store's life.
RESTORE_STEP = 1 << 40


def revision(connection: Connection) -> int:
    return connection.execute(select(store.c.revision)).scalar_one()


def advance_revision(connection: Connection, by: int = 1) -> None:
    connection.execute(update(store).values(revision=store.c.revision + by))


def secret(connection: Connection) -> bytes:
    return bytes.fromhex(connection.execute(select(store.c.secret)).scalar_one())
