"""The schema's version, and bringing a store up to it."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, func, select

from algorithms.discovery import modules_in
from algorithms.messages import Refusal
from app import phrases
from app.resources import resource
from app.store.base import Base
from app.store.connection import Store, store

MIGRATION_LOCK = 0x1A7A


def load_models() -> MetaData:
    modules_in("app", "*/models.py")
    return Base.metadata


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(resource("migrations")).replace("%", "%%"))
    return config


def ready_store() -> Store:
    """The store, fit for use. A shared database that holds data is upgraded only on request."""
    load_models()
    scripts = ScriptDirectory.from_config(alembic_config())
    revision = _known_revision(store(), scripts)
    if revision != scripts.get_current_head():
        if revision is not None and not store().is_sqlite:
            raise Refusal(phrases.STORE_OLDER())
        migrate(store())
    return store()


def migrate(store: Store, target: str = "head") -> None:
    """Upgrade in one transaction, so that a failure leaves the store as it was."""
    config = alembic_config()
    _known_revision(store, ScriptDirectory.from_config(config))
    with store.writer.connect() as connection:
        if store.is_sqlite:
            # SQLite alters a table by dropping it, which would otherwise delete the rows that refer to it.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
            connection.detach()
        with connection.begin():
            if not store.is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            config.attributes["connection"] = connection
            command.upgrade(config, target)


def _known_revision(store: Store, scripts: ScriptDirectory) -> str | None:
    with store.reader.connect() as connection:
        revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise Refusal(phrases.STORE_NEWER())
    return revision
