"""What the upgrade must work out about a team's earlier work."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import select

from intan_app import features
from intan_app.core.store.base import Base
from intan_app.core.store.connection import store
from intan_app.core.store.schema import create_if_empty, migrate, ready_store
from intan_app.team.accounts.models import User
from intan_app.views.history import search
from intan_app.views.history import service as history
from intan_app.views.history.models import Share
from intan_app.views.history.schemas import Search
from intan_app.views.operations.backup import restore_backup, write_backup
from intan_app.work.own_algorithms.service import take_version
from tests.support.site import Site
from tests.support.stores import unpack_store

EARLIER_WORK = """
    DELETE FROM uploads;
    UPDATE experiments SET note = 'один два один три' WHERE id = 2;
    INSERT INTO comments (experiment_id, author_id, created_at, text) VALUES (1, 1, '2026-01-01', 'Ещё  РАЗ');
    DELETE FROM shares;
    INSERT INTO users VALUES (99, 'gone', 'gone', NULL, 0, 0, 0, '2026-01-01');
    INSERT INTO shares (experiment_id, author_id, created_at, token_hash)
        VALUES (1, 1, '2026-01-01', 'of a member'), (1, 99, '2026-01-01', 'of one who left');
"""


@pytest.mark.slow
def test_the_migrations_build_what_the_models_declare(own_store):
    with own_store.reader.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_new_store_is_as_the_migrations_would_leave_it(configure, tmp_path):
    def made(by):
        configure(home=tmp_path / by.__name__)
        features.load()
        by(store())
        with ready_store().reader.connect() as connection:
            statements = connection.exec_driver_sql("SELECT name, sql FROM sqlite_master WHERE sql > ''")
            # Migrations use defaults to fill the rows that exist.
            return {
                name: set(re.split(r"[,()]\s*", re.sub(r'"|\n|\t| DEFAULT \S+', "", sql)))
                for name, sql in statements
            }

    def at_once(store):
        create_if_empty(store, Base.metadata)

    assert made(at_once) == made(migrate)


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def test_old_comments_are_found_old_versions_stay_taken_and_dead_links_go(
    configure, tmp_path, database, request
):
    unpack_store(Path(__file__).with_name("0001-studies") / "store.sqlite.xz", Site(tmp_path))
    with closing(sqlite3.connect(tmp_path / "home/store/intan.sqlite")) as old:
        old.executescript(EARLIER_WORK)
        [(project_id,)] = old.execute("SELECT DISTINCT project_id FROM experiments")
    configure(home=tmp_path / "home")
    features.load()
    if database == "postgresql":  # Restoring builds the old schema there, fills it, and then upgrades it.
        write_backup(tmp_path / "old.zip")
        configure(database_url=request.getfixturevalue("postgres").new_database())
        restore_backup(tmp_path / "old.zip")

    with ready_store().writing() as db:
        history.tidy(db)
        found = [search.experiment_ids(db, db.get(User, 1), Search(q=q)) for q in ('"еще раз"', '"один три"')]

        assert found == [[1], [2]]
        assert take_version(db, project_id, "centroid") == 2
        assert db.scalars(select(Share.token_hash)).all() == ["of a member"]
