"""scikit-learn's label spreading, made to answer for every row."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn import semi_supervised

from intan.arrays import Floats
from intan.methods.base import ProbabilisticClassifier
from intan.methods.threads import nearest_neighbours, one_thread
from intan.methods.training import labelled_rows, without_unlabelled


class LabelSpreading(ProbabilisticClassifier):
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
            _, nearest = nearest_neighbours(self.points_[reached], 1, self.points_[~reached])
            self.shares_[~reached] = self.shares_[reached][nearest[:, 0]]
        self.transduction_ = self.classes_[self.shares_.argmax(axis=1)]
        return self

    def _scores(self, points: Floats) -> Floats:
        return self.shares_[nearest_neighbours(self.points_, self.n_neighbors, points)[1]].mean(axis=1)
