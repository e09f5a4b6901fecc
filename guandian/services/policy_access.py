"""Who may see and change a library or a draft."""

from collections.abc import Sequence

from sqlalchemy import Connection

from engine.errors import ForbiddenError
from guandian.services import access
from guandian.services.people import require_user
from guandian.users import Permission, User


def viewer(user: User) -> int | None:
    """Only those who work with policy see any library or draft."""
    user.require(Permission.POLICY)
    return access.viewer(user)


def require_owner(user: User, owner_id: int) -> None:
    if not user.manages(owner_id):
        raise ForbiddenError("Only its owner can change this.", "只有所有者才能修改。")


def user_ids(connection: Connection, names: Sequence[str]) -> list[int]:
    return [require_user(connection, name).id for name in names]
