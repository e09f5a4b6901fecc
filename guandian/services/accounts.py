"""Accounts and their roles, and the audit log. An account is never deleted, since labels bear its name."""

from dataclasses import dataclass
from datetime import datetime
from unicodedata import normalize

from sqlalchemy import Connection

from db.queries import accounts, audit, credentials, users
from db.statements import AnyRow
from engine.errors import NotFoundError, UserError
from guandian import passwords
from guandian.services.access import tidy_name
from guandian.users import LOCAL_USER, Permission, Role, User
from guandian.workspace import Workspace


@dataclass(frozen=True)
class Account(User):
    enabled: bool
    created_at: datetime


@dataclass(frozen=True)
class AuditEntry:
    time: datetime
    user: str | None
    action: str
    subject: str


def has_accounts(workspace: Workspace) -> bool:
    with workspace.read() as connection:
        return accounts.any_exist(connection)


def list_accounts(workspace: Workspace, user: User) -> list[Account]:
    user.require(Permission.ADMINISTER)
    with workspace.read() as connection:
        return [_account(row) for row in accounts.listed(connection)]


def colleagues(workspace: Workspace, user: User) -> list[User]:
    """Whom this user could share with. Administrators see everything already."""
    with workspace.read() as connection:
        everyone = [User(*row[:3]) for row in accounts.listed(connection) if row.enabled]
    return [each for each in everyone if each.id != user.id and not each.is_admin]


def add_account(workspace: Workspace, user: User, name: str, role: Role, password: str) -> Account:
    """The first is an administrator, who becomes the machine's own user and so keeps all that was done.

    A later one with a name that labels were given under keeps those labels.
    """
    user.require(Permission.ADMINISTER)
    name, password_hash = _checked_name(name), passwords.hash_password(password)
    with workspace.write() as connection:
        accounts.lock(connection)
        if find_account(connection, name):
            raise UserError(f"There is already an account named {name}.", f"已有名为“{name}”的账号。")
        if accounts.any_exist(connection):
            user_id = users.ensure(connection, name, role).id
        else:
            user_id = _first_administrator(connection, name, role)
        accounts.change_user(connection, user_id, name=name, role=Role(role))
        accounts.add(connection, user_id, password_hash)
        audit.record(connection, user.id, "account.add", f"{name}: {role}")
        return require_account(connection, name)


def set_role(workspace: Workspace, user: User, name: str, role: Role) -> None:
    user.require(Permission.ADMINISTER)
    with workspace.write() as connection:
        accounts.lock(connection)
        account = require_account(connection, name)
        if account.id == LOCAL_USER.id and role != Role.ADMIN:
            raise UserError(
                f"{account.name} stays an administrator, because the command line acts under that name.",
                f"命令行以 {account.name} 的名义操作，因此这个账号必须保持为管理员。",
            )
        accounts.change_user(connection, account.id, role=Role(role))
        _require_an_administrator(connection)
        audit.record(connection, user.id, "account.role", f"{account.name}: {role}")


def set_enabled(workspace: Workspace, user: User, name: str, enabled: bool) -> None:
    """A disabled account cannot log in and its tokens are refused. What it owns is kept."""
    user.require(Permission.ADMINISTER)
    with workspace.write() as connection:
        accounts.lock(connection)
        account = require_account(connection, name)
        accounts.change(connection, account.id, enabled=enabled)
        if not enabled:
            credentials.end_sessions(connection, user_id=account.id)
        _require_an_administrator(connection)
        audit.record(connection, user.id, "account.enable" if enabled else "account.disable", account.name)


def reset_password(workspace: Workspace, user: User, name: str, password: str) -> None:
    user.require(Permission.ADMINISTER)
    password_hash = passwords.hash_password(password)
    with workspace.write(quiet=True) as connection:
        store_password(connection, user, require_account(connection, name), password_hash)


def audit_log(
    workspace: Workspace, user: User, limit: int = 100, offset: int = 0, search: str = ""
) -> list[AuditEntry]:
    """The latest first. `search` is looked for in the user, the action and the subject."""
    user.require(Permission.ADMINISTER)
    with workspace.read() as connection:
        return [AuditEntry(*row) for row in audit.latest(connection, limit, offset, search.strip())]


def store_password(connection: Connection, by: User, account: User, password_hash: str) -> None:
    """Whoever knew the old password is logged out, and a lock-out ends."""
    accounts.change(connection, account.id, password_hash=password_hash)
    credentials.end_sessions(connection, user_id=account.id)
    accounts.forget_attempts(connection, name=name_key(account.name))
    audit.record(connection, by.id, "account.password", account.name)


def name_key(name: str) -> str:
    """Names that differ only in case, width or spaces are one name."""
    return passwords.digest(" ".join(normalize("NFKC", name).casefold().split()))


def find_account(connection: Connection, name: str) -> AnyRow | None:
    key = name_key(name)
    return next((row for row in accounts.listed(connection) if name_key(row.name) == key), None)


def require_account(connection: Connection, name: str) -> Account:
    row = find_account(connection, name)
    if row is None:
        raise NotFoundError(f"There is no account named {name}.", f"没有名为“{name}”的账号。")
    return _account(row)


def _account(row: AnyRow) -> Account:
    return Account(row.id, row.name, row.role, row.enabled, row.created_at)


def _checked_name(name: str) -> str:
    name = tidy_name(name)
    if not name.isprintable():
        raise UserError("A name cannot hold invisible characters.", "名称中不能含有不可见字符。")
    return name


def _first_administrator(connection: Connection, name: str, role: Role) -> int:
    if role != Role.ADMIN:
        raise UserError(
            "The first account must be an administrator. Run `guandian users add NAME --role admin`.",
            "第一个账号必须是管理员。请运行 guandian users add 用户名 --role admin。",
        )
    if (taken := users.named(connection, name)) and taken.id != LOCAL_USER.id:
        raise UserError(
            f"Labels were given under the name {name}. Give the first administrator another name, "
            f"then add {name}, who will keep those labels.",
            f"已有人以“{name}”的名义标注过。请给第一个管理员另起一个名字，再添加“{name}”，其标注会保留。",
        )
    return LOCAL_USER.id


def _require_an_administrator(connection: Connection) -> None:
    if not any(row.enabled and row.role == Role.ADMIN for row in accounts.listed(connection)):
        raise UserError(
            "That would leave no administrator. Make another one first.",
            "这样就没有管理员了，请先添加另一位管理员。",
        )
