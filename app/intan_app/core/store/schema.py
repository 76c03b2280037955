"""The schema's version, and bringing a store up to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import (
    Column,
    Connection,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    func,
    inspect,
    select,
)

from intan.messages import Refusal, phrase
from intan.resources import resource
from intan_app.core.store.connection import Store, store

# Of migrations/versions, in order. Asking Alembic would add a tenth to every start.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007")
MIGRATION_LOCK = 0x1A7A
_REVISION = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)

STORE_NEWER = phrase(
    "store_newer",
    "This store was written by a newer IntAn and has been left untouched. Upgrade IntAn to open it.",
)
STORE_OLDER = phrase("store_older", "The database needs upgrading. Stop the workers and run `intan migrate`.")
STORE_NOT_UTF8 = phrase(
    "store_not_utf8",
    "The database's encoding is {encoding}, but IntAn needs UTF8. Make another with "
    "`createdb --encoding=UTF8 --template=template0 NAME`, and move any data there with `pg_dump`.",
)


def ready_store() -> Store:
    """The store, fit for use. A shared database that holds data is upgraded only on request."""
    with store().reader.connect() as connection:
        _check_encoding(connection)
        revision = revision_of(connection)
    if revision != REVISIONS[-1]:
        if revision is not None and not store().is_sqlite:
            raise Refusal(STORE_OLDER())
        migrate(store())
    return store()


def create_if_empty(store: Store, tables: MetaData) -> None:
    """A new SQLite store as the migrations would leave it, a tenth of a start sooner."""
    if not store.is_sqlite:  # There the migrations set more than the models declare.
        return
    with altering(store) as connection:
        if not inspect(connection).get_table_names():
            tables.create_all(connection, checkfirst=False)
            _REVISION.create(connection)
            connection.execute(_REVISION.insert().values(version_num=REVISIONS[-1]))


def migrate(store: Store) -> None:
    with altering(store) as connection:
        upgrade(connection)


@contextmanager
def altering(store: Store) -> Iterator[Connection]:
    """One transaction for changes to the schema, so that a failure leaves the store as it was."""
    with store.writer.connect() as connection:
        if store.is_sqlite:
            # SQLite alters a table by dropping it, which would otherwise delete the rows that refer to it.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            connection.detach()
        with connection.begin():
            if not store.is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            _check_encoding(connection)
            revision_of(connection)
            yield connection


def upgrade(connection: Connection, target: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(resource("migrations")).replace("%", "%%"))
    command.upgrade(config, target)


def revision_of(connection: Connection) -> str | None:
    """``None`` for an empty database. One from a newer IntAn is refused."""
    if not inspect(connection).has_table(_REVISION.name):
        return None
    revision = connection.scalar(select(_REVISION))
    if revision not in (None, *REVISIONS):
        raise Refusal(STORE_NEWER())
    return revision


def _check_encoding(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        encoding = connection.scalar(select(func.current_setting("server_encoding")))
        if encoding != "UTF8":
            raise Refusal(STORE_NOT_UTF8(encoding=encoding))
