"""The store that the dashboard works in, and who is using it."""

from functools import cache

from guandian.users import LOCAL_USER, User
from guandian.workspace import Workspace


@cache
def workspace() -> Workspace:
    return Workspace.open()


def user() -> User:
    """Who is acting now. Ask at each use: a fragment or a callback skips the top of the page."""
    return LOCAL_USER


def acting() -> tuple[Workspace, User]:
    """The two arguments that every service begins with."""
    return workspace(), user()
