"""Sends the dashboard's files, each only to the user who was given its link."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import FileResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from dashboard import downloads
from engine.errors import Message, NotFoundError, UserError
from guandian.api.errors import status_of
from guandian.services import logins
from guandian.store_errors import needing_room
from guandian.web import login
from guandian.web.guards import refuse
from guandian.workspace import Workspace

_NO_FILE = Message("This link is not yours, or has expired.", "这个链接不属于您，或已失效。")
_UNPACKED = {"Content-Encoding": "identity"}  # Streamlit would take longer to gzip a file than to send it


def route(workspace: Workspace, shared: bool) -> Route:
    return Route(downloads.PATH + "{token}", _OfferedFiles(workspace, shared), methods=["GET"])


@dataclass(frozen=True)
class _OfferedFiles:
    workspace: Workspace
    shared: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Written out first, so that a failure is a message and never a file that ends early.
        try:
            with needing_room(gettempdir()), TemporaryDirectory() as folder:
                file = await run_in_threadpool(self._write, HTTPConnection(scope), Path(folder))
                await FileResponse(file, headers=_UNPACKED, filename=file.name)(scope, receive, send)
        except UserError as error:
            await refuse(scope, receive, send, status_of(error), error.message)

    def _write(self, request: HTTPConnection, folder: Path) -> Path:
        user = logins.session_user(self.workspace, login.session_of(request), self.shared)
        offer = downloads.OFFERS.get(request.path_params["token"])
        if offer is None or offer.user_id != user.id:
            raise NotFoundError(*_NO_FILE)
        offer.write(self.workspace, user, file := folder / Path(offer.file_name).name)
        return file
