import os
import subprocess
import sys

import pytest

DISTANCES = """
import numpy as np
from intan.methods.clustering.geometry import nearest
from intan.methods.speech.warping import warped_distances
from intan.methods.taxonomy.nearest import nearest_two

X = np.random.default_rng(0).normal(size=(200, 13))
print(nearest(X, X[:5])[1].tolist(), nearest_two(X, X[:5])[1].tolist())
print(warped_distances(X[:9], X, np.arange(0, 201, 10), True).tolist())
"""


@pytest.mark.slow
def test_the_last_digits_do_not_depend_on_what_a_worker_compiled_first(tmp_path):
    def printed(opening, cache):
        fresh = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / cache)}
        return subprocess.check_output([sys.executable, "-c", opening + DISTANCES], env=fresh)

    assert printed("", "first") == printed("import numba; numba.njit(lambda x: x**2)(1.5)", "second")
