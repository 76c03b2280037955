"""scikit-learn's HDBSCAN."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import cluster
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import validate_data

from intan.messages import Refusal, phrase
from intan.notices import notify

FEWER_ROWS_THAN_CLUSTER = phrase(
    "clustering.fewer_rows_than_cluster",
    "The smallest cluster is set to {size} rows, but the table has only {rows}. Lower it.",
)
ALL_NOISE = phrase(
    "clustering.all_noise", "No dense region stands apart from the rest, so every row was marked as noise."
)


class HDBSCAN(ClusterMixin, BaseEstimator):
    """Keep the dense regions that last longest as the density level rises (Campello et al. 2013).

    Time is O(m²), memory O(m).

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        -1 marks noise.
    confidence_ : ndarray of shape (n_samples,)
        How firmly each row belongs to its cluster; 0 for noise.
    """

    def __init__(self, *, min_cluster_size: int = 5) -> None:
        self.min_cluster_size = min_cluster_size

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        points = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        if len(points) < self.min_cluster_size:
            refusal = FEWER_ROWS_THAN_CLUSTER(size=self.min_cluster_size, rows=len(points))
            raise Refusal(refusal, "min_cluster_size")
        model = cluster.HDBSCAN(min_cluster_size=self.min_cluster_size, copy=True).fit(points)
        self.labels_, self.confidence_ = model.labels_, model.probabilities_
        self.n_clusters_ = int(self.labels_.max()) + 1
        if self.n_clusters_ == 0:
            notify(ALL_NOISE())
        return self
