"""Gorelik and Skripkin's decision rule."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from intan.arrays import Floats
from intan.methods.budget.spreads import class_moments
from intan.methods.training import labelled_rows


class RMSRule(ClassifierMixin, BaseEstimator):
    """Answer with the class whose objects are nearest in root mean square.

    That is the nearest centre with a handicap for wide classes. An object's gaps are skipped, and one
    with nothing but gaps goes to the largest class.

    Examples
    --------
    >>> RMSRule().fit([[-4], [4], [2], [4]], list("AABB")).predict([[0]]).tolist()
    ['B']
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, self.classes_, codes = labelled_rows(self, X, y)
        self.class_sizes_ = np.bincount(codes)
        self.means_, self.variances_, _ = class_moments(points, codes)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Minus the mean squared distance to each class; for two classes, the second's lead."""
        scores = -self._squared_distances(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        distances = self._squared_distances(X)
        largest_first = np.argsort(-self.class_sizes_, kind="stable")
        return self.classes_[largest_first[distances[:, largest_first].argmin(axis=1)]]

    def _squared_distances(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        classes = zip(self.means_, self.variances_, strict=True)
        return np.column_stack([np.nansum((points - mean) ** 2 + spread, axis=1) for mean, spread in classes])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
