"""The server: the dashboard on one port, with a worker beside it."""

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
from starlette.middleware.trustedhost import TrustedHostMiddleware

from dashboard import app, errors, session, theme
from engine.errors import UserError
from engine.limits import MAX_FILE_BYTES
from guandian.guards import SameOrigin
from guandian.worker import beside_server

LOOPBACK = ("127.0.0.1", "localhost", "::1")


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


def build_app(lifespan: Any = None) -> st.App:
    """Everything that answers on the port."""
    logging.getLogger("streamlit.error_util").addFilter(errors.is_a_fault)
    middleware = [
        Middleware(TrustedHostMiddleware, allowed_hosts=[_in_url(host) for host in LOOPBACK]),
        Middleware(SameOrigin),
    ]
    return st.App(app.main, routes=[], middleware=middleware, lifespan=lifespan, on_script_error=errors.show)


def _check_address(host: str, port: int) -> None:
    if host not in LOOPBACK:
        raise UserError(
            f"{host} would open the dashboard to other machines with no login. Use --host 127.0.0.1.",
            f"监听 {host} 会让其他电脑无需登录即可访问。请使用 --host 127.0.0.1。",
        )
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}. "
            "If Guandian is already running, use that window; otherwise choose another port with --port.",
            f"无法监听 {host} 的 {port} 端口。如果观点已在运行，请直接使用；否则请用 --port 另选端口。",
        ) from error


def _has_a_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the server's own terminal."""
    return sys.platform != "linux" or bool(os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"})


def serve(host: str, port: int, *, browser: bool, worker: bool) -> None:
    """Runs until it is interrupted."""
    _check_address(host, port)
    # Opened now, so that a store that cannot be used stops the start with its message.
    settings = session.workspace().settings
    url = f"http://{_in_url(host)}:{port}"

    @asynccontextmanager
    async def lifespan(_app: st.App) -> AsyncIterator[None]:
        with ExitStack() as stack:
            if worker:
                stack.enter_context(beside_server(settings))
            print(f"Guandian is at {url}  (Ctrl+C stops it)", file=sys.stderr, flush=True)
            if browser and _has_a_screen():
                threading.Timer(0.5, webbrowser.open, [url]).start()
            yield

    build_app(lifespan).run(config=streamlit_options(host, port))
