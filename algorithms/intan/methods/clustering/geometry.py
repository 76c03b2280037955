"""Distances to centres, means and starting centres, with no rows × centres table."""

import numpy as np
from numba import njit
from sklearn.cluster import kmeans_plusplus

from intan.arrays import Floats, Ints

SEEDING_TRIALS = 10


@njit(cache=True, fastmath={"reassoc", "contract"})
def squared_distance(first: Floats, second: Floats) -> float:
    total = 0.0
    for feature in range(len(first)):
        step = first[feature] - second[feature]
        # Not ``** 2``: numba compiles that once in a process, with the fastmath of whichever kernel is first.
        total += step * step
    return total


@njit(cache=True)
def two_nearest(points: Floats, centres: Floats) -> tuple[Ints, Floats, Floats]:
    """Each row's nearest centre, and its squared distances to that centre and to the next.

    It vectorises over features, which suits wide tables; ``taxonomy.nearest`` does so over rows.
    """
    labels = np.zeros(len(points), dtype=np.intp)
    first, second = np.empty(len(points)), np.empty(len(points))
    for row in range(len(points)):
        point, least, next_least = points[row], np.inf, np.inf
        for centre in range(len(centres)):
            distance = squared_distance(point, centres[centre])
            next_least = min(next_least, max(distance, least))
            if distance < least:
                labels[row], least = centre, distance
        first[row], second[row] = least, next_least
    return labels, first, second


def nearest(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each row's nearest centre, and the squared distance to it."""
    # One memory layout, so that the kernel is compiled once.
    return two_nearest(np.ascontiguousarray(points), np.ascontiguousarray(centres))[:2]


def inertia(points: Floats, centres: Floats) -> float:
    return float(nearest(points, centres)[1].sum())


def radius(points: Floats) -> float:
    """The root of the summed variances: the table's own unit of length. 1 if all rows are equal."""
    return float(np.sqrt(points.var(axis=0).sum())) or 1.0


def renumbered(labels: Ints) -> Ints:
    """The same partition, numbered from 0 without holes."""
    return np.cumsum(np.bincount(labels) > 0)[labels] - 1


def means(points: Floats, labels: Ints) -> Floats:
    """The mean of each cluster that has members."""
    sizes = np.bincount(labels)
    sums = np.zeros((len(sizes), points.shape[1]))
    np.add.at(sums, labels, points)
    return sums[sizes > 0] / sizes[sizes > 0, None]


def seed_centres(points: Floats, n_clusters: int, random_state: np.random.RandomState) -> Floats:
    """Greedy k-means++."""
    centred = points - points.mean(axis=0)  # Its distances lose their digits far from the origin.
    _, rows = kmeans_plusplus(centred, n_clusters, random_state=random_state, n_local_trials=SEEDING_TRIALS)
    return points[rows]
