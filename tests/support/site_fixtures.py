"""Running servers. They are shared, so each test works as a new user."""

import pytest

from tests.support.services import Postgres, Redis
from tests.support.site import Site

# The same test once more in team mode is a sweep. A test about team mode itself asks for `team_site`.
EITHER_SITE = [
    pytest.param("site", id="embedded"),
    pytest.param("team_site", id="team", marks=pytest.mark.slow),
]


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
    """PostgreSQL, Redis and a Celery worker with a home of its own."""
    with Site(
        tmp_path_factory.mktemp("team"), database_url=postgres.new_database(), broker_url=broker.url
    ) as site:
        site.serve().add_worker(slots=2)
        yield site


@pytest.fixture(params=EITHER_SITE)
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
