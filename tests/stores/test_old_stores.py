"""Stores written by released versions open whole, and move to PostgreSQL and back with the commands."""

import hashlib
import json
import lzma
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import select
from sqlalchemy.orm import undefer

from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.store.base import Base
from intan_app.core.store.schema import alembic_config
from intan_app.team.accounts import service as accounts
from intan_app.team.accounts.models import User
from tests.support.furnished import filled, kind_of, routes
from tests.support.site import Api, Site, ok
from tests.support.stores import all_rows, answers

HERE = Path(__file__).parent


@pytest.fixture(params=sorted(path.stem for path in HERE.glob("*.json")))
def old(request, tmp_path):
    """A site that is not running, whose store is as that version left it."""
    with Site(tmp_path) as site:
        (folder := tmp_path / "home" / "store").mkdir(parents=True)
        packed = (HERE / f"{request.param}.sqlite.xz").read_bytes()
        (folder / "intan.sqlite").write_bytes(lzma.decompress(packed))
        site.facts = json.loads((HERE / f"{request.param}.json").read_text())
        yield site


def check_whole(site, facts):
    rows = all_rows(site.store)
    assert {name: len(rows[name]) for name in facts["rows"]} == facts["rows"]
    with site.store.reading() as db:
        for mapper in Base.registry.mappers:  # Each JSON column is checked against its type as it loads.
            db.scalars(select(mapper).options(undefer("*"))).all()
        for blob in db.scalars(select(Blob)).all():
            assert hashlib.sha256(b"".join(blobs.chunks(db, blob))).hexdigest() == blob.sha256


def test_the_present_schema_has_its_store():
    head = ScriptDirectory.from_config(alembic_config()).get_current_head()

    assert (HERE / f"{head}.json").exists(), "Run: python -m tests.stores.make"


def test_an_old_store_opens_whole_and_goes_on_working(old):
    old.run("migrate", check=True)
    check_whole(old, old.facts)

    with old.serve().store.writing() as db:
        api = Api(old.url, accounts.issue_credential(db, db.get_one(User, old.facts["user_id"]), "api")[1])
    ids = old.facts["ids"]
    assert answers(api, ids) == old.facts["answers"]
    paths = [filled(path, ids) for method, path in routes() if method == "GET" and kind_of(path) in ids]
    assert [path for path in paths if api.get(old.url + path).status_code >= 500] == []
    grown = api.post(f"/experiments/{ids['experiments']}/candidates?wait=300", json={"algorithm": "knn"})
    assert ok(grown)["status"] == "done"


def test_an_old_backup_moves_to_postgresql_and_back_unchanged(old, postgres, tmp_path):
    for name in ("team", "back"):
        (tmp_path / name).mkdir()
    with (
        Site(tmp_path / "team", database_url=postgres.new_database()) as team,
        Site(tmp_path / "back") as back,
    ):
        for source, target in ((old, team), (team, back)):
            source.run("backup", source.folder / "backup.zip", check=True)
            target.run("restore", source.folder / "backup.zip", check=True)

        check_whole(team, old.facts)
        assert all_rows(back.store) == all_rows(team.store)
