"""SPSA clustering in which each cluster also learns its covariance."""

from typing import Self

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state

from intan.arrays import Floats, Ints, Seed
from intan.methods.base import checked, checked_new
from intan.methods.clustering.geometry import radius, renumbered
from intan.methods.spsa.clustering import SPSAClustering, shuffled_passes, step_count
from intan.methods.spsa.steps import Generator, draw_signs, measured_rise, new_generator

RIDGE = 0.01  # Of the warm-up's variance per feature.
LEAST_VARIANCE = 1e-12  # Of the table's, for clusters of equal rows.
STEPS_PER_FACTORING = 100


class SPSACovariance(ClusterMixin, BaseEstimator):
    """SPSA on the Mahalanobis loss, after a warm-up with the plain method (Boiarov and Granichin 2019).

    A step takes O(k d²) time. It needs many rows per feature: with 30 features and 569 rows it fails.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters_, n_features_in_)
    covariances_ : ndarray of shape (n_clusters_, n_features_in_, n_features_in_)
    """

    def __init__(self, n_clusters: int = 3, *, n_init: int = 5, random_state: Seed = 0) -> None:
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        points = checked(self, X)
        random = check_random_state(self.random_state)
        plain = SPSAClustering(self.n_clusters, n_init=self.n_init, random_state=random).fit(points)
        centres, features = plain.cluster_centers_, points.shape[1]
        variance = max(plain.inertia_ / points.size, LEAST_VARIANCE * radius(points) ** 2)
        scatters = np.tile(variance * np.eye(features), (len(centres), 1, 1))
        ridge = RIDGE * variance * np.eye(features)
        counts, generator = np.full(len(centres), 20 * features), new_generator(random)
        for order in shuffled_passes(len(points), step_count(points, len(centres)), random):
            for start in range(0, len(order), STEPS_PER_FACTORING):
                rows = order[start : start + STEPS_PER_FACTORING]
                factors = np.asarray(np.linalg.cholesky(scatters + ridge), dtype=np.float64)
                covariance_steps(points, rows, centres, scatters, factors, counts, generator)
        labels = penalised_losses(points, centres, scatters + ridge).argmin(axis=1)
        won = np.unique(labels)
        self.cluster_centers_, self.covariances_ = centres[won], (scatters + ridge)[won]
        self.labels_, self.n_clusters_ = renumbered(labels), len(won)
        return self

    def predict(self, X: ArrayLike) -> Ints:
        return self._losses(X).argmin(axis=1)

    def confidence(self, X: ArrayLike) -> Floats:
        """The chance that each row came from its cluster, were the clusters equally likely Gaussians."""
        return softmax(-self._losses(X) / 2, axis=1).max(axis=1)

    def _losses(self, X: ArrayLike) -> Floats:
        return penalised_losses(checked_new(self, X), self.cluster_centers_, self.covariances_)


def penalised_losses(points: Floats, centres: Floats, covariances: Floats) -> Floats:
    """eᵀS⁻¹e + ln det S for each row and cluster. Without the second term the widest cluster takes all."""
    losses = np.empty((len(points), len(centres)))
    for cluster, factor in enumerate(np.linalg.cholesky(covariances)):
        whitened = solve_triangular(factor, (points - centres[cluster]).T, lower=True)
        losses[:, cluster] = (whitened**2).sum(axis=0) + 2 * np.log(factor.diagonal()).sum()
    return losses


@njit(cache=True)
def whiten(error: Floats, factor: Floats) -> float:
    """Turn e into C⁻¹e in place, and give its squared length."""
    length = 0.0
    for feature in range(len(error)):
        rest = error[feature]
        for earlier in range(feature):
            rest -= factor[feature, earlier] * error[earlier]
        error[feature] = rest / factor[feature, feature]
        length += error[feature] ** 2
    return length


@njit(cache=True)
def covariance_steps(
    points: Floats,
    order: Ints,
    centres: Floats,
    scatters: Floats,
    factors: Floats,
    counts: Ints,
    generator: Generator,
) -> None:
    """One step for each row in ``order``, in the metrics given by the Cholesky ``factors`` C."""
    clusters, features = centres.shape
    penalties = np.zeros(clusters)
    for cluster in range(clusters):
        for feature in range(features):
            penalties[cluster] += 2 * np.log(factors[cluster, feature, feature])
    whitened, error = np.empty((clusters, features)), np.empty(features)
    signs, origin = np.empty(features), np.zeros(features)
    for row in order:
        winner, least = 0, np.inf
        for cluster in range(clusters):
            for feature in range(features):
                whitened[cluster, feature] = points[row, feature] - centres[cluster, feature]
            loss = whiten(whitened[cluster], factors[cluster]) + penalties[cluster]
            if loss < least:
                winner, least = cluster, loss
        counts[winner] += 1
        alpha = 1 / (2 * features + counts[winner])
        draw_signs(signs, generator)
        # The loss at θ ± CΔ is the squared distance from C⁻¹e to ±Δ.
        move = alpha * measured_rise(whitened[winner], origin, signs, 1.0) / 2
        for feature in range(features):
            error[feature] = points[row, feature] - centres[winner, feature]
        for feature in range(features):
            for other in range(features):
                centres[winner, feature] -= move * factors[winner, feature, other] * signs[other]
                difference = error[feature] * error[other] - scatters[winner, feature, other]
                scatters[winner, feature, other] += 2 * alpha * difference
