"""k-means that moves one row at a time and updates both means at once."""

from typing import ClassVar

import numpy as np
from numba import njit
from sklearn.utils import check_random_state

from intan.arrays import Floats, Ints
from intan.methods.clustering.base import feasible_count
from intan.methods.clustering.geometry import (
    inertia,
    means,
    nearest,
    renumbered,
    seed_centres,
    squared_distance,
)
from intan.methods.clustering.kmeans import KMeans

MOST_PASSES = 300
ROUNDING = 1e-12  # A smaller relative gain is a tie, over which a row could swing for ever.


class TransferClusterer(KMeans):
    counts_the_shift: ClassVar[bool]

    def _find_centres(self, points: Floats) -> Floats:
        clusters, random = feasible_count(self.n_clusters, points), check_random_state(self.random_state)
        outcomes = []
        for _ in range(self.n_init):
            labels = renumbered(nearest(points, seed_centres(points, clusters, random))[0])
            transfer_rows(points, labels, means(points, labels), self.counts_the_shift)
            outcomes.append(means(points, labels))
        return min(outcomes, key=lambda centres: inertia(points, centres))


class MacQueen(TransferClusterer):
    """Visit the rows in turn and move each to its nearest centre, until none moves (MacQueen 1967)."""

    counts_the_shift = False


class HartiganWong(TransferClusterer):
    """Move a row whenever that lowers the inertia, counting the shift of both means (Hartigan and Wong 1979).

    It escapes some of the partitions in which Lloyd's k-means stops.
    """

    counts_the_shift = True


@njit(cache=True)
def transfer_rows(points: Floats, labels: Ints, centres: Floats, counts_the_shift: bool) -> None:
    """Change ``labels`` and their means ``centres`` in place, until no row moves."""
    sizes = np.zeros(len(centres), dtype=np.intp)
    for label in labels:  # ``np.bincount`` takes as long to compile as all the rest.
        sizes[label] += 1
    for _ in range(MOST_PASSES):
        still = True
        for row in range(len(points)):
            point, source = points[row], labels[row]
            if sizes[source] == 1:
                continue
            target, least = source, squared_distance(point, centres[source]) * (1 - ROUNDING)
            if counts_the_shift:
                least *= sizes[source] / (sizes[source] - 1)
            for other in range(len(centres)):
                cost = squared_distance(point, centres[other])
                if counts_the_shift:
                    cost *= sizes[other] / (sizes[other] + 1)
                if other != source and cost < least:
                    target, least = other, cost
            if target != source:
                labels[row], still = target, False
                sizes[source] -= 1
                sizes[target] += 1
                for feature in range(len(point)):
                    centres[source, feature] -= (point[feature] - centres[source, feature]) / sizes[source]
                    centres[target, feature] += (point[feature] - centres[target, feature]) / sizes[target]
        if still:
            return
