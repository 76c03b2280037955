"""Each feature's share of the squared RMS spreads of classes, and Gorelik and Skripkin's rule on them."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin

from intan.arrays import Floats, Ints
from intan.methods.base import AllowsNaN, checked_new
from intan.methods.training import labelled_rows

Measure = Literal["mean_gap", "rms"]


@dataclass(frozen=True)
class Spreads:
    """A set's squared spreads are the sums of its columns. Pairs go 0–1, 0–2, …, 1–2, …"""

    between: Floats  # Shape (pairs of classes, features).
    within: Floats  # Shape (classes, features).
    priors: Floats

    @property
    def pairs(self) -> tuple[Ints, ...]:
        return np.triu_indices(len(self.priors), 1)

    @property
    def expected(self) -> Floats:
        """``between`` averaged over the pairs by how often each is met, as a single row."""
        ones, others = self.pairs
        return np.average(
            self.between, axis=0, weights=self.priors[ones] * self.priors[others], keepdims=True
        )

    @property
    def pooled(self) -> Floats:
        """``within`` averaged over the two classes of each pair, and kept off zero to serve as a divisor."""
        ones, others = self.pairs
        return np.maximum((self.within[ones] + self.within[others]) / 2, 1e-6)


def spreads_of(X: Floats, codes: Ints, owners: Ints, measure: Measure, priors: Floats) -> Spreads:
    """The spreads of standardised columns, added up for the feature that ``owners`` gives each."""
    (means, variances, known), (_, overall, _) = class_moments(X, codes), _moments(X)
    scale = np.where(overall > 0, overall, np.inf)
    ones, others = np.triu_indices(len(means), 1)
    between = (means[ones] - means[others]) ** 2
    if measure == "rms":
        between += variances[ones] + variances[others]
    within = 2 * variances * np.where(known > 1, known / np.maximum(known - 1, 1), 1)

    def by_feature(rows: Floats) -> Floats:
        return np.array([np.bincount(owners, weights=row / scale) for row in rows])

    return Spreads(by_feature(between), by_feature(within), priors)


def class_moments(X: Floats, codes: Ints) -> tuple[Floats, Floats, Floats]:
    """Each class's means, variances and counts over known cells.

    Where a class has too few known cells for one of them, the whole column's stands in.
    """
    overall_mean, overall_variance, _ = _moments(X)
    means, variances, known = np.stack([_moments(X[codes == code]) for code in np.unique(codes)], axis=1)
    return np.where(known > 0, means, overall_mean), np.where(known > 1, variances, overall_variance), known


def _moments(X: Floats) -> Floats:
    known = (~np.isnan(X)).sum(axis=0)
    origin = np.nan_to_num(np.fmin.reduce(X, axis=0))  # Keeps a constant column's variance exactly zero.
    shifted = X - origin
    mean = np.nansum(shifted, axis=0) / np.maximum(known, 1)
    return np.array([origin + mean, np.nansum((shifted - mean) ** 2, axis=0) / np.maximum(known, 1), known])


class RMSRule(ClassifierMixin, AllowsNaN):
    """Answer with the class whose objects are nearest in root mean square.

    That is the nearest centre with a handicap for wide classes. An object's NaNs are skipped, and one
    with nothing but NaNs goes to the largest class.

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
        points, classes = checked_new(self, X), zip(self.means_, self.variances_, strict=True)
        return np.column_stack([np.nansum((points - mean) ** 2 + spread, axis=1) for mean, spread in classes])
