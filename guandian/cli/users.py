"""guandian users"""

import sys
from datetime import datetime
from typing import Annotated

import typer

from guandian.cli.output import JsonFlag, emit, say, table
from guandian.services import accounts, tokens
from guandian.users import LOCAL_USER, Role
from guandian.workspace import Workspace

command = typer.Typer(help="Manage accounts and API tokens. Once there is an account, everyone must log in.")
token = typer.Typer(help="Manage API tokens. They need no account.", no_args_is_help=True)
command.add_typer(token, name="token")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The name to log in with.")]
FromInput = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password from standard input, not a prompt.")
]


def _password(from_input: bool) -> str:
    """Never an argument, which the shell's history and the list of processes would show."""
    if from_input:
        return sys.stdin.readline().rstrip("\r\n")
    return typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)


def _when(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC" if time else "never"


@command.command()
def add(
    name: Name,
    role: Annotated[Role, typer.Option(help="The first account must be an admin.")],
    from_input: FromInput = False,
    as_json: JsonFlag = False,
) -> None:
    """Add an account. The first one takes over everything that was done here without a login."""
    with Workspace.open() as workspace:
        account = accounts.add_account(workspace, LOCAL_USER, name, role, _password(from_input))
    if as_json:
        emit([account])
        return
    say(f"Added {account.name} ({account.role}).")
    if account.id == LOCAL_USER.id:
        say("The dashboard now asks everyone to log in. What was stored so far belongs to this account.")


@command.command("list")
def list_accounts(as_json: JsonFlag = False) -> None:
    """List the accounts."""
    with Workspace.open() as workspace:
        found = accounts.list_accounts(workspace, LOCAL_USER)
    if as_json:
        emit(found)
    elif found:
        rows = ([each.name, each.role, "yes" if each.enabled else "no"] for each in found)
        table(["Name", "Role", "Enabled"], rows)
    else:
        say("No accounts, so nobody has to log in. Start with `guandian users add NAME --role admin`.")


@command.command()
def password(name: Name, from_input: FromInput = False) -> None:
    """Set a new password, which logs the account out everywhere and ends a lock-out."""
    with Workspace.open() as workspace:
        accounts.reset_password(workspace, LOCAL_USER, name, _password(from_input))
    say(f"Changed the password of {name}.")


@command.command()
def role(name: Name, role: Role) -> None:
    """Change an account's role."""
    with Workspace.open() as workspace:
        accounts.set_role(workspace, LOCAL_USER, name, role)
    say(f"The role of {name} is now {role}.")


@command.command()
def disable(name: Name) -> None:
    """Shut an account and its tokens out. What it owns is kept."""
    with Workspace.open() as workspace:
        accounts.set_enabled(workspace, LOCAL_USER, name, False)
    say(f"Disabled {name}.")


@command.command()
def enable(name: Name) -> None:
    """Let a disabled account in again."""
    with Workspace.open() as workspace:
        accounts.set_enabled(workspace, LOCAL_USER, name, True)
    say(f"Enabled {name}.")


@command.command()
def audit(
    limit: Annotated[int, typer.Option(min=1, help="How many entries.")] = 50,
    search: Annotated[str, typer.Option(help="Only entries that hold this.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Show who did what, the latest first."""
    with Workspace.open() as workspace:
        entries = accounts.audit_log(workspace, LOCAL_USER, limit, search=search)
    if as_json:
        emit(entries)
    else:
        rows = ([_when(each.time), each.user, each.action, each.subject] for each in entries)
        table(["Time", "User", "Action", "Subject"], rows)


@token.command()
def create(
    name: Annotated[str, typer.Argument(help="What it is for, such as scraper.")],
    user: Annotated[str | None, typer.Option(help="The account that it acts as. Default: the admin.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a new token. It cannot be shown again."""
    with Workspace.open() as workspace:
        made = tokens.create_token(workspace, LOCAL_USER, name, user)
    if as_json:
        emit([{"id": made.id, "name": made.name, "token": made.secret}])
    else:
        say(made.secret)


@token.command("list")
def list_tokens(as_json: JsonFlag = False) -> None:
    """List everyone's tokens."""
    with Workspace.open() as workspace:
        found = tokens.list_tokens(workspace, LOCAL_USER)
    if as_json:
        emit(found)
    else:
        rows = (
            [each.id, each.name, each.owner, _when(each.created_at), _when(each.used_at)] for each in found
        )
        table(["Number", "Name", "Owner", "Made", "Last used"], rows)


@token.command()
def revoke(number: Annotated[int, typer.Argument(help="As `guandian users token list` shows it.")]) -> None:
    """Refuse a token from now on."""
    with Workspace.open() as workspace:
        tokens.revoke_token(workspace, LOCAL_USER, number)
    say(f"Revoked token {number}.")
