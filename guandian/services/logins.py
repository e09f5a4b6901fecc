"""Logging in and out. A browser holds a random secret, and the store only its digest."""

from datetime import timedelta

from db.queries import accounts, audit, credentials
from db.tables.base import now
from engine.errors import UserError
from guandian import passwords
from guandian.services.accounts import find_account, name_key, store_password
from guandian.store_errors import naming_no_place
from guandian.users import LOCAL_USER, User
from guandian.workspace import Workspace

WINDOW_MINUTES = 15
# Wrong passwords allowed in that time. The first is the lowest, so that one guesser locks out nobody else.
MOST_ON_A_NAME_FROM_AN_ADDRESS, MOST_ON_A_NAME, MOST_FROM_AN_ADDRESS = 5, 30, 50


class NotLoggedInError(UserError):
    """The password, session or token is missing, wrong or no longer good."""


class TooOftenError(UserError):
    """The same would be allowed after `wait` seconds."""

    def __init__(self, en: str, zh: str, wait: int) -> None:
        super().__init__(en, zh)
        self.wait = wait


@naming_no_place()
def log_in(workspace: Workspace, name: str, password: str, address: str, lasts: timedelta) -> str:
    """Returns the new session's secret."""
    user, secret = _check_password(workspace, name, password, address), passwords.new_secret()
    with workspace.write(quiet=True) as connection:
        credentials.add_session(connection, passwords.digest(secret), user.id, now() + lasts)
        audit.record(connection, user.id, "login", address)
    return secret


@naming_no_place()
def session_user(workspace: Workspace, session: str | None, shared: bool = False) -> User:
    """Whose session has this digest. With no accounts, and unless `shared`, it is the machine's own user."""
    with workspace.read() as connection:
        if session and (row := credentials.session_user(connection, session)):
            return User(*row)
        if not shared and not accounts.any_exist(connection):
            return LOCAL_USER
    raise NotLoggedInError("You are not logged in. Log in to go on.", "您尚未登录或登录已过期，请重新登录。")


@naming_no_place()
def log_out(workspace: Workspace, session: str) -> None:
    with workspace.write(quiet=True) as connection:
        if row := credentials.session_user(connection, session):
            audit.record(connection, row.id, "logout")
        credentials.end_sessions(connection, digest=session)


def change_password(workspace: Workspace, user: User, current: str, new: str) -> None:
    """Ends all of the user's sessions."""
    password_hash = passwords.hash_password(new)
    try:
        _check_password(workspace, user.name, current, f"user {user.id}")
    except NotLoggedInError:
        raise UserError("The current password is wrong.", "当前密码不正确。") from None
    with workspace.write(quiet=True) as connection:
        store_password(connection, user, user, password_hash)


def _check_password(workspace: Workspace, name: str, password: str, address: str) -> User:
    key = name_key(name)
    _count_attempt(workspace, key, address)
    with workspace.read() as connection:
        found = find_account(connection, name)
    right = passwords.matches(password, found.password_hash if found else None)
    with workspace.write(quiet=True) as connection:
        # The password may have been reset, or the account disabled, while it was being checked.
        if found and right and found.enabled and found == find_account(connection, name):
            accounts.forget_attempts(connection, name=key, address=address)
            return User(*found[:3])
        audit.record(connection, found.id if found else None, "login.failed", address)
    raise NotLoggedInError("The name or the password is wrong.", "用户名或密码不正确。")


def _count_attempt(workspace: Workspace, key: str, address: str) -> None:
    since = now() - timedelta(minutes=WINDOW_MINUTES)
    with workspace.write(quiet=True) as connection:
        accounts.lock(connection)
        earlier = accounts.attempts(connection, key, address, since)
        on_name = [each for each in earlier if each.name == key]
        if (
            sum(each.address == address for each in on_name) >= MOST_ON_A_NAME_FROM_AN_ADDRESS
            or len(on_name) >= MOST_ON_A_NAME
            or sum(each.address == address for each in earlier) >= MOST_FROM_AN_ADDRESS
        ):
            raise TooOftenError(
                f"Too many wrong passwords. Wait {WINDOW_MINUTES} minutes, or ask for a new password.",
                f"密码错误次数过多。请 {WINDOW_MINUTES} 分钟后再试，或请管理员重置密码。",
                WINDOW_MINUTES * 60,
            )
        accounts.add_attempt(connection, key, address, since)
