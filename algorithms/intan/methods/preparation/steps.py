"""Imputing, encoding, transforming and scaling. Later steps pass NaN through and keep constants finite.

They do without scikit-learn's input checks and running sums, which cost more than most fits on a gene table.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from intan.arrays import ROUNDING, Floats, Ints, Mask, mean_and_spread
from intan.messages import Refusal, phrase
from intan.methods.base import AllowsNaN

JUDGED_ROWS = 1000
ORDINARY = (1e-3, 1e6)  # A typical deviation from the median.
FARTHEST_CENTRE = 1e3  # In typical deviations from zero.
LARGEST = 1e30  # Single precision can still sum such values.

NOT_SHARES = phrase(
    "not_shares",
    "Centred log-ratios are for shares and counts, but the table has negative numbers. "
    "Ignore those columns, or do without this step.",
)


class MedianFiller(OneToOneFeatureMixin, TransformerMixin, AllowsNaN):
    """Fill a number's missing values with its median, and a category's with its commonest level.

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
        self.fill_values_ = _medians(values)
        for column in self.categorical:
            if len(known := values[~np.isnan(values[:, column]), column]):
                levels, counts = np.unique(known, return_counts=True)
                self.fill_values_[column] = levels[counts.argmax()]
        return self

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return np.where(np.isnan(values), self.fill_values_, values)


class MissingAsLevel(TransformerMixin, BaseEstimator):
    """In each of ``columns``, a missing value becomes the level that ``codes`` gives."""

    def __init__(self, columns: Sequence[int], codes: Sequence[int]) -> None:
        self.columns = columns
        self.codes = codes

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.columns_ = np.array(self.columns)
        return self

    def transform(self, X: Floats) -> Floats:
        values = np.array(X, dtype=np.float64)
        given = values[:, self.columns_]
        values[:, self.columns_] = np.where(np.isnan(given), self.codes, given)
        return values


class Indicators(TransformerMixin, BaseEstimator):
    """One-hot encoding. Column i is ``features[i]`` or, if ``levels[i]`` ≥ 0, whether it equals that."""

    def __init__(self, features: Ints, levels: Ints) -> None:
        self.features = features
        self.levels = levels

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.categorical_ = np.flatnonzero(self.levels >= 0)
        return self

    def transform(self, X: Floats) -> Floats:
        encoded = np.asarray(X, dtype=np.float64).take(self.features, axis=1)
        codes = encoded[:, self.categorical_]
        encoded[:, self.categorical_] = np.where(
            np.isnan(codes), np.nan, codes == self.levels[self.categorical_]
        )
        return encoded


class Without(TransformerMixin, BaseEstimator):
    """Leave these columns out."""

    def __init__(self, columns: Sequence[int]) -> None:
        self.columns = columns

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.kept_ = _all_but(self.columns, np.shape(X)[1])
        return self

    def get_support(self) -> Mask:
        return self.kept_

    def transform(self, X: Floats) -> Floats:
        return np.ascontiguousarray(X[:, self.kept_])


class Logarithm(TransformerMixin, BaseEstimator):
    """log x for columns that are positive in training, and sign(x)·log(1 + |x|) for the others."""

    def __init__(self, skip: Sequence[int] = ()) -> None:
        self.skip = skip

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.least_ = np.fmin.reduce(np.asarray(X, dtype=np.float64), axis=0)
        numeric = _all_but(self.skip, len(self.least_))
        self.positive_, self.signed_ = numeric & (self.least_ > 0), numeric & ~(self.least_ > 0)
        return self

    def transform(self, X: Floats) -> Floats:
        values = np.array(X, dtype=np.float64)
        positive, signed = values[:, self.positive_], values[:, self.signed_]
        # A new row may hold a zero where training held none.
        values[:, self.positive_] = np.log(np.where(positive <= 0, self.least_[self.positive_], positive))
        values[:, self.signed_] = np.sign(signed) * np.log1p(np.abs(signed))
        return values

    def original(self, column: int, value: float) -> float:
        if self.signed_[column]:
            return float(np.sign(value) * np.expm1(abs(value)))
        return float(np.exp(value)) if self.positive_[column] else value


class CentredLogRatios(TransformerMixin, BaseEstimator):
    """The logarithm of each part over the geometric mean of its row's parts (Aitchison).

    A zero counts as half the least share in training, so counts and their shares give the same.
    """

    def __init__(self, skip: Sequence[int] = ()) -> None:
        self.skip = skip

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.numeric_ = _all_but(self.skip, np.shape(X)[1])
        if (X[:, self.numeric_] < 0).any():
            raise Refusal(NOT_SHARES())
        shares = self._shares(X)
        self.zero_ = float(shares.min(where=shares > 0, initial=1)) / 2
        return self

    def transform(self, X: Floats) -> Floats:
        values, shares = np.array(X, dtype=np.float64), self._shares(X)
        logs = np.log(np.where(shares <= 0, self.zero_, shares))
        values[:, self.numeric_] = logs - mean_and_spread(logs.T)[0][:, None]
        return values

    def _shares(self, X: Floats) -> Floats:
        parts = np.maximum(X[:, self.numeric_], 0)
        totals = np.nansum(parts, axis=1, keepdims=True)
        return parts / np.where(totals > 0, totals, 1)


