"""Settings and the order of the tests. Fixtures live in tests/support."""

import gc
import os

import pytest
from hypothesis import settings

# Tests run side by side, one to a core.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.support.needs",
    "tests.support.browser_fixtures",
    "tests.support.site_fixtures",
    "tests.support.store_fixtures",
]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    # Idle processes take tests from the end of another's list, so only one starts the team server.
    items.sort(key=lambda item: "team_site" not in getattr(item, "fixturenames", ()))
    gc.freeze()  # Or every full collection walks all the imported libraries.
