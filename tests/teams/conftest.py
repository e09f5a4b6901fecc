"""The API and the login, in this process, on the test's store."""

import pytest
from argon2 import profiles
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from guandian import passwords
from guandian.services import accounts
from guandian.users import LOCAL_USER, User
from tests.teams.clients import PASSWORD, api_client


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    """Real Argon2, at its least cost."""
    cheap = profiles.CHEAPEST
    hasher = Argon2Hasher(cheap.time_cost, cheap.memory_cost, cheap.parallelism)
    monkeypatch.setattr(passwords, "_ARGON2", PasswordHash([hasher]))


@pytest.fixture
def add_account(workspace):
    """The first call also makes the first administrator, `root`."""

    def add(name, role):
        if not accounts.has_accounts(workspace):
            accounts.add_account(workspace, LOCAL_USER, "root", "admin", PASSWORD)
        account = accounts.add_account(workspace, LOCAL_USER, name, role, PASSWORD)
        return User(account.id, account.name, account.role)

    return add


@pytest.fixture
def api(workspace):
    return api_client(workspace, LOCAL_USER)
