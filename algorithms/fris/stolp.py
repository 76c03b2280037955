"""FRiS-Stolp: describe each class by a few of its typical objects."""

from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from algorithms.arrays import Floats, Ints
from algorithms.explanations import Explanation, Prototypes
from algorithms.fris.similarity import class_similarities, rival_similarity

TIE = 1e-12


class FRiSStolp(ClassifierMixin, BaseEstimator):
    """Classify by the most similar of a few training objects, the stolps.

    Each class is covered greedily by the objects that protect most of it from the rivals; then every
    stolp moves once to the best member of its cluster. Time and memory are O(m²).

    Parameters
    ----------
    threshold : float, default=0
        The rival similarity above which a stolp protects an object. 0.2 is also worth trying.

    Attributes
    ----------
    stolp_indices_ : ndarray of shape (n_stolps,)
        The training rows kept as stolps.

    Examples
    --------
    >>> FRiSStolp().fit([[0], [1], [3], [6], [8], [12]], list("AAABBB")).stolp_indices_
    array([1, 3])
    """

    def __init__(self, *, threshold: float = 0.0) -> None:
        self.threshold = threshold

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_scalar(self.threshold, "threshold", Real, min_val=0, max_val=1)
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("FRiS-Stolp needs rivals, but the data has one class.")
        self.stolp_indices_, self.protector_ = find_stolps(cdist(points, points), codes, self.threshold)
        self.stolps_, self.stolp_classes_ = points[self.stolp_indices_], codes[self.stolp_indices_]
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Rival similarity with each class; for two classes, with the second."""
        check_is_fitted(self)
        distances = cdist(validate_data(self, X, dtype=np.float64, reset=False), self.stolps_)
        nearest = [
            distances[:, self.stolp_classes_ == code].min(axis=1) for code in range(len(self.classes_))
        ]
        similarities = class_similarities(np.column_stack(nearest))
        return similarities[:, 1] if len(self.classes_) == 2 else similarities

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]

    def explain(self) -> list[Explanation]:
        return [
            Prototypes(self.stolp_indices_.tolist(), self.stolp_classes_.tolist(), self.protector_.tolist())
        ]


def find_stolps(distances: Floats, codes: Ints, threshold: float) -> tuple[Ints, Ints]:
    """The stolps' rows, and for each object the position of its stolp among them."""
    rivals = codes[:, None] != codes
    to_rival = np.where(rivals, distances, np.inf).min(axis=1)
    found: list[int] = []
    protector = np.empty(len(codes), dtype=np.intp)
    for code in np.unique(codes):
        pool = np.flatnonzero(codes == code)
        while pool.size:
            similarity = rival_similarity(distances[np.ix_(pool, pool)], to_rival[pool])
            protects = similarity > threshold
            np.fill_diagonal(protects, False)
            winner = _first_best((similarity * protects).sum(axis=1))
            protects[winner, winner] = True
            protector[pool[protects[winner]]] = len(found)
            found.append(pool[winner])
            pool = pool[~protects[winner]]

    stolps = np.array(found)
    nearest = np.where(rivals[:, stolps], np.inf, distances[:, stolps]).argmin(axis=1)
    to_rival = np.where(rivals[:, stolps], distances[:, stolps], np.inf).min(axis=1)
    for cluster in range(len(stolps)):
        members = np.flatnonzero(nearest == cluster)
        if members.size and not np.array_equal(nearest == cluster, protector == cluster):
            similarity = rival_similarity(distances[np.ix_(members, members)], to_rival[members])
            stolps[cluster] = members[_first_best(similarity.sum(axis=1))]
    return stolps, nearest


def _first_best(gains: Floats) -> int:
    return int(np.argmax(gains >= gains.max() - TIE))
