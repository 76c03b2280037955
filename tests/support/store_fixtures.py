"""A store of a test's own, used in this process with no server around it."""

import pytest

from intan_app import features
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.core.store.schema import ready_store


@pytest.fixture
def configure(monkeypatch):
    """``configure(lease_seconds=1)`` changes settings in this process until the test ends."""

    def forget():
        if store.cache_info().currsize:
            store().reader.dispose()
        store.cache_clear()
        settings.cache_clear()

    def configure(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"INTAN_{name.upper()}", str(value))
        forget()

    yield configure
    forget()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Of an empty database. SQLite needs none."""
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else ""


@pytest.fixture
def own_store(configure, database_url, tmp_path):
    configure(home=tmp_path, database_url=database_url)
    features.load()
    return ready_store()
