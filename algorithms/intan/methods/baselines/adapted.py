"""scikit-learn's classifiers whose settings must follow the table."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.covariance import empirical_covariance
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.validation import check_is_fitted, validate_data

from intan.arrays import Floats, Seed
from intan.messages import phrase
from intan.methods.base import checked_new
from intan.methods.distances import Distance, whitening
from intan.methods.explanations import Explanation, explanations_of
from intan.methods.threads import one_thread
from intan.notices import notify

FEWER_NEIGHBOURS = phrase(
    "knn_fewer_neighbours",
    "There are too few training rows for the neighbours asked for ({asked}), so their number was cut to "
    "{used}.",
)


def feasible_neighbours(asked: int, points: Floats) -> int:
    if len(points) < asked:
        notify(FEWER_NEIGHBOURS(asked=asked, used=len(points)))
    return min(asked, len(points))


def gamma_of(width: float, points: Floats) -> float:
    return 1 / (width**2 * (points.var(axis=0).sum() or 1.0))


class _Adapted(ClassifierMixin, BaseEstimator):
    """Looks at the training rows, then hands them to the classifier kept as ``model_``."""

    def _model_for(self, points: Floats) -> Any:
        raise NotImplementedError

    def _embedded(self, points: Floats) -> Floats:
        return points

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=np.float64)
        self.model_ = self._model_for(points).fit(self._embedded(points), labels)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        return self._ask("predict", X)

    def explain(self) -> Sequence[Explanation]:
        return explanations_of(self.model_)

    def _ask(self, method: str, X: ArrayLike) -> Any:
        points = checked_new(self, X)
        with one_thread():
            return getattr(self.model_, method)(self._embedded(points))


class NearestNeighbours(_Adapted):
    """The nearest training objects vote, equally or by inverse distance."""

    def __init__(
        self, *, n_neighbors: int = 5, weights: str = "uniform", metric: str = "euclidean", p: float = 3.0
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.metric = metric
        self.p = p

    def _model_for(self, points: Floats) -> Any:
        voters = feasible_neighbours(self.n_neighbors, points)
        self.whitening_ = whitening(points, self.metric)
        metric = "euclidean" if self.metric == "mahalanobis" else self.metric
        return KNeighborsClassifier(voters, weights=self.weights, metric=metric, p=self.p)

    def _embedded(self, points: Floats) -> Floats:
        return Distance(self.metric, self.p, self.whitening_).embed(points)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._ask("predict_proba", X)


class LinearSVM(_Adapted):
    """A linear support vector machine, by the solver that suits the table's shape.

    With at least as many features as rows it is libsvm's, whose intercept is not penalised. Otherwise it
    is liblinear's, with the squared hinge loss, whose time grows only linearly with the rows.
    """

    def __init__(self, *, C: float = 1.0, class_weight: str | None = None, random_state: Seed = 0) -> None:
        self.C = C
        self.class_weight = class_weight
        self.random_state = random_state

    def _model_for(self, points: Floats) -> Any:
        wide = points.shape[1] >= len(points)
        return SVC(kernel="linear", **self.get_params()) if wide else LinearSVC(**self.get_params())

    def decision_function(self, X: ArrayLike) -> Floats:
        return self._ask("decision_function", X)


class RadialSVM(_Adapted):
    """A support vector machine with the kernel exp(−d² / (width² × the sum of the features' variances))."""

    def __init__(self, *, C: float = 1.0, width: float = 1.0, class_weight: str | None = None) -> None:
        self.C = C
        self.width = width
        self.class_weight = class_weight

    def _model_for(self, points: Floats) -> Any:
        return SVC(C=self.C, gamma=gamma_of(self.width, points), class_weight=self.class_weight)

    def decision_function(self, X: ArrayLike) -> Floats:
        return self._ask("decision_function", X)


class QuadraticDiscriminant(_Adapted):
    """One Gaussian per class, its covariance drawn towards the features' variances over all rows.

    That target stays invertible when a class is tiny, or constant on a feature.
    """

    def __init__(self, *, shrinkage: float = 0.1) -> None:
        self.shrinkage = shrinkage

    def _model_for(self, points: Floats) -> Any:
        variances = np.where(np.ptp(points, axis=0) > 0, points.var(axis=0), 1)
        covariance = BlendedCovariance(self.shrinkage, variances)
        return QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=covariance, tol=0)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._ask("predict_proba", X)


class BlendedCovariance(BaseEstimator):
    def __init__(self, shrinkage: float, variances: Floats) -> None:
        self.shrinkage = shrinkage
        self.variances = variances

    def fit(self, X: Floats) -> Self:
        own = empirical_covariance(X)
        self.covariance_ = (1 - self.shrinkage) * own + self.shrinkage * np.diag(self.variances)
        return self


class NearestCentre(NearestCentroid):
    """Scores by the distances that decide. scikit-learn's weigh the features, which is another method."""

    def decision_function(self, X: ArrayLike) -> Floats:
        scores = self.predict_log_proba(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, accept_sparse="csr", dtype=np.float64)
        return log_softmax(-(pairwise_distances(X, self.centroids_) ** 2) / 2, axis=1)
