"""Lets only those who are logged in reach the dashboard: its pages, websocket, uploads and downloads."""

from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from engine.errors import UserError
from guandian.api.errors import status_of
from guandian.services import logins
from guandian.web import login
from guandian.web.guards import is_api, refuse
from guandian.workspace import Workspace

# Streamlit reads this into `st.user`, and resumes a page's state only for the same value.
SESSION_HEADER = "x-guandian-session"

_OPEN = (login.LOGIN, login.LOGOUT, "/_stcore/health", "/favicon.png")


class Gate:
    """`shared` is for a server that other machines reach: it asks for a login even with no account left."""

    def __init__(self, app: ASGIApp, workspace: Workspace, shared: bool) -> None:
        self.app = app
        self.workspace = workspace
        self.shared = shared

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or (scope["type"] == "http" and _needs_no_login(scope)):
            return await self.app(scope, receive, send)

        session = login.session_of(HTTPConnection(scope))
        try:
            await run_in_threadpool(logins.session_user, self.workspace, session, self.shared)
        except UserError as error:
            if isinstance(error, logins.NotLoggedInError) and _is_a_page(scope):
                return await _to_login(scope)(scope, receive, send)
            return await refuse(scope, receive, send, status_of(error), error.message)

        MutableHeaders(scope=scope)[SESSION_HEADER] = session  # in place of any that the client sent
        return await self.app(scope, receive, send)


def _needs_no_login(scope: Scope) -> bool:
    """The API asks for tokens itself, and Streamlit's scripts are the same for everyone."""
    return is_api(scope) or scope["path"] in _OPEN or scope["path"].startswith("/static/")


def _is_a_page(scope: Scope) -> bool:
    return scope.get("method") == "GET" and scope["path"].count("/") == 1


def _to_login(scope: Scope) -> RedirectResponse:
    query = scope["query_string"].decode("latin-1")
    wanted = quote(scope["path"]) + (f"?{query}" if query else "")
    return RedirectResponse(login.LOGIN + ("" if wanted == "/" else f"?{urlencode({'next': wanted})}"), 303)
