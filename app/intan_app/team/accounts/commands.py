from typing import Annotated

import typer

from intan_app.core.settings import settings

commands = typer.Typer()
user_commands = typer.Typer(help="Manage users.", no_args_is_help=True)
commands.add_typer(user_commands, name="user")


@user_commands.command()
def add(
    name: str, admin: Annotated[bool, typer.Option("--admin", help="Make an administrator.")] = False
) -> None:
    """Add a user, and print a single-use link for setting the password."""
    from intan_app.core.store.schema import ready_store
    from intan_app.team.accounts import service

    with ready_store().writing() as db:
        path = service.issue_link(db, "password", service.add_user(db, name, is_admin=admin))
    print(settings().address(path))


@user_commands.command()
def reset(name: str) -> None:
    """Print a single-use link at which the user NAME chooses a new password."""
    from intan_app.core.store.schema import ready_store
    from intan_app.team.accounts import service

    with ready_store().writing() as db:
        path = service.issue_link(db, "password", service.known_user(db, name))
    print(settings().address(path))


@commands.command()
def token(name: str) -> None:
    """Print a new API token for the user NAME."""
    from intan_app.core.store.schema import ready_store
    from intan_app.team.accounts import service

    with ready_store().writing() as db:
        _, secret = service.issue_credential(db, service.known_user(db, name), "api", "intan token")
    print(secret)
