"""What every method that describes clusters by centres has in common."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from intan.arrays import Floats, Ints
from intan.methods.clustering.geometry import nearest, renumbered, two_nearest
from intan.methods.fris.similarity import rival_similarity


class CentreClusterer(ClusterMixin, BaseEstimator):
    """Gives any object, old or new, the cluster of its nearest centre.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters_, n_features_in_)
        Centres that won no row are dropped.
    labels_ : ndarray of shape (n_samples,)
    inertia_ : float
        The summed squared distance from the rows to their centres.
    """

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        points = validate_data(self, X, dtype=np.float64, order="C")
        centres = self._find_centres(points)
        labels, losses = self._assign(points, centres)
        self.cluster_centers_ = centres[np.unique(labels)]
        self.labels_, self.inertia_ = renumbered(labels), float(losses.sum())
        return self

    @property
    def n_clusters_(self) -> int:
        return len(self.cluster_centers_)

    def predict(self, X: ArrayLike) -> Ints:
        return self._assign(self._new_points(X), self.cluster_centers_)[0]

    def confidence(self, X: ArrayLike) -> Floats:
        """Rival similarity with the own centre against the next: 1 at a centre, 0 on a border."""
        return centre_confidence(self._new_points(X), self.cluster_centers_)

    def _new_points(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, order="C", reset=False)

    def _assign(self, points: Floats, centres: Floats) -> tuple[Ints, Floats]:
        """Each row's centre and its loss there."""
        return nearest(points, centres)

    def _find_centres(self, points: Floats) -> Floats:
        raise NotImplementedError


def centre_confidence(points: Floats, centres: Floats) -> Floats:
    if len(centres) == 1:
        return np.ones(len(points))
    _, own, rival = two_nearest(points, centres)
    return rival_similarity(np.sqrt(own), np.sqrt(rival))
