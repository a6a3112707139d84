import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from wozline.corpus.store import Corpus

app = typer.Typer()
commands = typer.Typer(help="Manage who may use the console.", no_args_is_help=True)
app.add_typer(commands, name="accounts")

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The study's folder.")]
WebPort = Annotated[
    int | None, typer.Option(min=1, max=65535, help="The console's port, if it is not the study's.")
]


def _open(folder: Path, web_port: int | None = None) -> "Corpus":
    from wozline.config.study import load_study
    from wozline.corpus.store import Corpus

    return Corpus(load_study(folder).overridden(console=web_port))


@commands.command()
def add(
    folder: Folder,
    name: str,
    role: Annotated[str, typer.Option(help="admin, wizard or transcriber.")] = "wizard",
    web_port: WebPort = None,
) -> None:
    """Add an account, and print its one-use sign-in link."""
    from wozline.corpus import accounts

    print(accounts.add(_open(folder, web_port), name, role))


@commands.command()
def link(folder: Folder, name: str, web_port: WebPort = None) -> None:
    """Print a fresh one-use sign-in link, such as for a forgotten password."""
    from wozline.corpus import accounts

    print(accounts.sign_in_link(_open(folder, web_port), name))


@commands.command()
def password(folder: Folder, name: str) -> None:
    """Set a password, typed at the prompt or read from standard input."""
    from wozline.corpus import accounts

    corpus = _open(folder)
    if sys.stdin.isatty():
        chosen = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        chosen = sys.stdin.readline().rstrip("\r\n")
    accounts.set_password(corpus, name, chosen)


@commands.command()
def role(folder: Folder, name: str, role: str) -> None:
    """Make an account an admin, a wizard or a transcriber."""
    from wozline.corpus import accounts

    accounts.change(_open(folder), name, role=role)


@commands.command()
def disable(folder: Folder, name: str) -> None:
    """Sign an account out and keep it out. Its work keeps its name."""
    from wozline.corpus import accounts

    accounts.change(_open(folder), name, disabled=True)


@commands.command()
def enable(folder: Folder, name: str) -> None:
    """Let a disabled account sign in again."""
    from wozline.corpus import accounts

    accounts.change(_open(folder), name, disabled=False)


@commands.command()
def revoke(folder: Folder, name: str) -> None:
    """End an account's sessions, and void its sign-in link."""
    from wozline.corpus import accounts

    accounts.revoke(_open(folder), name)


@commands.command("list")
def list_(
    folder: Folder, as_json: Annotated[bool, typer.Option("--json", help="A JSON object a line.")] = False
) -> None:
    """List the accounts."""
    from wozline.corpus import accounts

    for account in accounts.list_accounts(_open(folder)):
        if as_json:
            print(json.dumps(asdict(account), default=lambda time: time.isoformat(timespec="seconds")))
        else:
            state = "disabled" if account.disabled else "active" if account.has_password else "no password"
            print(f"{account.name:24} {account.role:12} {state:12} sessions: {account.sessions}")
