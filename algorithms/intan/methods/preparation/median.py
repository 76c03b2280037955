"""The plainest way to fill gaps."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from intan.arrays import Floats


class MedianFiller(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fill a number's gaps with its median, and a category's with its commonest level.

    A column with no known value is filled with zeros, so the number of columns never changes.

    Parameters
    ----------
    categorical : sequence of int, default=()
        The columns that hold level numbers.

    Attributes
    ----------
    fill_values_ : ndarray of shape (n_features_in_,)

    Examples
    --------
    >>> MedianFiller().fit_transform([[1], [np.nan], [2], [9]]).ravel()
    array([1., 2., 2., 9.])
    """

    def __init__(self, *, categorical: Sequence[int] = ()) -> None:
        self.categorical = categorical

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        values = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        ordered = np.sort(values, axis=0)  # Gaps sort last. Many times faster than nanmedian on wide tables.
        known, columns = (~np.isnan(ordered)).sum(axis=0), np.arange(values.shape[1])
        self.fill_values_ = np.nan_to_num(
            (ordered[(known - 1) // 2, columns] + ordered[known // 2, columns]) / 2
        )
        for column in self.categorical:
            if known[column]:
                levels, counts = np.unique(ordered[: known[column], column], return_counts=True)
                self.fill_values_[column] = levels[counts.argmax()]
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return np.where(np.isnan(values), self.fill_values_, values)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
