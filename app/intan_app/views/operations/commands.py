import os
from pathlib import Path
from typing import Annotated

import typer

from intan.i18n import _
from intan_app.core.jobs.embedded import WORKER_COMMAND

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Start the web server, with its own worker unless INTAN_BROKER_URL is set."""
    from intan_app.views.operations import serving

    serving.serve(host, port)


@commands.command()
def worker(
    slots: Annotated[int | None, typer.Option(min=1, help="Jobs at once; one per core by default.")] = None,
) -> None:
    """Run jobs from the database until stopped."""
    from intan_app.core.store.schema import ready_store

    ready_store()
    os.execve(
        WORKER_COMMAND[0], WORKER_COMMAND, {**os.environ, **({"INTAN_SLOTS": str(slots)} if slots else {})}
    )


@commands.command()
def migrate() -> None:
    """Create the database's tables, or upgrade them to this version."""
    from intan_app.core.store import schema
    from intan_app.core.store.connection import store

    schema.migrate(store())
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
