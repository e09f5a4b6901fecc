"""Puts the routes together."""

from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from engine.limits import MAX_FILE_BYTES, MAX_TEXT_LENGTH, MEGABYTE
from guandian.api import alerts, drafts, errors, imports, items, models, verdicts
from guandian.api.admission import DOCS_FILES, MAX_JSON_BYTES, Acting, Admission
from guandian.api.shapes import MAX_BATCH, Output
from guandian.users import Role
from guandian.workspace import Workspace

PATH = "/api"

_DESCRIPTION = """Opinions in Chinese product reviews and official documents.

Every route but `/health` needs `Authorization: Bearer TOKEN`, and acts as the token's owner.
Make a token on the dashboard's Account page, or with `guandian users token create NAME`.

Limits: {json} MB of JSON or {files} MB of files in a request, {batch:,} texts in a request,
{text:,} characters in a text, and {rate:,} requests a minute for each user.
"""

server = APIRouter(tags=["Server"])


class Health(Output):
    status: Literal["ok"]


class Owner(Output):
    name: str
    role: Role


@server.get("/me", response_model=Owner)
def me(acting: Acting) -> object:
    """Whose token this is."""
    return acting[1]


ROUTERS = (server, verdicts.router, imports.router, items.router, alerts.router, drafts.router, models.router)


def build_api(workspace: Workspace, requests_per_minute: int) -> FastAPI:
    app = FastAPIOffline(
        title="Guandian",
        version=version("guandian"),
        description=_DESCRIPTION.format(
            json=MAX_JSON_BYTES // MEGABYTE,
            files=MAX_FILE_BYTES // MEGABYTE,
            batch=MAX_BATCH,
            text=MAX_TEXT_LENGTH,
            rate=requests_per_minute,
        ),
        static_url=DOCS_FILES,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # or the page would send its address to swagger.io
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
    )
    app.add_middleware(Admission, workspace=workspace, requests_per_minute=requests_per_minute)
    errors.handle_errors(app)

    @app.get("/health", tags=server.tags, responses={503: errors.RESPONSES[503]})
    def health() -> Health:
        """Whether the server runs and reaches its store."""
        workspace.revision()
        return Health(status="ok")

    bearer = Depends(HTTPBearer())  # for the schema: Admission has checked the token by then
    for router in ROUTERS:
        app.include_router(router, dependencies=[bearer], responses=errors.RESPONSES)
    return app
