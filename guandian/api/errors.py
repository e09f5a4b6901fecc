"""The one shape of an error, and the one place where errors get their status."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from engine.errors import ForbiddenError, Message, NotFoundError, TooLargeError, UserError
from guandian.services.logins import NotLoggedInError, TooOftenError
from guandian.store_errors import StoreError

_STATUSES = {
    NotLoggedInError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    TooLargeError: 413,
    TooOftenError: 429,
    StoreError: 503,
}
# Each status's code, and what is said where there is nothing more exact to say.
_CODES = {
    400: ("bad_request", Message("The request could not be read.", "无法读取这个请求。")),
    401: ("unauthorized", Message("The token is missing, wrong or revoked.", "令牌缺失、有误或已撤销。")),
    403: ("forbidden", Message("The token's owner may not do this.", "令牌的所有者无权进行此操作。")),
    404: ("not_found", Message("There is no such route or thing.", "找不到这个接口或内容。")),
    405: ("method_not_allowed", Message("The route does not take this method.", "此接口不支持该请求方法。")),
    409: ("refused", Message("The request was understood, but cannot be done.", "请求无法执行。")),
    413: ("too_large", Message("The request is past a limit.", "请求超过了上限。")),
    422: ("invalid", Message("The request does not fit the schema.", "请求的格式有误。")),
    429: ("too_often", Message("Too many requests. See Retry-After.", "请求过于频繁。")),
    500: (
        "failed",
        Message("Something went wrong. See the server's log.", "出现意外错误，详情见服务器日志。"),
    ),
    503: ("unavailable", Message("The store is full or out of reach.", "数据库已满或无法连接。")),
}
_MOST_FAULTS = 5


class Problem(BaseModel):
    code: str = Field(description=", ".join(code for code, _ in _CODES.values()))
    message: str = Field(description="What went wrong and what to do next.")
    message_zh: str = Field(description="The same in Chinese.")


class Error(BaseModel):
    error: Problem


RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": message.en}
    for status, (_, message) in _CODES.items()
    if status not in (405, 500)
}


def response(status: int, message: Message | None = None, headers: Any = None) -> JSONResponse:
    code, usual = _CODES[status]
    en, zh = (text.encode(errors="replace").decode() for text in message or usual)  # it may quote anything
    return JSONResponse({"error": {"code": code, "message": en, "message_zh": zh}}, status, headers)


def status_of(error: UserError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 409)


def refusal(error: UserError) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, NotLoggedInError) else {}
    if isinstance(error, TooOftenError):
        headers["Retry-After"] = str(error.wait)
    return response(status_of(error), error.message, headers)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(UserError)
    async def refused(request: Request, error: UserError) -> JSONResponse:
        return refusal(error)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc']))[:100]}: {fault['msg']}"
            for fault in error.errors()[:_MOST_FAULTS]
        )
        return response(422, Message(f"{faults}.", f"请求的格式有误：{faults}。"))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
        if isinstance(error.__cause__, UserError):
            return refusal(error.__cause__)
        return response(error.status_code if error.status_code in _CODES else 400, headers=error.headers)

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> JSONResponse:
        return response(500)
