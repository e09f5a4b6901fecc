"""Libraries: the collections of documents that drafts are checked against."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from db.queries import audit, libraries
from db.queries.sharing import LIBRARIES
from engine.errors import NotFoundError
from engine.policy.metadata import plain_text
from guandian.services import holdings
from guandian.services.access import tidy_name
from guandian.services.policy_access import require_owner, user_ids, viewer
from guandian.users import Permission, User
from guandian.workspace import Workspace

DEFAULT_NAME = "我的文件库"


@dataclass(frozen=True)
class Library:
    id: int
    name: str
    owner_id: int
    owner: str
    sample: bool  # invented, and so never chosen by default
    revision: str
    size: int
    updated_at: datetime | None  # when a document was last added or replaced


def require_library(connection: Connection, user: User, library_id: int, manage: bool = False) -> Library:
    rows = libraries.visible(connection, viewer(user), library_id)
    if not rows:
        raise NotFoundError("There is no such library.", "没有这个文件库。")
    if manage:
        require_owner(user, rows[0].owner_id)
    return Library(**rows[0]._asdict())


def get_library(workspace: Workspace, user: User, library_id: int) -> Library:
    with workspace.read() as connection:
        return require_library(connection, user, library_id)


def list_libraries(workspace: Workspace, user: User) -> list[Library]:
    """The best default comes first: real before invented, filled before empty, one's own before others'."""
    with workspace.read() as connection:
        found = [Library(**row._asdict()) for row in libraries.visible(connection, viewer(user))]
    return sorted(found, key=lambda library: (library.sample, not library.size, library.owner_id != user.id))


def find_library(workspace: Workspace, user: User, name: str | None = None) -> Library | None:
    """The library of that name or, with no name, the default one if there is any."""
    found = list_libraries(workspace, user)
    if name is None:
        return next((library for library in found if not library.sample), None)
    if named := [library for library in found if library.name == tidy_name(name)]:
        return min(named, key=lambda library: library.owner_id != user.id)
    names = ", ".join(library.name for library in found) or "-"
    raise NotFoundError(
        f"There is no library named {name}. Found: {names}.", f"没有名为“{name}”的文件库。现有：{names}。"
    )


def open_library(workspace: Workspace, user: User, name: str | None = None, sample: bool = False) -> Library:
    """One of the user's own libraries, which is made if need be. With no name, the first of them."""
    user.require(Permission.POLICY)
    if name is None:
        own = (
            each for each in list_libraries(workspace, user) if each.owner_id == user.id and not each.sample
        )
        name = next((library.name for library in own), DEFAULT_NAME)
    name = tidy_name(plain_text(name))
    with workspace.write() as connection:
        return require_library(connection, user, libraries.ensure(connection, user.id, name, sample))


def delete_library(workspace: Workspace, user: User, library_id: int) -> None:
    """Checks that were made against it are kept."""
    with workspace.write() as connection:
        library = require_library(connection, user, library_id, manage=True)
        libraries.remove(connection, library_id)
        audit.record(connection, user.id, "library.delete", library.name)
    holdings.forget(workspace, library_id)


def library_guests(workspace: Workspace, user: User, library_id: int) -> list[str]:
    with workspace.read() as connection:
        require_library(connection, user, library_id, manage=True)
        return list(LIBRARIES.guests(connection, library_id))


def share_library(workspace: Workspace, user: User, library_id: int, names: Sequence[str]) -> None:
    """Lets exactly these people search it and check drafts against it. They cannot change it."""
    with workspace.write() as connection:
        library = require_library(connection, user, library_id, manage=True)
        LIBRARIES.set_guests(connection, library_id, user_ids(connection, names))
        audit.record(connection, user.id, "library.share", f"{library.name}: {', '.join(names)}")
