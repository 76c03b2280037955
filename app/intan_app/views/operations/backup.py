"""The whole store as one zip file that either database can take in.

``backup.json``      ``{"format": 1, "revision": the schema's, "tables": {name: {"rows", "last_id"}}}``
``TABLE.jsonl``      one row to a line. Times are ISO 8601, and bytes are the name of a further member

Tables are read from the database, not from the models, so a backup is of its own revision:
restoring builds that revision, fills it, and then upgrades it like any other store.
"""

import json
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel
from sqlalchemy import Connection, DateTime, LargeBinary, MetaData, Table, func, insert, select, text
from sqlalchemy.exc import DataError, IntegrityError
from sqlalchemy.schema import AddConstraint, DropConstraint

from intan.messages import Refusal, phrase
from intan_app.core.store import schema
from intan_app.core.store.connection import store

FORMAT = 1
MANIFEST = "backup.json"
ROWS_AT_ONCE = 200
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, DataError, IntegrityError)

NOTHING_TO_BACK_UP = phrase(
    "nothing_to_back_up", "There is no store to back up. Check INTAN_HOME and INTAN_DATABASE_URL."
)
BACKUP_EXISTS = phrase("backup_exists", "{file:q} exists already. Choose a new name.")
BACKUP_FILE_FAULT = phrase("backup_file_fault", "{file:q} cannot be used: {cause}.")
BACKUP_DAMAGED = phrase("backup_damaged", "{file:q} is not a whole IntAn backup. Nothing was changed.")
BACKUP_NEWER = phrase("backup_newer", "This backup was made by a newer IntAn. Upgrade IntAn to restore it.")
STORE_IN_USE = phrase(
    "store_in_use",
    "This store has users already, and restoring would replace their work. "
    "Use an empty INTAN_HOME or database.",
)


class Counts(BaseModel):
    rows: int
    last_id: int | None  # The highest ever given, so that an old link never leads to new data.


class Manifest(BaseModel):
    format: int
    revision: str
    tables: dict[str, Counts]


def write_backup(file: Path) -> None:
    if file.exists():
        raise Refusal(BACKUP_EXISTS(file=str(file)))
    with _naming(file), store().reader.connect() as connection:
        if not store().is_sqlite:  # SQLite's readers see one moment anyway.
            connection.execution_options(isolation_level="REPEATABLE READ")
        revision = schema.revision_of(connection)
        if revision is None:
            raise Refusal(NOTHING_TO_BACK_UP())
        # Readable by its owner alone, and under its name only when it is whole.
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".intan-") as folder:
            partial = Path(folder) / "backup"
            partial.touch(mode=0o600)
            with partial.open("wb") as output:
                with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    counts = {table.name: _dump(connection, table, archive) for table in _tables(connection)}
                    archive.writestr(
                        MANIFEST, Manifest(format=FORMAT, revision=revision, tables=counts).model_dump_json()
                    )
                output.flush()
                os.fsync(output.fileno())
            partial.replace(file)


def restore_backup(file: Path) -> None:
    try:
        with _naming(file), ZipFile(file) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            if manifest.format > FORMAT or manifest.revision not in schema.REVISIONS:
                raise Refusal(BACKUP_NEWER())
            with schema.altering(store()) as connection:
                _clear(connection)
                schema.upgrade(connection, manifest.revision)
                tables = _tables(connection)
                with _keys_checked_last(connection, tables):
                    for table in tables:
                        _load(connection, table, archive, manifest.tables[table.name])
                schema.upgrade(connection)
    except Refusal:
        raise
    except DAMAGE as error:
        raise Refusal(BACKUP_DAMAGED(file=str(file))) from error


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(BACKUP_FILE_FAULT(file=str(file), cause=error.strerror)) from error


def _tables(connection: Connection) -> list[Table]:
    found = MetaData()
    found.reflect(connection)
    return [table for name, table in found.tables.items() if name != "alembic_version"]


def _dump(connection: Connection, table: Table, archive: ZipFile) -> Counts:
    has_bytes = any(isinstance(column.type, LargeBinary) for column in table.columns)
    query = (
        select(table)
        .order_by(*table.primary_key)
        .execution_options(yield_per=1 if has_bytes else ROWS_AT_ONCE)
    )
    rows = 0
    with tempfile.TemporaryDirectory() as folder:  # A zip file takes one member at a time.
        listing = Path(folder) / "rows"
        with listing.open("w") as lines:
            for rows, row in enumerate(connection.execute(query).mappings(), start=1):
                cells = dict(row)
                for name, value in row.items():
                    if isinstance(value, bytes):
                        cells[name] = f"{table.name}/{rows}.{name}"
                        archive.writestr(cells[name], value)
                print(json.dumps(cells, default=datetime.isoformat), file=lines)
        archive.write(listing, f"{table.name}.jsonl")
    return Counts(rows=rows, last_id=_last_id(connection, table))


def _load(connection: Connection, table: Table, archive: ZipFile, counts: Counts) -> None:
    by_type: dict[type, Any] = {DateTime: datetime.fromisoformat, LargeBinary: archive.read}
    readers = {
        it.name: read for it in table.columns for kind, read in by_type.items() if isinstance(it.type, kind)
    }
    at_once = 1 if archive.read in readers.values() else ROWS_AT_ONCE
    with archive.open(f"{table.name}.jsonl") as lines:
        while rows := [json.loads(line) for line in islice(lines, at_once)]:
            for row in rows:
                row |= {name: read(row[name]) for name, read in readers.items() if row[name] is not None}
            connection.execute(insert(table), rows)
    if connection.scalar(select(func.count()).select_from(table)) != counts.rows:
        raise ValueError("Rows are missing.")
    if counts.last_id:
        _set_last_id(connection, table, counts.last_id)


def _clear(connection: Connection) -> None:
    """Drop what a first start makes, such as the demo, but never a person's work, nor another program's."""
    found = MetaData()
    found.reflect(connection)
    if not found.tables:
        return
    if schema.revision_of(connection) is None or connection.scalar(
        select(found.tables["users"].c.id).limit(1)
    ):
        raise Refusal(STORE_IN_USE())
    found.drop_all(connection)


@contextmanager
def _keys_checked_last(connection: Connection, tables: list[Table]) -> Iterator[None]:
    """So that tables, and the rows of one table, may come in any order."""
    if store().is_sqlite:
        yield
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise ValueError("A row refers to one that is missing.")
        return
    keys = [key for table in tables for key in table.foreign_key_constraints]
    for key in keys:
        connection.execute(DropConstraint(key))
    yield
    for key in keys:
        connection.execute(AddConstraint(key))


def _last_id(connection: Connection, table: Table) -> int | None:
    if "id" not in table.columns:
        return None
    if store().is_sqlite:
        return connection.scalar(
            text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": table.name}
        )
    query = "SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence(:name, 'id') AS regclass))"
    return connection.scalar(text(query), {"name": table.name})


def _set_last_id(connection: Connection, table: Table, last_id: int) -> None:
    statements = (
        [
            "DELETE FROM sqlite_sequence WHERE name = :name",
            "INSERT INTO sqlite_sequence VALUES (:name, :last)",
        ]
        if store().is_sqlite
        else ["SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)"]
    )
    for statement in statements:
        connection.execute(text(statement), {"name": table.name, "last": last_id})
