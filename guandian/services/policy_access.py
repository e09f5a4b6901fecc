"""Who may see and change a library or a draft."""

from collections.abc import Sequence

from sqlalchemy import Connection

from db.queries import users
from engine.errors import ForbiddenError, NotFoundError
from guandian.users import Permission, User


def viewer(user: User) -> int | None:
    """The id by which queries limit what is seen, or None for an administrator."""
    user.require(Permission.POLICY)
    return None if user.is_admin else user.id


def manages(user: User, owner_id: int) -> bool:
    return user.is_admin or user.id == owner_id


def require_owner(user: User, owner_id: int) -> None:
    if not manages(user, owner_id):
        raise ForbiddenError("Only its owner can change this.", "只有所有者才能修改。")


def user_ids(connection: Connection, names: Sequence[str]) -> list[int]:
    known = {row.name: row.id for row in users.everyone(connection)}
    for name in names:
        if name not in known:
            raise NotFoundError(f"There is no user named {name}.", f"没有名为 {name} 的用户。")
    return [known[name] for name in names]
