"""k-means and its variants: scikit-learn's, those that move one row at a time, and an adaptive metric."""

from typing import ClassVar

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from sklearn import cluster
from sklearn.utils import check_random_state

from intan.arrays import Floats, Ints, Seed
from intan.methods.base import checked_new
from intan.methods.clustering.base import CentreClusterer, centre_confidence, feasible_count
from intan.methods.clustering.geometry import (
    inertia,
    means,
    nearest,
    radius,
    renumbered,
    seed_centres,
    squared_distance,
)
from intan.methods.sampling import sample_rows

MOST_PASSES = 300
ROUNDING = 1e-12  # A smaller relative gain is a tie, over which a row could swing for ever.

MOST_ROUNDS = 30
RIDGE = 1e-4  # Of the mean variance of a feature.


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


class TransferClusterer(KMeans):
    """Moves one row at a time and updates both means at once."""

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


class AdaptiveMahalanobis(KMeans):
    """Alternate k-means with setting the metric to the inverse of the pooled covariance within clusters.

    Starts take the plain metric and that of the whole table's covariance in turn. The one that ends with the
    smallest determinant of the pooled covariance is kept. A round takes O(m d (k + d) + d³) time.

    Attributes
    ----------
    whitening_ : ndarray of shape (n_features_in_, n_features_in_)
        Distances are Euclidean between rows of ``X @ whitening_``.
    """

    def confidence(self, X: ArrayLike) -> Floats:
        return centre_confidence(
            checked_new(self, X) @ self.whitening_, self.cluster_centers_ @ self.whitening_
        )

    def _assign(self, points: Floats, centres: Floats) -> tuple[Ints, Floats]:
        return nearest(points @ self.whitening_, centres @ self.whitening_)

    def _find_centres(self, points: Floats) -> Floats:
        clusters, random = feasible_count(self.n_clusters, points), check_random_state(self.random_state)
        ridge = RIDGE * radius(points) ** 2 / points.shape[1]
        views = points, points @ pooled_whitening(points, np.zeros(len(points), dtype=np.intp), ridge)
        outcomes = []
        for start in range(self.n_init):
            view = views[start % 2]
            labels, _ = nearest(view, lloyd(view, seed_centres(view, clusters, random)))
            outcomes.append(adapt(points, renumbered(labels), ridge))
        self.whitening_, centres = max(outcomes, key=lambda outcome: np.linalg.slogdet(outcome[0])[1])
        return centres


def adapt(points: Floats, labels: Ints, ridge: float) -> tuple[Floats, Floats]:
    """The whitening and the centres at which ``labels`` stop changing."""
    for _ in range(MOST_ROUNDS):
        whitening = pooled_whitening(points, labels, ridge)
        view = points @ whitening
        before, labels = labels, renumbered(nearest(view, lloyd(view, means(view, labels)))[0])
        if np.array_equal(labels, before):
            break
    return whitening, means(points, labels)


def pooled_whitening(points: Floats, labels: Ints, ridge: float) -> Floats:
    errors = points - means(points, labels)[labels]
    variances, axes = np.linalg.eigh(errors.T @ errors / len(points))
    return axes / np.sqrt(variances + ridge)
