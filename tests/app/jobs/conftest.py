import pytest

from intan_app import features
from intan_app.core.store.schema import ready_store
from intan_app.work.experiments import parts
from tests.support.cranked import Cranked


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def cranked(request, configure, tmp_path):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else ""
    configure(home=tmp_path, database_url=url)
    features.load()
    with Cranked(ready_store()) as site:
        yield site


@pytest.fixture
def every_fold_is_slow(monkeypatch):
    monkeypatch.setattr(parts, "SHORTEST_SECONDS", 1e-9)
