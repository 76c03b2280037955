"""Transactions on SQLite or PostgreSQL."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.orm import Session

from intan_app.core.settings import settings

POSTGRES_DISK_FULL = "53100"


class Store:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.reader = _sqlite_engine(url) if self.is_sqlite else _postgres_engine(url)
        level: dict[str, Any] = {} if self.is_sqlite else {"isolation_level": "READ COMMITTED"}
        self.writer = self.reader.execution_options(writes=True, **level)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.reader, autoflush=False, expire_on_commit=False) as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Commits when the block ends well. On SQLite it holds the only write lock, so keep it short."""
        with Session(self.writer, expire_on_commit=False) as db:
            yield db
            db.commit()


@cache
def store() -> Store:
    if url := settings().database_url:
        return Store(make_url(url.get_secret_value()))
    return Store(URL.create("sqlite", database=str(settings().folder("store") / "intan.sqlite")))


def stop_writing(db: Session) -> None:
    """Commit, and go on without the write lock."""
    db.commit()
    db.bind = store().reader


def resume_writing(db: Session) -> None:
    db.commit()
    db.bind = store().writer


def is_disk_full(error: BaseException) -> bool:
    cause = getattr(error, "orig", error)
    return (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(cause, "sqlstate", None) == POSTGRES_DISK_FULL
    )


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": 60}, max_overflow=-1, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: Any) -> None:
        connection.isolation_level = None
        if connection.execute("PRAGMA page_count").fetchone() == (0,):
            connection.execute("PRAGMA auto_vacuum = FULL")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA journal_size_limit = {16 * 2**20}")
        connection.execute("PRAGMA foreign_keys = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads and then writes would fail as locked, not wait, after a plain BEGIN.
        connection.exec_driver_sql(
            "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
        )

    return engine


def _postgres_engine(url: URL) -> Engine:
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
        # A reader gains nothing from a transaction, and its rollback would drop the prepared statements.
        isolation_level="AUTOCOMMIT",
        pool_pre_ping=True,
        max_overflow=25,
        hide_parameters=True,
    )

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if connection.get_execution_options().get("writes"):
            # A frozen worker must lose its locks along with its lease.
            milliseconds = max(int(settings().lease_seconds * 1000), 5000)
            connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = {milliseconds}")

    return engine
