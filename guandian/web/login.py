"""The routes that log in and out: plain forms, since only an HTTP response can set an HttpOnly cookie."""

import re
from datetime import timedelta
from secrets import compare_digest

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from dashboard.login_page import EXPIRED_FORM, LOGIN, LOGOUT, login_page
from dashboard.strings import LANGUAGE_COOKIE, LANGUAGES
from engine.errors import Language, Message, UserError
from guandian import passwords
from guandian.api.errors import status_of
from guandian.services import logins
from guandian.workspace import Workspace

SESSION_COOKIE = "guandian_session"
FORM_COOKIE = "guandian_form"
_MOST_FORM_BYTES = 16_384
_OWN_PAGE = re.compile(r"/\w*(\?[!-~]*)?", re.ASCII)


def session_of(connection: HTTPConnection) -> str:
    secret = connection.cookies.get(SESSION_COOKIE)
    return passwords.digest(secret) if secret else ""


def routes(workspace: Workspace, shared: bool, lasts: timedelta) -> list[Route]:
    def show(request: Request) -> Response:
        try:
            logins.session_user(workspace, session_of(request), shared)
        except logins.NotLoggedInError:
            return _form(request)
        except UserError as error:
            return _form(request, error.message, status_of(error))
        return _onward(request)

    async def log_in(request: Request) -> Response:
        check, name, password = await _fields(request, "check", "name", "password")
        if not _same(check, request.cookies.get(FORM_COOKIE, "")):
            return _form(request, EXPIRED_FORM, 403)
        address = request.client.host if request.client else ""
        try:
            secret = await run_in_threadpool(logins.log_in, workspace, name, password, address, lasts)
        except UserError as error:
            return _form(request, error.message, status_of(error), name)
        return _with_cookie(request, _onward(request), SESSION_COOKIE, secret, int(lasts.total_seconds()))

    async def log_out(request: Request) -> Response:
        (check,), session = await _fields(request, "check"), session_of(request)
        if session and not _same(check, session):
            return _form(request, EXPIRED_FORM, 403)
        try:
            await run_in_threadpool(logins.log_out, workspace, session)
        except UserError as error:
            response: Response = _form(request, error.message, status_of(error))
        else:
            response = RedirectResponse(LOGIN, 303)
        return _with_cookie(request, response, SESSION_COOKIE, "", 0)

    return [
        Route(LOGIN, show),
        Route(LOGIN, log_in, methods=["POST"], max_body_size=_MOST_FORM_BYTES),
        Route(LOGOUT, log_out, methods=["POST"], max_body_size=_MOST_FORM_BYTES),
    ]


async def _fields(request: Request, *names: str) -> list[str]:
    async with request.form(max_files=0) as form:
        return [str(form.get(name, "")) for name in names]


def _same(given: str, expected: str) -> bool:
    """Another site can post to our forms, but can read neither our pages nor our cookies."""
    return bool(expected) and compare_digest(passwords.digest(given), passwords.digest(expected))


def _form(request: Request, problem: Message | None = None, status: int = 200, name: str = "") -> Response:
    kept = request.cookies.get(FORM_COOKIE, "")
    check = kept if re.fullmatch(r"[\w-]{43}", kept, re.ASCII) else passwords.new_secret()
    page = login_page(_language(request), check, _wanted(request), name, problem)
    response = HTMLResponse(page.encode(errors="replace"), status)
    if request.query_params.get("lang") in LANGUAGES:
        response.set_cookie(LANGUAGE_COOKIE, request.query_params["lang"])
    return _with_cookie(request, response, FORM_COOKIE, check, None)


def _wanted(request: Request) -> str:
    """Only one of our own pages, so that a link to the login cannot lead to another site."""
    wanted = request.query_params.get("next", "")
    return wanted if _OWN_PAGE.fullmatch(wanted) else "/"


def _onward(request: Request) -> Response:
    return RedirectResponse(_wanted(request), 303)


def _with_cookie(
    request: Request, response: Response, name: str, value: str, seconds: int | None
) -> Response:
    # Behind a proxy that the server has not been told to trust, only the browser's Origin shows TLS.
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, value, seconds, secure=secure, httponly=True, samesite="lax")
    return response


def _language(request: Request) -> Language:
    chosen = request.query_params.get("lang") or request.cookies.get(LANGUAGE_COOKIE)
    wish = chosen or request.headers.get("accept-language", "zh")
    return "zh" if wish.lower().startswith("zh") else "en"
