"""Weighted sums of the features. Those with a penalty choose it along a path, on held-out rows."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import HuberRegressor, LinearRegression, enet_path

from intan.arrays import Floats
from intan.methods.regression.base import Regressor, best_variant
from intan.methods.training import InnerSplits

Path = Callable[[Floats, Floats], Floats]  # From centred points and scores to variants × weights.

RIDGE_PENALTIES = np.geomspace(1e5, 1e-3, 17)
MOST_COMPONENTS = 15


@dataclass(frozen=True)
class Lines:
    """One weighted sum for each variant."""

    weights: Floats
    offsets: Floats

    @classmethod
    def along(cls, path: Path, points: Floats, scores: Floats) -> Self:
        centre = points.mean(axis=0)
        weights = path(points - centre, scores - scores.mean())
        return cls(weights, scores.mean() - weights @ centre)

    def scores(self, points: Floats) -> Floats:
        return (self.weights @ points.T + self.offsets[:, None])[..., None]

    def importances(self, variant: int) -> Floats:
        return np.abs(self.weights[variant])


@dataclass(frozen=True)
class Line:
    coef_: Floats
    intercept_: float

    def predict(self, points: Floats) -> Floats:
        return points @ self.coef_ + self.intercept_


def ridge_path(points: Floats, scores: Floats, penalties: Floats = RIDGE_PENALTIES) -> Floats:
    wide = points.shape[1] > len(points)
    spectrum, axes = np.linalg.eigh(points @ points.T if wide else points.T @ points)
    pulls = (scores if wide else scores @ points) @ axes
    solved = pulls / (spectrum.clip(0) + penalties[:, None]) @ axes.T
    return solved @ points if wide else solved


def net_penalties(points: Floats, scores: Floats, l1_ratio: float) -> Floats:
    """Down from the least at which no feature is kept."""
    pull = np.abs((scores - scores.mean()) @ points).max() / len(points)
    least = 0.01 if points.shape[1] > len(points) / 2 else 0.001
    return max(pull, 1e-9) / l1_ratio * np.geomspace(1, least, 20)


def net_path(points: Floats, scores: Floats, penalties: Floats, l1_ratio: float) -> Floats:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Only at the path's far end.
        return enet_path(points, scores, l1_ratio=l1_ratio, alphas=penalties, max_iter=500)[1].T


def pls_path(points: Floats, scores: Floats, components: int) -> Floats:
    """With 1, 2, … components. Those beyond the table's rank add nothing."""
    parts = np.zeros((components, points.shape[1]))
    if (count := min(components, np.linalg.matrix_rank(points))) and (scores @ points).any():
        with warnings.catch_warnings(action="ignore"):  # Of an exact fit, after which it stops.
            found = PLSRegression(count, scale=False).fit(points, scores)
        parts[:count] = (found.x_rotations_ * found.y_loadings_).T
    return parts.cumsum(axis=0)


def _chosen(path: Path, points: Floats, scores: Floats, splits: InnerSplits, usual: int = -1) -> Line:
    def predicted(training: Floats, known: Floats, others: Floats) -> Floats:
        return Lines.along(path, training, known).scores(others)[..., 0]

    best, lines = best_variant(predicted, points, scores, splits), Lines.along(path, points, scores)
    best = usual if best is None else best
    return Line(lines.weights[best], float(lines.offsets[best]))


class LinearRegressor(Regressor):
    """Ordinary least squares."""

    def __init__(self, *, log_target: bool = False) -> None:
        self.log_target = log_target

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Any:
        return LinearRegression().fit(points, scores)


class RidgeRegressor(Regressor):
    """Least squares with ``alpha`` times the squared weights added. By default held-out rows choose it."""

    def __init__(self, *, alpha: float | None = None, log_target: bool = False) -> None:
        self.alpha = alpha
        self.log_target = log_target

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Line:
        if self.alpha is not None:
            return _chosen(partial(ridge_path, penalties=np.array([self.alpha])), points, scores, [])
        return _chosen(ridge_path, points, scores, splits, usual=int(np.abs(RIDGE_PENALTIES - 1).argmin()))


class ElasticNetRegressor(Regressor):
    """The lasso where ``l1_ratio`` is 1. ``penalty`` is scikit-learn's alpha for a standardised target."""

    def __init__(
        self, *, l1_ratio: float = 0.5, penalty: float | None = None, log_target: bool = False
    ) -> None:
        self.l1_ratio = l1_ratio
        self.penalty = penalty
        self.log_target = log_target

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Line:
        penalties = net_penalties(points, scores, self.l1_ratio)
        if self.penalty is not None:
            penalties, splits = np.r_[penalties[penalties > self.penalty], self.penalty], []
        return _chosen(partial(net_path, penalties=penalties, l1_ratio=self.l1_ratio), points, scores, splits)


class PLSRegressor(Regressor):
    """Partial least squares. By default held-out rows choose the number of components."""

    def __init__(self, *, n_components: int | None = None, log_target: bool = False) -> None:
        self.n_components = n_components
        self.log_target = log_target

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Line:
        path = partial(pls_path, components=self.n_components or MOST_COMPONENTS)
        return _chosen(path, points, scores, [] if self.n_components else splits)


class RobustRegressor(Regressor):
    """Huber's line: a miss beyond ``epsilon`` typical ones counts by its size, not by its square."""

    def __init__(self, *, epsilon: float = 1.35, log_target: bool = False) -> None:
        self.epsilon = epsilon
        self.log_target = log_target

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Any:
        return HuberRegressor(epsilon=self.epsilon, max_iter=1000).fit(points, scores)
