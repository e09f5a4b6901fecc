"""The audit log: who did what to which thing, and when."""

from collections.abc import Sequence

from sqlalchemy import Connection, insert, or_, select

from db.statements import AnyRow
from db.tables.users import audit_log, users


def record(connection: Connection, user_id: int | None, action: str, subject: str = "") -> None:
    connection.execute(insert(audit_log).values(user_id=user_id, action=action, subject=subject))


def latest(connection: Connection, limit: int, offset: int = 0, search: str = "") -> Sequence[AnyRow]:
    """With `search`, only the entries whose user, action or subject holds it."""
    shown = (users.c.name.label("user"), audit_log.c.action, audit_log.c.subject)
    query = select(audit_log.c.time, *shown).outerjoin_from(audit_log, users)
    if search:
        query = query.where(or_(*(column.icontains(search, autoescape=True) for column in shown)))
    return connection.execute(query.order_by(audit_log.c.id.desc()).limit(limit).offset(offset)).all()
