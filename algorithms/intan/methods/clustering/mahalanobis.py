"""k-means in a metric that it learns from its own clusters."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from intan.arrays import Floats, Ints
from intan.methods.base import checked_new
from intan.methods.clustering.base import centre_confidence, feasible_count
from intan.methods.clustering.geometry import means, nearest, radius, renumbered, seed_centres
from intan.methods.clustering.kmeans import KMeans, lloyd

MOST_ROUNDS = 30
RIDGE = 1e-4  # Of the mean variance of a feature.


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
