"""Drafts, their checks, and the decisions taken on what those found."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from db.queries.sharing import DRAFTS
from db.statements import AnyRow, insert_or_replace
from db.tables.policy import checks, decisions, drafts
from db.tables.users import users

_SUMMARY = select(
    checks.c.id,
    checks.c.draft_id,
    drafts.c.title,
    drafts.c.owner_id,
    users.c.name.label("owner"),
    checks.c.conflicts,
    checks.c.doubts,
    checks.c.created_at,
).select_from(checks.join(drafts).join(users))


def latest_checks(connection: Connection, viewer: int | None) -> Sequence[AnyRow]:
    """The last run of each draft, newest first."""
    last = select(func.max(checks.c.id)).group_by(checks.c.draft_id)
    statement = _SUMMARY.where(DRAFTS.visible_to(viewer), checks.c.id.in_(last))
    return connection.execute(statement.order_by(checks.c.id.desc())).all()


def runs(connection: Connection, viewer: int | None, draft_id: int) -> Sequence[AnyRow]:
    statement = _SUMMARY.where(DRAFTS.visible_to(viewer), drafts.c.id == draft_id)
    return connection.execute(statement.order_by(checks.c.id.desc())).all()


def check(connection: Connection, viewer: int | None, check_id: int) -> AnyRow | None:
    statement = _SUMMARY.add_columns(checks.c.library_id, checks.c.text, checks.c.review)
    return connection.execute(statement.where(DRAFTS.visible_to(viewer), checks.c.id == check_id)).first()


def add(connection: Connection, owner_id: int, title: str) -> int:
    statement = insert(drafts).values(owner_id=owner_id, title=title).returning(drafts.c.id)
    return int(connection.execute(statement).scalar_one())


def rename(connection: Connection, draft_id: int, title: str) -> None:
    connection.execute(update(drafts).where(drafts.c.id == draft_id).values(title=title))


def remove(connection: Connection, draft_id: int) -> None:
    connection.execute(delete(drafts).where(drafts.c.id == draft_id))


def add_check(connection: Connection, values: Mapping[str, Any]) -> int:
    return int(connection.execute(insert(checks).values(dict(values)).returning(checks.c.id)).scalar_one())


def decisions_on(connection: Connection, draft_id: int) -> Sequence[AnyRow]:
    statement = select(decisions.c.finding, decisions.c.outcome, decisions.c.note, users.c.name).join(users)
    return connection.execute(statement.where(decisions.c.draft_id == draft_id)).all()


def decide(
    connection: Connection, draft_id: int, finding: str, outcome: str, note: str, user_id: int
) -> None:
    values = {"draft_id": draft_id, "finding": finding, "outcome": outcome, "note": note, "user_id": user_id}
    connection.execute(insert_or_replace(connection, decisions), values)


def undecide(connection: Connection, draft_id: int, finding: str) -> None:
    connection.execute(
        delete(decisions).where(decisions.c.draft_id == draft_id, decisions.c.finding == finding)
    )
