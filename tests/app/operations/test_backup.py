import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from sqlalchemy import delete, event, func, select, text

from intan.messages import Refusal
from intan_app.core.blobs import service as blobs
from intan_app.core.store.connection import store
from intan_app.core.store.schema import migrate, ready_store
from intan_app.team.accounts import service as accounts
from intan_app.team.accounts.models import User
from intan_app.team.projects.models import Membership, Project
from intan_app.views.operations import backup
from tests.support.stores import all_rows


@pytest.fixture
def saved(own_store, tmp_path):
    """A backup of one user, a deleted project and a blob of two chunks."""
    with own_store.writing() as db:
        accounts.add_user(db, "Анна")
        db.add(Project(name="deleted"))
        db.execute(delete(Project).filter_by(name="deleted"))
        blobs.put(db, io.BytesIO(bytes(range(256)) * 20_000))
    backup.write_backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def elsewhere(configure, database_url, request, tmp_path):
    """Call it to turn to an empty store of the other kind."""
    url = "" if database_url else request.getfixturevalue("postgres").new_database()
    return lambda: configure(home=tmp_path / "other", database_url=url)


def rewritten(path, member, change):
    with ZipFile(path) as old, ZipFile(copy := path.with_name("changed.zip"), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return copy


@pytest.mark.slow
def test_a_backup_opens_in_the_other_database_and_gives_no_id_twice(saved, elsewhere):
    before = all_rows(store())
    elsewhere()
    with ready_store().writing() as db:  # As a first start leaves it.
        db.add(Project(name="Demo", is_demo=True))

    backup.restore_backup(saved)

    assert all_rows(store()) == before
    assert saved.stat().st_mode & 0o077 == 0
    with store().writing() as db:
        db.add(project := Project(name="new"))
    assert project.id == 3


def test_a_backup_is_of_one_moment_though_others_write(own_store, elsewhere, tmp_path):
    def add_user(name):
        with own_store.writing() as db:
            accounts.add_user(db, name)

    def write_meanwhile(_connection, _cursor, statement, *_rest):
        if "ORDER BY" in statement and (
            table := re.search(r"FROM (users|projects|memberships)\b", statement)
        ):
            colleague.submit(add_user, table[1]).result()

    add_user("first")
    with ThreadPoolExecutor(1) as colleague:
        event.listen(own_store.reader, "after_cursor_execute", write_meanwhile)
        backup.write_backup(tmp_path / "backup.zip")
    with own_store.reading() as db:
        assert db.scalar(select(func.count()).select_from(User)) == 4
    elsewhere()
    backup.restore_backup(tmp_path / "backup.zip")

    with store().reading() as db:
        assert [
            db.scalar(select(func.count()).select_from(each)) for each in (User, Project, Membership)
        ] == [1] * 3


def test_nothing_is_overwritten(saved):
    before = all_rows(store()), saved.read_bytes()

    with pytest.raises(Refusal, match="has users already"):
        backup.restore_backup(saved)
    with pytest.raises(Refusal, match="exists already"):
        backup.write_backup(saved)

    assert (all_rows(store()), saved.read_bytes()) == before


@pytest.mark.slow
def test_a_damaged_or_newer_backup_changes_nothing(saved, elsewhere):
    elsewhere()
    with ready_store().writing() as db:
        db.add(Project(name="Demo", is_demo=True))
    before = all_rows(store())
    (cut := saved.with_name("cut.zip")).write_bytes(saved.read_bytes()[:-100])

    def refusal(path):
        with pytest.raises(Refusal) as caught:
            backup.restore_backup(path)
        return caught.value.message.code

    def renumbered(row):
        return json.dumps(json.loads(row) | {"id": 9})

    def newer(manifest):
        return json.dumps(json.loads(manifest) | {"revision": "future"})

    assert refusal(cut) == refusal(rewritten(saved, "memberships.jsonl", lambda _: b"")) == "backup_damaged"
    assert refusal(rewritten(saved, "users.jsonl", renumbered)) == "backup_damaged"
    assert refusal(rewritten(saved, "backup.json", newer)) == "backup_newer"
    assert refusal(saved.with_name("missing.zip")) == "backup_file_fault"
    assert all_rows(store()) == before


def test_a_store_from_a_newer_version_is_refused_untouched(saved):
    with store().writing() as db:
        db.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    before = all_rows(store())

    for use in (ready_store, lambda: migrate(store()), lambda: backup.restore_backup(saved)):
        with pytest.raises(Refusal, match="newer IntAn"):
            use()

    assert all_rows(store()) == before
