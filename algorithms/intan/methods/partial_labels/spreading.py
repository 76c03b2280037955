"""scikit-learn's label spreading, made to answer for every row."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import semi_supervised
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.validation import check_is_fitted, validate_data

from intan.arrays import Floats, Ints
from intan.methods.threads import one_thread
from intan.methods.training import labelled_rows, without_unlabelled


class LabelSpreading(ClassifierMixin, BaseEstimator):
    """Let labels flow along the graph of nearest neighbours. Rows whose class is -1 are unlabelled.

    A row that no label reaches takes the class of the nearest row that one did, where scikit-learn
    would give it the first class.

    Parameters
    ----------
    n_neighbors : int, default=10
        Links of each row, or all rows if there are fewer.
    alpha : float, default=0.8
        How far a row trusts its neighbours over its own label.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_rows,)
        Each training row's class after spreading.
    """

    def __init__(self, *, n_neighbors: int = 10, alpha: float = 0.8) -> None:
        self.n_neighbors = n_neighbors
        self.alpha = alpha

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.points_, labels, positions = labelled_rows(self, X, y)
        self.classes_, codes = without_unlabelled(labels, positions)
        spreading = semi_supervised.LabelSpreading(
            kernel="knn", n_neighbors=min(self.n_neighbors, len(codes)), alpha=self.alpha, max_iter=1000
        )
        with one_thread():
            self.shares_ = spreading.fit(self.points_, codes).label_distributions_
        reached = self.shares_.any(axis=1)
        if not reached.all():
            nearest = _nearest(self.points_[~reached], self.points_[reached], 1)
            self.shares_[~reached] = self.shares_[reached][nearest[:, 0]]
        self.transduction_ = self.classes_[self.shares_.argmax(axis=1)]
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return self.shares_[_nearest(points, self.points_, self.n_neighbors)].mean(axis=1)

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


def _nearest(points: Floats, among: Floats, count: int) -> Ints:
    search = NearestNeighbors(n_neighbors=min(count, len(among))).fit(among)
    with one_thread():
        return search.kneighbors(points, return_distance=False)
