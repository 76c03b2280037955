import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public tables, which the repository does not hold."""
    if "INTAN_DATA" not in os.environ:
        pytest.skip("Set INTAN_DATA to the folder of public tables; see docs/benchmarks.md.")
    return Path(os.environ["INTAN_DATA"])
