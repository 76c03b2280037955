"""SQL that the two databases spell differently."""

import glob
from collections.abc import Sequence
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Double,
    Integer,
    SQLColumnExpression,
    bindparam,
    func,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from intan_app.core.store.connection import store

ID_LIST = JSON().with_variant(ARRAY(Integer), "postgresql")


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


class among_ids(FunctionElement[bool]):
    """``IN`` with the list as one parameter, ``ids``. A hundred parameters cost more than the query."""

    inherit_cache = True

    def __init__(self, column: SQLColumnExpression[int], ids: Sequence[int] = ()) -> None:
        super().__init__(column, bindparam("ids", list(ids), type_=ID_LIST))


@compiles(among_ids, "sqlite")
def _sqlite_among(element: among_ids, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({ids}))"


@compiles(among_ids, "postgresql")
def _postgres_among(element: among_ids, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} = ANY({ids})"
