"""Running servers. They are shared, so each test works as a new user."""

import pytest

from tests.support.services import Postgres, Redis
from tests.support.site import Site


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(scope="session")
def broker():
    server = Redis()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Embedded mode."""
    with Site(tmp_path_factory.mktemp("embedded")) as site:
        yield site.serve()


@pytest.fixture(scope="session")
def team_site(tmp_path_factory, postgres, broker):
    """PostgreSQL, Redis and two Celery workers."""
    with Site(
        tmp_path_factory.mktemp("team"), database_url=postgres.new_database(), broker_url=broker.url
    ) as site:
        site.serve()
        site.add_worker()
        site.add_worker()
        yield site


@pytest.fixture(params=["site", "team_site"], ids=["embedded", "team"])
def either_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def api(site):
    with site.new_user() as client:
        yield client


@pytest.fixture
def either_api(either_site):
    with either_site.new_user() as client:
        yield client
