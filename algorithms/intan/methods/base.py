"""What estimators of every family share: checking new rows, and answering by the best score."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from intan.arrays import Floats


def checked(estimator: BaseEstimator, X: ArrayLike, **options: Any) -> Any:
    """scikit-learn's ``validate_data``, in the layout that compiled kernels read, and NaN as the tags say."""
    finite = "allow-nan" if get_tags(estimator).input_tags.allow_nan else True
    return validate_data(estimator, X, dtype=np.float64, order="C", ensure_all_finite=finite, **options)


def checked_new(estimator: BaseEstimator, X: ArrayLike) -> Floats:
    """Rows for a fitted estimator."""
    check_is_fitted(estimator)
    return checked(estimator, X, reset=False)


class AllowsNaN(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class ScoringClassifier(ClassifierMixin, BaseEstimator):
    """Answers with the class that scores highest."""

    classes_: NDArray[np.generic]

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        best = self._scores(checked_new(self, X)).argmax(axis=1)
        return self.classes_[best]

    def _scores(self, points: Floats) -> Floats:
        """Shape (n_rows, n_classes)."""
        raise NotImplementedError


class ProbabilisticClassifier(ScoringClassifier):
    """Its scores are probabilities."""

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self._scores(checked_new(self, X))
