"""The `intan` command. Features add to it in their ``commands.py``, which import heavy code only when run."""

import io
import sys
from typing import NoReturn

import typer
from pydantic import ValidationError

from intan.discovery import modules_in
from intan.i18n import say
from intan.messages import Refusal, phrase
from intan_app.core import phrases
from intan_app.core.settings import settings
from intan_app.core.validation_phrases import cause_of

REFUSED = 2

CANNOT_OPEN_STORE = phrase("cannot_open_store", "The database cannot be used: {cause}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a table's letters.
        sys.stdout.reconfigure(errors="replace")
    intan = typer.Typer(
        help="Learn which pattern-recognition method works on your table, and whether to believe that.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for module in modules_in("intan_app", "*/*/commands.py"):
        intan.add_typer(module.commands)
    try:
        _check_settings()
        intan()
    except Refusal as refusal:
        _refuse(say(refusal.message))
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
        raise Refusal(phrases.FIELD_INVALID(field=name, cause=cause_of(fault))) from error


def _refuse(text: str) -> NoReturn:
    print(text, file=sys.stderr)
    sys.exit(REFUSED)
