"""What the server asks of every request, and tells every browser."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dashboard.login_page import refusal_page
from engine import errors
from guandian.api import errors as api_errors
from guandian.api.app import PATH as API_PATH

LOOPBACK = ("127.0.0.1", "localhost", "::1")

_HEADERS = {
    # Whatever a review holds, the browser fetches nothing from elsewhere. Streamlit needs the rest.
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
        "form-action 'self'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_FOREIGN_HOST = errors.Message(
    "This server does not answer to that name. If the name is yours, add it to GUANDIAN_ALLOWED_HOSTS.",
    "本服务器不接受这个主机名。如果它确实是您的，请把它加入 GUANDIAN_ALLOWED_HOSTS。",
)
_FOREIGN_ORIGIN = errors.Message(
    "Requests from other sites are refused. A proxy must pass the Host header on, with its port.",
    "已拒绝来自其他网站的请求。如使用反向代理，须原样转发 Host 请求头（含端口）。",
)
_NO_SUCH_PATH = errors.Message("There is nothing at this address.", "这个地址不存在。")


def is_api(scope: Scope) -> bool:
    return f"{scope['path']}/".startswith(f"{API_PATH}/")


async def refuse(scope: Scope, receive: Receive, send: Send, status: int, why: errors.Message) -> None:
    if scope["type"] == "websocket":
        return await send({"type": "websocket.close", "code": 1008})
    if is_api(scope):
        return await api_errors.response(status, why)(scope, receive, send)
    if "text/html" in Headers(scope=scope).get("accept", ""):
        return await HTMLResponse(refusal_page(why), status)(scope, receive, send)
    return await PlainTextResponse(f"{why.zh}\n{why.en}\n", status)(scope, receive, send)


class OwnSite:
    """Refuses what another site's pages ask for, and keeps our pages from calling other sites.

    Such a page shows in Origin or, if it has pointed its own name at this machine, in Host.
    Streamlit would look up this machine's public address to judge a foreign origin, so none may reach it.
    """

    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self.app = app
        self.names = {*LOOPBACK, *(name.lower().strip("[]") for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)

        headers = Headers(scope=scope)
        host = headers.get("host", "")
        reached_at = scope["server"][0].removeprefix("::ffff:")
        if _name_in(host) not in {*self.names, reached_at}:
            return await refuse(scope, receive, send, 400, _FOREIGN_HOST)
        if "origin" in headers and headers["origin"].partition("://")[2] != host:
            return await refuse(scope, receive, send, 403, _FOREIGN_ORIGIN)
        if not scope["path"].isprintable():  # with a line break, /api/... would be routed to Streamlit
            return await refuse(scope, receive, send, 404, _NO_SUCH_PATH)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
                if not scope["path"].startswith("/static/"):  # the next person at this browser may differ
                    MutableHeaders(scope=message)["Cache-Control"] = "no-store"
            await send(message)

        return await self.app(scope, receive, send_with_headers)


def _name_in(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return None
    return parts.hostname if parts.netloc == host and "@" not in host else None
