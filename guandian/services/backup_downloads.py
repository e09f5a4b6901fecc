"""A backup for an administrator who has a browser but no terminal."""

from pathlib import Path
from tempfile import TemporaryDirectory

from guandian.services.backups import back_up
from guandian.users import User
from guandian.workspace import Workspace


def backup_file(workspace: Workspace, user: User, name: str) -> bytes:
    with TemporaryDirectory() as folder:
        return back_up(workspace, user, Path(folder, Path(name).name)).path.read_bytes()
