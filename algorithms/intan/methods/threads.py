"""Results must not depend on how many cores a machine has."""

from contextlib import AbstractContextManager

from sklearn.neighbors import NearestNeighbors  # Before the controller, which knows only loaded libraries.
from threadpoolctl import ThreadpoolController

from intan.arrays import Floats, Ints

_POOLS = ThreadpoolController()  # Made once, since finding the libraries takes longer than a small search.


def one_thread() -> AbstractContextManager[object]:
    """For scikit-learn's neighbour searches, whose choice among equally near rows follows the threads."""
    return _POOLS.limit(limits=1, user_api="openmp")


def nearest_neighbours(
    points: Floats, most: int, queries: Floats | None = None, algorithm: str = "auto"
) -> tuple[Floats, Ints]:
    """The distances and rows of the nearest ``points`` to each query, or else to each of themselves."""
    search = NearestNeighbors(n_neighbors=min(most, len(points) - (queries is None)), algorithm=algorithm)
    with one_thread():
        return search.fit(points).kneighbors(queries)
