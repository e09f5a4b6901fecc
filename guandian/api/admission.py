"""Who is asking, how often and how much. All three are settled before a request's body is read."""

import math
import time
from typing import Annotated

from fastapi import Depends, Request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine.errors import TooLargeError, UserError
from engine.limits import MAX_FILE_BYTES, MEGABYTE
from guandian.api import errors
from guandian.services import tokens
from guandian.services.logins import TooOftenError
from guandian.users import User
from guandian.workspace import Workspace

MAX_JSON_BYTES = 16 * MEGABYTE
DOCS_FILES = "/docs/files"
PUBLIC = ("/health", "/openapi.json", "/docs")
UPLOADS = ("/import/files", "/library/documents")


async def _acting(request: Request) -> tuple[Workspace, User]:
    return request.state.acting


# The two arguments that every service begins with.
Acting = Annotated[tuple[Workspace, User], Depends(_acting)]


class Admission:
    def __init__(self, app: ASGIApp, workspace: Workspace, requests_per_minute: int) -> None:
        self.app = app
        self.workspace = workspace
        self.rate = RateLimitItemPerMinute(requests_per_minute)
        self.limiter = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if scope["type"] != "http" or path in PUBLIC or path.startswith(f"{DOCS_FILES}/"):
            return await self.app(scope, receive, send)

        headers = Headers(scope=scope)
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        most = MAX_FILE_BYTES if path in UPLOADS else MAX_JSON_BYTES
        try:
            bearer = secret.strip() if scheme.lower() == "bearer" else ""
            user = await run_in_threadpool(tokens.token_user, self.workspace, bearer)
            self._count(user)
            _check_size(int(headers.get("content-length", 0)), most)
        except UserError as error:
            return await errors.refusal(error)(scope, receive, send)
        scope.setdefault("state", {})["acting"] = (self.workspace, user)
        return await self.app(scope, _limited(receive, most), send)

    def _count(self, user: User) -> None:
        if not self.limiter.hit(self.rate, str(user.id)):
            wait = math.ceil(self.limiter.get_window_stats(self.rate, str(user.id)).reset_time - time.time())
            raise TooOftenError(
                f"The limit is {self.rate.amount:,} requests a minute. Send more texts in each.",
                f"每分钟最多 {self.rate.amount:,} 次请求。可在一次请求中发送多条文本。",
                max(wait, 1),
            )


def _limited(receive: Receive, most: int) -> Receive:
    """A body that is sent in chunks states no length."""
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        _check_size(received, most)
        return message

    return counting


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise TooLargeError(
            f"The request is past this route's limit of {most // MEGABYTE} MB. Send it in parts.",
            f"请求超过了此接口 {most // MEGABYTE} MB 的上限，请分批发送。",
        )
