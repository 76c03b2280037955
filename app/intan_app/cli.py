"""The `intan` command. Each command imports its heavy code only when run, so that the others start soon."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer
from pydantic import ValidationError

from intan.i18n import _, say
from intan.messages import Refusal, phrase
from intan.own_algorithms.description import printed_with
from intan_app import features
from intan_app.core.jobs.embedded import WORKER_COMMAND
from intan_app.core.settings import settings
from intan_app.core.terminal import printable
from intan_app.core.validation import FIELD_INVALID, cause_of

if TYPE_CHECKING:
    from intan_app.core.store.connection import Store

REFUSED = 2

CANNOT_OPEN_STORE = phrase("cannot_open_store", "The database cannot be used: {cause}")


commands = typer.Typer(
    help="Learn which pattern-recognition method works on your table, and whether to believe that.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
user_commands = typer.Typer(help="Manage users.", no_args_is_help=True)
commands.add_typer(user_commands, name="user")


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Start the web server, with its own worker unless INTAN_BROKER_URL is set."""
    gc.disable()  # Until it has started: nearly all that starting makes is there to stay.
    from intan_app import serving

    serving.serve(host, port)


@commands.command()
def worker(
    slots: Annotated[int | None, typer.Option(min=1, help="Jobs at once; one per core by default.")] = None,
) -> None:
    """Run jobs from the database until stopped."""
    _ready_store()
    os.execve(
        WORKER_COMMAND[0], WORKER_COMMAND, {**os.environ, **({"INTAN_SLOTS": str(slots)} if slots else {})}
    )


@commands.command()
def migrate() -> None:
    """Create the database's tables, or upgrade them to this version."""
    from intan_app.core.store import connection, schema

    schema.migrate(connection.store())
    print(_("The database is up to date."))


@commands.command()
def backup(file: Path) -> None:
    """Write the whole store to a new FILE, as it stands at one moment. The server may be running."""
    from intan_app.views.operations.backup import write_backup

    write_backup(file)
    print(_("The backup is in {file}.", file=str(file)))


@commands.command()
def restore(file: Path) -> None:
    """Fill a store that has no users yet from a backup, whichever database that was made from."""
    from intan_app.views.operations.backup import restore_backup

    restore_backup(file)
    print(_("The backup is restored."))


@user_commands.command()
def add(
    name: str, admin: Annotated[bool, typer.Option("--admin", help="Make an administrator.")] = False
) -> None:
    """Add a user, and print a single-use link for setting the password."""
    from intan_app.team.accounts import service

    with _ready_store().writing() as db:
        path = service.issue_link(db, "password", service.add_user(db, name, is_admin=admin))
    print(settings().address(path))


@user_commands.command()
def reset(name: str) -> None:
    """Print a single-use link at which the user NAME chooses a new password."""
    from intan_app.team.accounts import service

    with _ready_store().writing() as db:
        path = service.issue_link(db, "password", service.known_user(db, name))
    print(settings().address(path))


@commands.command()
def token(name: str) -> None:
    """Print a new API token for the user NAME."""
    from intan_app.team.accounts import service

    with _ready_store().writing() as db:
        _, secret = service.issue_credential(db, service.known_user(db, name), "api", "intan token")
    print(secret)


def _ready_store() -> "Store":
    from intan_app.core.store.schema import ready_store

    features.load()
    return ready_store()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a table's letters.
        sys.stdout.reconfigure(errors="replace")
    for feature in features.FEATURES:
        for module in feature.load(feature.commands):
            commands.add_typer(module.commands)
    try:
        _check_settings()
        commands()
    except Refusal as refusal:
        printed = printed_with(refusal.message).splitlines()
        _refuse("\n".join([*map(printable, printed), say(refusal.message)]))
    except Exception as error:
        from sqlalchemy.exc import OperationalError

        if not isinstance(error, OperationalError):
            raise
        _refuse(say(CANNOT_OPEN_STORE(cause=str(error.orig).partition("\n")[0])))


def _check_settings() -> None:
    try:
        settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"INTAN_{fault['loc'][0]}".upper()
        raise Refusal(FIELD_INVALID(field=name, cause=cause_of(fault))) from error


def _refuse(text: str) -> NoReturn:
    print(text, file=sys.stderr)
    sys.exit(REFUSED)
