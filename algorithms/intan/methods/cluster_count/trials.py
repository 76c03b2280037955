"""One table clustered into any number of groups, each number only once."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from intan.arrays import Floats, Ints
from intan.methods.clustering.checks import count_distinct
from intan.methods.clustering.geometry import inertia, means, nearest, seed_centres
from intan.methods.clustering.kmeans import lloyd

Clusterer = Callable[[Floats, int], Ints]  # Rows and a number of clusters to labels.

LEAST_INERTIA = 1e-12  # Of the whole table's, so that a perfect fit still has a logarithm.


def kmeans_clusterer(seed: int = 0) -> Clusterer:
    """A k-means that seldom misses one of many clusters, since a miss would bend the curves over k."""
    return partial(_kmeans, random=np.random.RandomState(seed))


def _kmeans(X: Floats, k: int, random: np.random.RandomState) -> Ints:
    """The better of two starts: greedy k-means++, and twice as many centres joined by Ward's rule."""
    fine = lloyd(X, seed_centres(X, count_distinct(X, 2 * k), random))
    joined = means(fine, fcluster(linkage(fine, "ward"), k, "maxclust"))
    starts = lloyd(X, seed_centres(X, k, random)), lloyd(X, joined)
    return nearest(X, min(starts, key=partial(inertia, X)))[0]


class Trials:
    def __init__(self, X: Floats, clusterer: Clusterer) -> None:
        self.X = X
        self.clusterer = clusterer
        self.partitions: dict[int, Ints] = {}
        self._total = float(((X - X.mean(axis=0)) ** 2).sum())

    def labels(self, k: int) -> Ints:
        """Numbered from 0 without holes."""
        if k not in self.partitions:
            if k == 1:
                self.partitions[k] = np.zeros(len(self.X), dtype=np.intp)
            elif count_distinct(self.X, k + 1) <= k:
                self.partitions[k] = np.unique(self.X, axis=0, return_inverse=True)[1]
            else:
                self.partitions[k] = np.unique(self.clusterer(self.X, k), return_inverse=True)[1]
        return self.partitions[k]

    def inertia(self, k: int) -> float:
        labels = self.labels(k)
        within = float(((self.X - means(self.X, labels)[labels]) ** 2).sum())
        return max(within, LEAST_INERTIA * self._total, np.finfo(float).tiny)

    def log_transformed_distortion(self, k: int) -> float:
        """ln I(k) of Sugar and James, where I is the distortion to the power −d/2."""
        rows, features = self.X.shape
        return -features / 2 * float(np.log(self.inertia(k)) - np.log(features * max(rows - k, 1)))