class RowStandardiser(TransformerMixin, BaseEstimator):
    """Give each row's numbers mean 0 and standard deviation 1, as is usual for microarrays and spectra."""

    def __init__(self, skip: Sequence[int] = ()) -> None:
        self.skip = skip

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.numeric_ = _all_but(self.skip, np.shape(X)[1])
        return self

    def transform(self, X: Floats) -> Floats:
        values = np.array(X, dtype=np.float64)
        numbers = values[:, self.numeric_].T
        mean, spread = mean_and_spread(numbers)
        values[:, self.numeric_] = ((numbers - mean) / spread).T
        return values


class LinearScaler(TransformerMixin, BaseEstimator):
    """(x − offset_) / scale_, for unit variance ("standard") or the range 0 to 1 ("minmax")."""

    def __init__(self, kind: str = "standard") -> None:
        self.kind = kind

    def fit(self, X: Floats, y: Any = None) -> Self:
        values = np.asarray(X, dtype=np.float64)
        if self.kind == "standard":
            self.offset_, self.scale_ = mean_and_spread(values)
        else:
            self.offset_ = np.nan_to_num(np.fmin.reduce(values, axis=0))
            span = np.fmax.reduce(values, axis=0) - self.offset_
            self.scale_ = np.where(span > ROUNDING * np.abs(self.offset_), span, 1.0)
        return self

    def transform(self, X: Floats) -> Floats:
        scaled = np.asarray(X, dtype=np.float64) - self.offset_
        scaled /= self.scale_
        return scaled

    def original(self, column: int, value: float) -> float:
        return float(value * self.scale_[column] + self.offset_[column])


class OrdinaryUnits(LinearScaler):
    """Shift and scale only the columns in extreme units, for methods that otherwise take values as they are.

    Trees compare in single precision and take values within 1e-7 for equal; other methods square them.
    Medians judge a column, so that one outlier cannot squeeze the rest together.
    """

    def __init__(self) -> None:
        pass

    def fit(self, X: Floats, y: Any = None) -> Self:
        values = np.asarray(X, dtype=np.float64)
        sample = values[:: -(-len(values) // JUDGED_ROWS)]
        centre = _medians(sample)
        deviations = np.abs(sample - centre)
        typical = _medians(np.where(deviations > 0, deviations, np.nan))
        rare = typical == 0  # What varies in it may have escaped the sample.
        typical[rare] = np.fmax.reduce(np.abs(values[:, rare] - centre[rare]), axis=0, initial=0)
        typical[typical <= ROUNDING * np.abs(centre)] = 0
        typical = np.where(typical > 0, typical, np.where(np.abs(centre) > 1, np.abs(centre), 1))
        far = np.abs(centre) / FARTHEST_CENTRE > typical
        extreme = far | (typical < ORDINARY[0]) | (typical > ORDINARY[1])
        self.offset_, self.scale_ = np.where(far, centre, 0.0), np.where(extreme, typical, 1.0)
        return self

    def transform(self, X: Floats) -> Floats:
        scaled = super().transform(X)
        return np.clip(scaled, -LARGEST, LARGEST, out=scaled)


class RankScaler(TransformerMixin, BaseEstimator):
    """Replace a value by the share of the column's training values below it, equal ones counting half."""

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.sorted_ = np.sort(np.array(np.transpose(X), dtype=np.float64, order="C"), axis=1)
        self.known_ = np.maximum((~np.isnan(self.sorted_)).sum(axis=1), 1)
        return self

    def transform(self, X: Floats) -> Floats:
        values = np.asarray(X, dtype=np.float64)
        doubled_ranks = [
            training.searchsorted(column, "left") + training.searchsorted(column, "right")
            for training, column in zip(self.sorted_, values.T, strict=True)
        ]
        return np.where(np.isnan(values), np.nan, np.transpose(doubled_ranks) / (2 * self.known_))

    def original(self, column: int, value: float) -> float:
        """A cut that parts the training values as ``value`` parts their ranks."""
        known = self.sorted_[column, : self.known_[column]]
        distinct, first, counts = np.unique(known, return_index=True, return_counts=True)
        return float(np.interp(value, (first + counts / 2) / len(known), distinct))


def _medians(values: Floats) -> Floats:
    """Zero for an empty column. Many times faster than nanmedian on wide tables."""
    ordered = np.sort(values, axis=0)  # Missing values sort last.
    known, columns = (~np.isnan(ordered)).sum(axis=0), np.arange(values.shape[1])
    return np.nan_to_num((ordered[(known - 1) // 2, columns] + ordered[known // 2, columns]) / 2)


def _all_but(skip: Sequence[int], size: int) -> Mask:
    mask = np.ones(size, dtype=bool)
    mask[list(skip)] = False
    return mask
