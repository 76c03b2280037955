"""Genie: single linkage that keeps the sizes of its clusters from growing too unequal."""

from numbers import Real
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_scalar

from intan.arrays import Floats, Ints
from intan.methods.base import checked
from intan.methods.clustering.base import feasible_count
from intan.methods.clustering.geometry import squared_distance


class Genie(ClusterMixin, BaseEstimator):
    """Join the two closest clusters, unless their sizes are too unequal: then one must be a smallest.

    So outliers are absorbed early, and cannot chain clusters together (Gagolewski, Bartoszuk and Cena 2016).
    It takes O(m² d) time and O(m) memory.

    Parameters
    ----------
    n_clusters : int, default=3
    gini_threshold : float, default=0.3
        The Gini index of the sizes above which they are too unequal. 1 gives single linkage.

    Examples
    --------
    >>> Genie(2, gini_threshold=0.2).fit_predict([[0], [1], [2], [10], [11], [12], [40]])
    array([0, 0, 0, 1, 1, 1, 1])
    """

    def __init__(self, n_clusters: int = 3, *, gini_threshold: float = 0.3) -> None:
        self.n_clusters = n_clusters
        self.gini_threshold = gini_threshold

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        check_scalar(self.gini_threshold, "gini_threshold", Real, min_val=0, max_val=1)
        points = checked(self, X)
        self.n_clusters_ = feasible_count(self.n_clusters, points)
        merges = genie_merges(spanning_tree(points), float(self.gini_threshold))
        made = merges[: len(points) - self.n_clusters_]
        joined = coo_array((np.ones(len(made)), tuple(made.T)), shape=(len(points), len(points)))
        self.labels_ = connected_components(joined, directed=False)[1].astype(np.intp)
        return self


@njit(cache=True)
def spanning_tree(points: Floats) -> Ints:
    """The edges of the minimum spanning tree, shortest first, by Prim's algorithm."""
    size = len(points)
    outside, squares, partner = np.arange(1, size), np.full(size, np.inf), np.zeros(size, dtype=np.intp)
    latest = 0
    for left in range(size - 1, 0, -1):
        best = 0
        for place in range(left):
            row = outside[place]
            square = squared_distance(points[row], points[latest])
            if square < squares[row]:
                squares[row], partner[row] = square, latest
            if squares[row] < squares[outside[best]]:
                best = place
        latest, outside[best] = outside[best], outside[left - 1]
    rows = np.argsort(squares[1:], kind="mergesort") + 1
    return np.column_stack((rows, partner[rows]))


@njit(cache=True)
def genie_merges(edges: Ints, threshold: float) -> Ints:
    """Pairs (kept, absorbed) of clusters, each named by one of its rows. The shortest edge is first."""
    size = len(edges) + 1
    owner, sizes, used = np.arange(size), np.ones(size, dtype=np.intp), np.zeros(size, dtype=np.bool_)
    of_size, merges = np.zeros(size + 1, dtype=np.intp), np.empty((size - 1, 2), dtype=np.intp)
    of_size[1], smallest, largest = size, 1, 1
    inequality = 0  # The differences in size, summed over all pairs of clusters.
    shortest = shortest_of_smallest = 0
    for step in range(size - 1):
        unequal = inequality > threshold * (size - step - 1) * size
        edge = shortest_of_smallest if unequal else shortest
        while True:
            a, b = _root(owner, edges[edge, 0]), _root(owner, edges[edge, 1])
            if not used[edge] and (not unequal or min(sizes[a], sizes[b]) == smallest):
                break
            edge += 1
        shortest, shortest_of_smallest = (shortest, edge) if unequal else (edge, shortest_of_smallest)
        for changed, by in ((sizes[a], -1), (sizes[b], -1), (sizes[a] + sizes[b], 1)):
            for other in range(smallest, largest + 1):
                inequality += by * of_size[other] * abs(other - changed)
            of_size[changed] += by
        used[edge], owner[b], merges[step, 0], merges[step, 1] = True, a, a, b
        sizes[a] += sizes[b]
        largest = max(largest, sizes[a])
        while not of_size[smallest]:
            smallest, shortest_of_smallest = smallest + 1, shortest
    return merges


@njit(cache=True)
def _root(owner: Ints, row: int) -> int:
    while owner[row] != row:
        owner[row] = owner[owner[row]]
        row = owner[row]
    return row
