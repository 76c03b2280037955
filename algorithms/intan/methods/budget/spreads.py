"""How much each feature adds to the squared RMS spreads within and between classes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from intan.arrays import Floats, Ints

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
