"""SQL that the two databases spell differently."""

import glob
from typing import Any

from sqlalchemy import ColumnElement, Double, SQLColumnExpression, func
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from intan_app.core.store.connection import store


def holds(column: SQLColumnExpression[str], text: str) -> ColumnElement[bool]:
    """Whether the text occurs in the column, by each database's quickest test."""
    if store().is_sqlite:
        return column.bool_op("GLOB")(f"*{glob.escape(text)}*")
    return func.strpos(column, text) > 0


class database_clock(FunctionElement[float]):
    """Seconds since 1970 by the database, the one clock that all workers share."""

    type = Double()
    inherit_cache = True


@compiles(database_clock, "sqlite")
def _sqlite_clock(*_args: Any, **_options: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(database_clock, "postgresql")
def _postgres_clock(*_args: Any, **_options: Any) -> str:
    return "CAST(extract(epoch FROM clock_timestamp()) AS double precision)"
