"""Results must not depend on how many cores a machine has."""

from contextlib import AbstractContextManager

import sklearn.neighbors  # noqa: F401  The controller knows only the libraries that are already loaded.
from threadpoolctl import ThreadpoolController

_POOLS = ThreadpoolController()  # Made once, since finding the libraries takes longer than a small search.


def one_thread() -> AbstractContextManager[object]:
    """For scikit-learn's neighbour searches, whose choice among equally near rows follows the threads."""
    return _POOLS.limit(limits=1, user_api="openmp")
