"""scikit-learn's Gaussian mixture as a clusterer that can choose its own size."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import mixture
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from intan.arrays import Floats, Ints, Seed
from intan.messages import phrase
from intan.methods.base import checked_new
from intan.methods.clustering.base import count_distinct, feasible_count
from intan.methods.clustering.geometry import radius, renumbered
from intan.methods.explanations import Curve, Explanation
from intan.methods.sampling import sample_rows
from intan.notices import notify

SEARCH_ROWS = 10_000
PATIENCE = 5

BIC_TITLE = phrase("clustering.bic_title", "Fit against complexity: the lowest point wins")
BIC = phrase("clustering.bic", "Bayesian information criterion")
CLUSTERS = phrase("clustering.axis_clusters", "Number of clusters")
AT_SEARCH_LIMIT = phrase(
    "clustering.at_search_limit",
    "The best mixture was the largest tried, with {limit} clusters. There may be more: raise the limit.",
)


class GaussianMixture(ClusterMixin, BaseEstimator):
    """Fit one Gaussian per cluster by expectation-maximisation; each row goes to its likeliest.

    Parameters
    ----------
    n_clusters : int or None, default=None
        ``None`` tries 1, 2, ... on at most 10,000 rows and takes the lowest BIC. The search ends at
        ``max_clusters``, or after five counts in a row that are no better.
    covariance_type : {"full", "tied", "diag", "spherical"}, default="full"
    n_init : int, default=3
        Starts of the final fit.

    Attributes
    ----------
    bic_ : list of float
        The criterion for 1, 2, ... clusters; empty when their number was given.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        covariance_type: str = "full",
        max_clusters: int = 40,
        n_init: int = 3,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.covariance_type = covariance_type
        self.max_clusters = max_clusters
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        points = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        random = check_random_state(self.random_state)
        # The ridge on the covariances is absolute, so the table is brought to unit size.
        self.middle_, self.unit_ = points.mean(axis=0), radius(points) / np.sqrt(points.shape[1])
        points = (points - self.middle_) / self.unit_
        if self.n_clusters is None:
            self.bic_ = self._criteria(sample_rows(points, SEARCH_ROWS, random), random)
            clusters = int(np.argmin(self.bic_)) + 1
            if clusters == self.max_clusters:
                notify(AT_SEARCH_LIMIT(limit=clusters))
        else:
            self.bic_, clusters = [], feasible_count(self.n_clusters, points)
        self.mixture_ = self._mixture(clusters, self.n_init, random).fit(points)
        likeliest = self.mixture_.predict(points)
        self.components_, self.labels_ = np.unique(likeliest), renumbered(likeliest)
        self.n_clusters_ = len(self.components_)
        self.cluster_centers_ = self.mixture_.means_[self.components_] * self.unit_ + self.middle_
        return self

    def predict(self, X: ArrayLike) -> Ints:
        return self._memberships(X).argmax(axis=1)

    def confidence(self, X: ArrayLike) -> Floats:
        """The chance, under the fitted mixture, that each row came from its cluster."""
        return self._memberships(X).max(axis=1)

    def explain(self) -> list[Explanation]:
        if not self.bic_:
            return []
        counts = [float(count) for count in range(1, len(self.bic_) + 1)]
        chosen = self.mixture_.n_components
        return [Curve(BIC_TITLE(), CLUSTERS(), BIC(), counts, [*self.bic_], chosen)]

    def _memberships(self, X: ArrayLike) -> Floats:
        points = checked_new(self, X)
        return self.mixture_.predict_proba((points - self.middle_) / self.unit_)[:, self.components_]

    def _mixture(self, clusters: int, starts: int, random: np.random.RandomState) -> mixture.GaussianMixture:
        seed = random.randint(2**31 - 1)
        return mixture.GaussianMixture(
            clusters, covariance_type=self.covariance_type, n_init=starts, random_state=seed
        )

    def _criteria(self, points: Floats, random: np.random.RandomState) -> list[float]:
        criteria: list[float] = []
        for clusters in range(1, count_distinct(points, self.max_clusters) + 1):
            criteria.append(float(self._mixture(clusters, 1, random).fit(points).bic(points)))
            if len(criteria) - 1 - np.argmin(criteria) >= PATIENCE:
                break
        return criteria
