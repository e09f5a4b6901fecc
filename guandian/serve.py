"""The server: the dashboard and the API on one port, with a worker beside it."""

import logging
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.responses import RedirectResponse
from starlette.routing import Mount, Route
from streamlit.web.server.starlette import starlette_server

from dashboard import app, errors, session, theme
from engine.errors import UserError
from engine.limits import MAX_FILE_BYTES
from guandian.api import app as api
from guandian.server_settings import ServerSettings
from guandian.services.accounts import has_accounts
from guandian.web import downloads, login
from guandian.web.gate import SESSION_HEADER, Gate
from guandian.web.guards import LOOPBACK, OwnSite
from guandian.worker import beside_server
from guandian.workspace import Workspace

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # each with the way to it from this machine


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def streamlit_options(host: str, port: int) -> dict[str, Any]:
    """Streamlit's own defaults listen everywhere, send usage statistics and show tracebacks."""
    return theme.STREAMLIT_OPTIONS | {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "server.fileWatcherType": "none",
        "server.maxUploadSize": MAX_FILE_BYTES // 2**20,
        "server.enableCORS": True,
        "server.enableXsrfProtection": True,
        "server.enableAgentApi": False,
        "server.trustedUserHeaders": {SESSION_HEADER: session.DIGEST_FIELD},
        "browser.gatherUsageStats": False,
        "global.developmentMode": False,
        "client.showErrorDetails": "none",
        "client.showErrorLinks": False,
        "client.toolbarMode": "minimal",
        # A table's own CSV button would skip our masking of phone numbers and formulas.
        "client.disableDataExport": True,
        "logger.level": "warning",
        "logger.enableRich": False,
        "logger.hideWelcomeMessage": True,
        # A full collection after every click takes longer than the click, once torch is loaded.
        "runner.postScriptGC": False,
    }


def build_app(workspace: Workspace, options: ServerSettings, host: str, lifespan: Any = None) -> st.App:
    """Everything that answers on the port."""
    logging.getLogger("streamlit.error_util").addFilter(errors.is_a_fault)
    shared = _is_shared(host, options)
    names = [*options.host_names, host, *([] if host in LOOPBACK else [socket.gethostname()])]
    return st.App(
        app.main,
        routes=[
            Mount(api.PATH, api.build_api(workspace, options.requests_per_minute)),
            Route(api.PATH, RedirectResponse(f"{api.PATH}/docs")),
            downloads.route(workspace, shared),
            *login.routes(workspace, shared, options.session_length),
        ],
        middleware=[Middleware(OwnSite, names), Middleware(Gate, workspace, shared)],
        lifespan=lifespan,
        on_script_error=errors.show,
    )


def _is_shared(host: str, options: ServerSettings) -> bool:
    """Names of its own mean that a proxy brings other machines to it, even on loopback."""
    return host not in LOOPBACK or bool(options.host_names)


def _check_login(workspace: Workspace, host: str, options: ServerSettings) -> None:
    if _is_shared(host, options) and not has_accounts(workspace):
        raise UserError(
            "Other machines could reach this server, so it needs a login, and there is no account yet. "
            "Run `guandian users add NAME --role admin`, then start it again.",
            "其他电脑能够访问这台服务器，因此必须登录，但目前还没有账号。"
            "请先运行 guandian users add 用户名 --role admin，再重新启动。",
        )


def _check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}. "
            "If Guandian is already running, use that window; otherwise choose another port with --port.",
            f"无法监听 {host} 的 {port} 端口。如果观点已在运行，请直接使用；否则请用 --port 另选端口。",
        ) from error


def _send_without_delay() -> None:
    """asyncio turns Nagle's algorithm off only on a socket that names TCP, which Streamlit's does not.

    The body of each small answer would wait some 40 ms for the client to acknowledge its headers.
    """
    bind = starlette_server._bind_socket

    def bind_without_delay(address: str, port: int, backlog: int) -> socket.socket:
        listener = bind(address, port, backlog)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this
        return listener

    starlette_server._bind_socket = bind_without_delay


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the server's own terminal."""
    return sys.platform != "linux" or bool(os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"})


def serve(host: str, port: int, *, browser: bool, worker: bool) -> None:
    """Runs until it is interrupted."""
    options = ServerSettings()
    # Opened now, so that a store that cannot be used stops the start with its message.
    workspace = session.workspace()
    _check_login(workspace, host, options)
    _check_address(host, port)
    url = f"http://{_in_url(_EVERYWHERE.get(host, host))}:{port}"

    @asynccontextmanager
    async def lifespan(_app: st.App) -> AsyncIterator[None]:
        with ExitStack() as stack:
            if worker:
                stack.enter_context(beside_server(workspace.settings))
            print(f"Guandian is at {url}  (Ctrl+C stops it)", file=sys.stderr, flush=True)
            if host in _EVERYWHERE:
                print(
                    f"Other machines: http://{socket.gethostname()}:{port}, or by its address",
                    file=sys.stderr,
                )
            if browser and _has_a_screen():
                threading.Timer(0.5, webbrowser.open, [url]).start()
            yield

    _send_without_delay()
    build_app(workspace, options, host, lifespan).run(config=streamlit_options(host, port))
