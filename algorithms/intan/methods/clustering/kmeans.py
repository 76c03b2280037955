"""scikit-learn's k-means and the methods made of it, with our refusals and confidence."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn import cluster
from sklearn.utils import check_random_state

from intan.arrays import Floats, Ints, Seed
from intan.methods.base import checked_new
from intan.methods.clustering.base import CentreClusterer, feasible_count
from intan.methods.clustering.geometry import inertia, nearest
from intan.methods.sampling import sample_rows


class KMeans(CentreClusterer):
    """Lloyd's k-means: the best of ``n_init`` k-means++ starts. A round takes O(m k d) time.

    Examples
    --------
    >>> KMeans(n_clusters=2).fit([[0], [2], [10], [12]]).inertia_
    4.0
    """

    def __init__(self, n_clusters: int = 3, *, n_init: int = 10, random_state: Seed = 0) -> None:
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
        self, n_clusters: int = 3, *, batch_size: int = 1024, n_init: int = 5, random_state: Seed = 0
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


class GlobalKMeans(CentreClusterer):
    """Add centres one at a time, each where k-means then does best (Likas, Vlassis and Verbeek 2003).

    Each new centre is tried at up to ``n_candidates`` random rows, so k-means runs about 100 k times.
    """

    def __init__(self, n_clusters: int = 3, *, n_candidates: int = 100, random_state: Seed = 0) -> None:
        self.n_clusters = n_clusters
        self.n_candidates = n_candidates
        self.random_state = random_state

    def _find_centres(self, points: Floats) -> Floats:
        clusters, random = feasible_count(self.n_clusters, points), check_random_state(self.random_state)
        centres = points.mean(axis=0, keepdims=True)
        for _ in range(1, clusters):
            candidates = sample_rows(points[nearest(points, centres)[1] > 0], self.n_candidates, random)
            outcomes = [lloyd(points, np.vstack([centres, candidate])) for candidate in candidates]
            centres = min(outcomes, key=lambda outcome: inertia(points, outcome))
        return centres


class BisectingKMeans(CentreClusterer):
    """Split the cluster with the greatest inertia by 2-means, until there are enough.

    An object descends the splits, so its centre need not be the nearest; its confidence is then 0.
    """

    def __init__(self, n_clusters: int = 3, *, n_init: int = 3, random_state: Seed = 0) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.random_state = random_state

    def confidence(self, X: ArrayLike) -> Floats:
        at_nearest = self.predict(X) == nearest(checked_new(self, X), self.cluster_centers_)[0]
        return super().confidence(X) * at_nearest

    def _find_centres(self, points: Floats) -> Floats:
        clusters = feasible_count(self.n_clusters, points)
        self.splits_ = cluster.BisectingKMeans(
            clusters, init="k-means++", n_init=self.n_init, random_state=self.random_state
        )
        self.middle_ = points.mean(axis=0)  # Its distances lose their digits far from the origin.
        return self.splits_.fit(points - self.middle_).cluster_centers_ + self.middle_

    def _assign(self, points: Floats, centres: Floats) -> tuple[Ints, Floats]:
        centre_of_leaf, _ = nearest(self.splits_.cluster_centers_ + self.middle_, centres)
        labels = centre_of_leaf[self.splits_.predict(points - self.middle_)]
        return labels, ((points - centres[labels]) ** 2).sum(axis=1)


def lloyd(points: Floats, start: Floats) -> Floats:
    """The centres that k-means reaches from ``start``."""
    return np.asarray(cluster.KMeans(len(start), init=start, n_init=1).fit(points).cluster_centers_)
