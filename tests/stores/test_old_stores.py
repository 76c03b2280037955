"""Stores written by released versions open whole, and move to PostgreSQL and back with the commands."""

import json
from pathlib import Path

import pytest

from tests.support.furnished import filled, kind_of, routes
from tests.support.site import Site, ok
from tests.support.stores import all_rows, answers, check_whole, client_of, unpack_store

HERE = Path(__file__).parent
STORES = {
    "0001": ("0001.sqlite.xz", "0001.json"),
    "0001-studies": ("0001-studies/store.sqlite.xz", "0001-studies/facts.json"),
}

pytestmark = pytest.mark.slow


@pytest.fixture(params=STORES)
def old(request, tmp_path):
    """A site that is not running, whose store is as that version left it."""
    with Site(tmp_path) as site:
        store, facts = STORES[request.param]
        unpack_store(HERE / store, site)
        site.facts = json.loads((HERE / facts).read_text())
        yield site


@pytest.mark.parametrize("old", ["0001"], indirect=True)
def test_an_old_store_opens_whole_and_goes_on_working(old):
    old.run("migrate", check=True)
    check_whole(old, old.facts)

    api, ids = client_of(old.serve(), old.facts["user_id"]), old.facts["ids"]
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
