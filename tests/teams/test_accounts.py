"""Accounts, sessions and tokens."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select

from db.tables import whole_schema
from db.tables.base import now
from engine.errors import ForbiddenError, NotFoundError, UserError
from guandian.passwords import digest
from guandian.services import accounts, datasets, labels, logins, people, tokens
from guandian.services.items import Filter, list_items
from guandian.services.logins import NotLoggedInError, TooOftenError
from guandian.users import LOCAL_USER
from tests.teams.clients import PASSWORD

HOUR = timedelta(hours=1)


def session(workspace, name, password=PASSWORD, address="here", lasts=HOUR):
    return digest(logins.log_in(workspace, name, password, address, lasts))


def guess(workspace, name, address="there"):
    with pytest.raises(UserError) as refusal:
        session(workspace, name, "not the password", address)
    return refusal.type


def test_login_is_needed_once_there_is_an_account_and_always_on_a_shared_server(workspace, add_account):
    assert logins.session_user(workspace, "") == LOCAL_USER
    with pytest.raises(NotLoggedInError):
        logins.session_user(workspace, "", shared=True)
    add_account("mei", "merchant")
    with pytest.raises(NotLoggedInError):
        logins.session_user(workspace, "")


def test_the_first_account_is_an_administrator_who_keeps_what_was_done_before(workspace, user, import_rows):
    shop = import_rows(["很好吃"])
    with pytest.raises(UserError, match="--role admin"):
        accounts.add_account(workspace, user, "mei", "merchant", PASSWORD)
    accounts.add_account(workspace, user, "王芳", "admin", PASSWORD)

    admin = logins.session_user(workspace, session(workspace, "王芳"))
    assert datasets.open_dataset(workspace, admin, "shop").id == shop.id
    assert datasets.get_dataset(workspace, admin, shop.id).owner == "王芳"
    assert import_rows(["太酸了"]).id == shop.id  # the command line goes on where it was


def test_an_account_keeps_the_labels_given_under_its_name(workspace, user, import_rows, add_account):
    item = list_items(workspace, user, Filter((import_rows(["很好吃"]).id,))).items[0]
    labels.record_label(workspace, people.pick_name(workspace, user, "小李"), item.id, "neutral")
    reviewer = add_account("小李", "reviewer")
    assert [each.user_id for each in labels.label_history(workspace, user, item.id)] == [reviewer.id]
    assert reviewer.role == "reviewer"
    with pytest.raises(ForbiddenError):
        people.pick_name(workspace, user, "小李")


def test_no_password_or_secret_is_stored(workspace, add_account):
    merchant = add_account("mei", "merchant")
    guess(workspace, PASSWORD)  # typed into the wrong field
    secrets = [PASSWORD, logins.log_in(workspace, "mei", PASSWORD, "here", HOUR)]
    secrets.append(tokens.create_token(workspace, merchant, "scraper").secret)
    with workspace.read() as connection:
        stored = repr([connection.execute(select(table)).all() for table in whole_schema().sorted_tables])
    assert "$argon2id$" in stored
    assert [secret for secret in secrets if secret in stored] == []


def test_case_and_full_width_letters_do_not_keep_anyone_out(workspace, user, add_account):
    merchant = add_account("Mei", "merchant")
    accounts.reset_password(workspace, user, "mei", "Apple2027")
    assert logins.session_user(workspace, session(workspace, " ｍｅｉ", "Ａｐｐｌｅ２０２７")) == merchant
    with pytest.raises(UserError, match="already"):
        add_account("MEI", "official")
    with pytest.raises(NotLoggedInError):
        session(workspace, "mei", "apple2027")


@pytest.mark.parametrize(("name", "password"), [("mei", "short"), (" ", PASSWORD), ("a\u200bb", PASSWORD)])
def test_a_bad_name_or_password_makes_no_account(workspace, user, name, password):
    with pytest.raises(UserError):
        accounts.add_account(workspace, user, name, "admin", password)
    assert not accounts.has_accounts(workspace)


ENDINGS = {
    "logout": lambda workspace, mei, key: logins.log_out(workspace, key),
    "change": lambda workspace, mei, key: logins.change_password(workspace, mei, PASSWORD, "another one"),
    "reset": lambda workspace, mei, key: accounts.reset_password(workspace, LOCAL_USER, "mei", "another one"),
    "disable": lambda workspace, mei, key: accounts.set_enabled(workspace, LOCAL_USER, "mei", False),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_session_ends_and_leaves_other_peoples_alone(workspace, add_account, ending):
    mei, lin = add_account("mei", "merchant"), add_account("lin", "merchant")
    hers, his = session(workspace, "mei"), session(workspace, "lin")
    assert logins.session_user(workspace, hers) == mei
    ENDINGS[ending](workspace, mei, hers)
    with pytest.raises(NotLoggedInError):
        logins.session_user(workspace, hers)
    assert logins.session_user(workspace, his) == lin


def test_a_session_expires(workspace, add_account):
    add_account("mei", "merchant")
    with pytest.raises(NotLoggedInError):
        logins.session_user(workspace, session(workspace, "mei", lasts=timedelta(0)))


def test_a_new_role_holds_at_once_for_sessions_and_tokens(workspace, user, add_account):
    token = tokens.create_token(workspace, add_account("mei", "admin"), "scraper").secret
    key = session(workspace, "mei")
    accounts.set_role(workspace, user, "mei", "annotator")
    assert logins.session_user(workspace, key).role == tokens.token_user(workspace, token).role == "annotator"


def test_there_is_always_an_administrator(workspace, user, add_account):
    add_account("second", "admin")
    with pytest.raises(UserError, match="stays an administrator"):
        accounts.set_role(workspace, user, "root", "merchant")
    accounts.set_enabled(workspace, user, "root", False)
    for service, value in ((accounts.set_enabled, False), (accounts.set_role, "merchant")):
        with pytest.raises(UserError, match="no administrator"):
            service(workspace, user, "second", value)
    assert logins.session_user(workspace, session(workspace, "second")).is_admin


@pytest.mark.parametrize("name", ["mei", "nobody"])
def test_guesses_are_limited_even_in_parallel_and_tell_no_name(workspace, add_account, name):
    add_account("mei", "merchant")
    with ThreadPoolExecutor(8) as pool:
        refusals = list(pool.map(lambda _: guess(workspace, name), range(12)))
    assert (refusals.count(NotLoggedInError), refusals.count(TooOftenError)) == (5, 7)


def test_a_lock_out_spares_other_addresses_and_passes(workspace, add_account, monkeypatch):
    add_account("mei", "merchant")
    for _ in range(5):
        guess(workspace, "mei")
    assert session(workspace, "mei", address="her own desk")
    with pytest.raises(TooOftenError):
        session(workspace, "mei", address="there")
    monkeypatch.setattr(logins, "now", lambda: now() + timedelta(minutes=16))
    assert session(workspace, "mei", address="there")


def test_guesses_from_many_addresses_or_on_many_names_are_limited_too(workspace, user, add_account):
    add_account("mei", "merchant")
    assert [guess(workspace, "mei", f"{number}") for number in range(31)][-2:] == [
        NotLoggedInError,
        TooOftenError,
    ]
    assert [guess(workspace, f"{number}") for number in range(51)][-2:] == [NotLoggedInError, TooOftenError]
    accounts.reset_password(workspace, user, "mei", PASSWORD)
    assert session(workspace, "mei")


def test_changing_a_password_needs_the_old_one(workspace, add_account):
    mei = add_account("mei", "merchant")
    with pytest.raises(UserError, match="current password"):
        logins.change_password(workspace, mei, "not the password", "another one")
    assert session(workspace, "mei")


def test_a_token_needs_no_account_and_ends_when_revoked(workspace, user):
    made = tokens.create_token(workspace, user, "scraper")
    assert tokens.token_user(workspace, made.secret) == user
    assert tokens.list_tokens(workspace, user)[0].used_at and not accounts.has_accounts(workspace)
    tokens.revoke_token(workspace, user, made.id)
    with pytest.raises(NotLoggedInError):
        tokens.token_user(workspace, made.secret)


def test_a_token_is_its_owners_and_stops_with_the_account(workspace, user, add_account):
    mei, lin = add_account("mei", "merchant"), add_account("lin", "merchant")
    made = tokens.create_token(workspace, user, "scraper", owner="mei")
    assert tokens.token_user(workspace, made.secret) == mei
    with pytest.raises(ForbiddenError):
        tokens.create_token(workspace, lin, "borrowed", owner="mei")
    with pytest.raises(NotFoundError):
        tokens.revoke_token(workspace, lin, made.id)
    accounts.set_enabled(workspace, user, "mei", False)
    with pytest.raises(NotLoggedInError):
        tokens.token_user(workspace, made.secret)
    with pytest.raises(NotLoggedInError):
        session(workspace, "mei")


def test_the_audit_log_says_who_did_what(workspace, user, add_account):
    mei = add_account("mei", "merchant")
    guess(workspace, "mei")
    tokens.create_token(workspace, mei, "100%")
    logins.log_out(workspace, session(workspace, "mei"))
    log = [(each.user, each.action) for each in accounts.audit_log(workspace, user, search="mei")]
    hers = [("mei", action) for action in ("logout", "login", "token.create", "login.failed")]
    assert log == [*hers, ("root", "account.add")]
    assert [each.subject for each in accounts.audit_log(workspace, user, search="%")] == ["100%"]


def test_the_command_line_makes_the_first_administrator_and_a_token(workspace, settings, cli):
    command = [
        sys.executable,
        "-m",
        "guandian",
        "users",
        "add",
        "王芳",
        "--role",
        "admin",
        "--password-stdin",
    ]
    subprocess.run(command, input=b"long enough\r\n", env=os.environ | settings.environment(), check=True)
    admin = logins.session_user(workspace, session(workspace, "王芳", "long enough"))
    assert tokens.token_user(workspace, cli("users", "token", "create", "scraper").stdout.strip()) == admin
    listed = json.loads(cli("users", "list", "--json").stdout)
    assert listed.keys() == {"id", "name", "role", "enabled", "created_at"}
