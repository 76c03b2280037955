"""scikit-learn's k-means and its quicker forms, with our refusals and confidence."""

import numpy as np
from sklearn import cluster

from algorithms.arrays import Floats, Seed
from algorithms.clustering.centres import CentreClusterer
from algorithms.clustering.checks import feasible_count


class KMeans(CentreClusterer):
    """Lloyd's k-means: the best of ``n_init`` k-means++ starts. A round takes O(m k d) time.

    Examples
    --------
    >>> KMeans(n_clusters=2).fit([[0], [2], [10], [12]]).inertia_
    4.0
    """

    def __init__(self, n_clusters: int = 3, *, n_init: int = 10, random_state: Seed = None) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.random_state = random_state

    def _find_centres(self, points: Floats) -> Floats:
        clusters = feasible_count(self.n_clusters, points)
        model = cluster.KMeans(clusters, n_init=self.n_init, random_state=self.random_state)
        return model.fit(points).cluster_centers_


class MiniBatchKMeans(CentreClusterer):
    """k-means that moves its centres after each random batch of ``batch_size`` rows."""

    def __init__(
        self, n_clusters: int = 3, *, batch_size: int = 1024, n_init: int = 5, random_state: Seed = None
    ) -> None:
        self.n_clusters = n_clusters
        self.batch_size = batch_size
        self.n_init = n_init
        self.random_state = random_state

    def _find_centres(self, points: Floats) -> Floats:
        model = cluster.MiniBatchKMeans(
            feasible_count(self.n_clusters, points),
            batch_size=self.batch_size,
            n_init=self.n_init,
            compute_labels=False,
            random_state=self.random_state,
        )
        middle = points.mean(axis=0)  # Unlike KMeans, it does not centre the table itself.
        return model.fit(points - middle).cluster_centers_ + middle


def lloyd(points: Floats, start: Floats) -> Floats:
    """The centres that k-means reaches from ``start``."""
    return np.asarray(cluster.KMeans(len(start), init=start, n_init=1).fit(points).cluster_centers_)
