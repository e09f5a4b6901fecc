"""API tokens. A token acts as its owner. It needs no account, so one person's machine stays without login."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from db.queries import audit, credentials
from db.tables.base import now
from engine.errors import NotFoundError
from guandian import passwords
from guandian.services.access import tidy_name, viewer
from guandian.services.accounts import require_account
from guandian.services.logins import NotLoggedInError
from guandian.store_errors import StoreError, naming_no_place
from guandian.users import Permission, User
from guandian.workspace import Workspace

PREFIX = "gd_"  # so that a scanner, or a person, knows a leaked one
_NOTED_EVERY = timedelta(minutes=10)  # noting each use would make every request a write


@dataclass(frozen=True)
class Token:
    id: int
    name: str
    user_id: int
    owner: str
    created_at: datetime
    used_at: datetime | None


@dataclass(frozen=True)
class NewToken:
    """`secret` cannot be had again."""

    id: int
    name: str
    secret: str = field(repr=False)


def create_token(workspace: Workspace, user: User, name: str, owner: str | None = None) -> NewToken:
    """The user's own. An administrator may name another owner."""
    if owner is not None:
        user.require(Permission.ADMINISTER)
    name, secret = tidy_name(name), PREFIX + passwords.new_secret()
    with workspace.write(quiet=True) as connection:
        owner_id = user.id if owner is None else require_account(connection, owner).id
        token_id = credentials.add_token(connection, passwords.digest(secret), owner_id, name)
        audit.record(connection, user.id, "token.create", name if owner is None else f"{owner}: {name}")
    return NewToken(token_id, name, secret)


def list_tokens(workspace: Workspace, user: User) -> list[Token]:
    """The user's own; for an administrator, everyone's."""
    with workspace.read() as connection:
        return [Token(**row._mapping) for row in credentials.tokens(connection, viewer(user))]


def revoke_token(workspace: Workspace, user: User, token_id: int) -> None:
    token = next((each for each in list_tokens(workspace, user) if each.id == token_id), None)
    if token is None:
        raise NotFoundError(f"There is no token {token_id}.", f"没有编号为 {token_id} 的令牌。")
    with workspace.write(quiet=True) as connection:
        credentials.remove_token(connection, token_id)
        audit.record(connection, user.id, "token.revoke", f"{token.owner}: {token.name}")


@naming_no_place()
def token_user(workspace: Workspace, secret: str) -> User:
    digest = passwords.digest(secret)
    with workspace.read() as connection:
        row = credentials.token_user(connection, digest)
    if row is None:
        raise NotLoggedInError(
            "Send a valid token as `Authorization: Bearer TOKEN`. "
            "Make one on the Account page, or with `guandian users token create NAME`.",
            "请在请求头 Authorization: Bearer 中提供有效的令牌。"
            "令牌可在“我的账号”页面创建，或运行 guandian users token create 名称。",
        )
    if row.used_at is None or now() - row.used_at > _NOTED_EVERY:
        with suppress(StoreError), workspace.write(quiet=True) as connection:  # a full disk still reads
            credentials.mark_used(connection, digest)
    return User(*row[:3])
