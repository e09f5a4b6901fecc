"""The audit log: who did what to which thing, and when."""

from collections.abc import Sequence

from sqlalchemy import Connection, insert, select

from db.statements import AnyRow
from db.tables.users import audit_log, users


def record(connection: Connection, user_id: int | None, action: str, subject: str = "") -> None:
    connection.execute(insert(audit_log).values(user_id=user_id, action=action, subject=subject))


def latest(connection: Connection, limit: int, offset: int = 0) -> Sequence[AnyRow]:
    return connection.execute(
        select(audit_log.c.time, users.c.name.label("user"), audit_log.c.action, audit_log.c.subject)
        .outerjoin(users)
        .order_by(audit_log.c.id.desc())
        .limit(limit)
        .offset(offset)
    ).all()
