"""What clusterers share: how many clusters a table allows, and models made of centres."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_scalar

from intan.arrays import Floats, Ints
from intan.messages import Refusal, counted, phrase
from intan.methods.base import checked, checked_new
from intan.methods.clustering.geometry import nearest, renumbered, two_nearest
from intan.methods.similarity import rival_similarity

TOO_FEW_DISTINCT = counted(
    "clustering.too_few_distinct",
    "The table has only {count} distinct row, too few for {clusters} clusters. Choose features that vary.",
    "The table has only {count} distinct rows, too few for {clusters} clusters. Ask for fewer clusters.",
)
NEEDS_COUNT = phrase(
    "clustering.needs_count", "This method cannot find the number of clusters itself. Say how many to make."
)


def count_distinct(points: Floats, enough: int) -> int:
    """The number of distinct rows, counted no further than ``enough``."""
    seen: set[bytes] = set()
    for row in points:
        seen.add((row + 0.0).tobytes())  # Adding zero turns -0.0 into 0.0.
        if len(seen) == enough:
            break
    return len(seen)


def checked_count(n_clusters: int | None) -> int:
    if n_clusters is None:
        raise Refusal(NEEDS_COUNT(), "n_clusters")
    return int(check_scalar(n_clusters, "n_clusters", Integral, min_val=1))


def feasible_count(n_clusters: int | None, points: Floats) -> int:
    """``n_clusters``, or a refusal if the table has fewer distinct rows."""
    clusters = checked_count(n_clusters)
    if (distinct := count_distinct(points, clusters)) < clusters:
        raise Refusal(TOO_FEW_DISTINCT(count=distinct, clusters=clusters), "n_clusters")
    return clusters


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
        points = checked(self, X)
        centres = self._find_centres(points)
        labels, losses = self._assign(points, centres)
        self.cluster_centers_ = centres[np.unique(labels)]
        self.labels_, self.inertia_ = renumbered(labels), float(losses.sum())
        return self

    @property
    def n_clusters_(self) -> int:
        return len(self.cluster_centers_)

    def predict(self, X: ArrayLike) -> Ints:
        return self._assign(checked_new(self, X), self.cluster_centers_)[0]

    def confidence(self, X: ArrayLike) -> Floats:
        """Rival similarity with the own centre against the next: 1 at a centre, 0 on a border."""
        return centre_confidence(checked_new(self, X), self.cluster_centers_)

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
