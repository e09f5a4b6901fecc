"""Clients of the API and of the login form."""

import re

from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from guandian.api.app import PATH, build_api
from guandian.services import tokens

PASSWORD = "correct horse 电池"


def bearer(workspace, user):
    return {"Authorization": f"Bearer {tokens.create_token(workspace, user, 'test').secret}"}


def api_client(workspace, user=None, requests_per_minute=10_000):
    app = Starlette(routes=[Mount(PATH, build_api(workspace, requests_per_minute))])
    return TestClient(app, f"http://localhost{PATH}", headers=user and bearer(workspace, user))


def log_in(client, name, password=PASSWORD, address="/login", **options):
    """Fills the form in, as a browser would."""
    check = re.search(r'name="check" value="([^"]+)"', client.get("/login").text)[1]
    return client.post(address, data={"check": check, "name": name, "password": password}, **options)
