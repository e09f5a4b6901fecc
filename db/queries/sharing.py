"""Libraries and drafts: each has an owner, who may show it to others."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Table, delete, select, true

from db.statements import insert_or_skip
from db.tables.policy import draft_shares, drafts, libraries, library_shares
from db.tables.users import users


class Shareable(NamedTuple):
    table: Table
    key: Column[int]  # in the table of its shares

    def visible_to(self, user_id: int | None) -> ColumnElement[bool]:
        """None stands for someone who sees everything."""
        if user_id is None:
            return true()
        shared = select(self.key).where(self.key.table.c.user_id == user_id)
        return (self.table.c.owner_id == user_id) | self.table.c.id.in_(shared)

    def guests(self, connection: Connection, thing_id: int) -> Sequence[str]:
        names = select(users.c.name).join(self.key.table).where(self.key == thing_id)
        return connection.scalars(names.order_by(users.c.name)).all()

    def set_guests(self, connection: Connection, thing_id: int, user_ids: Sequence[int]) -> None:
        connection.execute(delete(self.key.table).where(self.key == thing_id))
        for user_id in user_ids:
            share = {self.key.name: thing_id, "user_id": user_id}
            connection.execute(insert_or_skip(connection, self.key.table).values(share))


LIBRARIES = Shareable(libraries, library_shares.c.library_id)
DRAFTS = Shareable(drafts, draft_shares.c.draft_id)
