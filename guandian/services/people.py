"""The people who work in a store."""

from dataclasses import replace

from sqlalchemy import Connection

from db.queries import accounts, users
from engine.errors import ForbiddenError, NotFoundError
from guandian.services.access import tidy_name
from guandian.users import Permission, Role, User
from guandian.workspace import Workspace


def list_users(workspace: Workspace, user: User) -> list[User]:
    user.require(Permission.ADMINISTER)
    with workspace.read() as connection:
        return [User(*row) for row in users.everyone(connection)]


def pick_name(workspace: Workspace, user: User, name: str) -> User:
    """Without accounts, several people label at one machine: each under a name, with the machine's rights."""
    user.require(Permission.ADMINISTER)
    with workspace.write(quiet=True) as connection:
        if accounts.any_exist(connection):
            raise ForbiddenError(
                "This store has accounts, so everyone labels under their own.",
                "已启用账号，请用自己的账号标注。",
            )
        return replace(User(*users.ensure(connection, tidy_name(name), Role.ANNOTATOR)), role=user.role)


def require_user(connection: Connection, name: str) -> User:
    row = users.named(connection, tidy_name(name))
    if row is None:
        raise NotFoundError(f"There is no user named {name}.", f"没有名为“{name}”的用户。")
    return User(*row)
