"""Brings a store's schema up to this release's, with Alembic."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, inspect, select, text

if TYPE_CHECKING:
    from alembic.config import Config

FOLDER = Path(__file__).parent
POSTGRES_LOCK = 0x6775616E  # any number that no other program on the server uses


def revisions() -> list[str]:
    """Oldest first. Read from the files' names, because importing Alembic would slow every command."""
    return sorted(path.name.split("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def current(connection: Connection) -> str | None:
    """The store's revision, or None if it is empty."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Runs in the caller's transaction, so a migration that fails leaves no trace."""
    from alembic import command

    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(POSTGRES_LOCK)))  # web and worker start together
    command.upgrade(configuration(connection), revision)


def configuration(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config
