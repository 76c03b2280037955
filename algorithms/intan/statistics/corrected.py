"""Inference from cross-validation scores, whose folds share training rows and so are not independent.

Nadeau and Bengio's corrected t, and its Bayesian reading by Benavoli and others.
Scores lie along the last axis.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from intan.arrays import Floats

SIGNIFICANT = 0.05
SURE = 0.95  # The chance of a negligible difference from which two methods count as equivalent.
NO_SPREAD = 1e-12


@dataclass(frozen=True)
class Estimate:
    """Student's t for a true mean. Where the scores do not vary, everything but the mean is NaN."""

    mean: Floats
    error: Floats
    freedom: int

    def __getitem__(self, at: int | np.integer | slice) -> "Estimate":
        return Estimate(self.mean[at], self.error[at], self.freedom)

    @property
    def margin(self) -> Floats:
        """Half the width of the 95% interval."""
        return stdtrit(self.freedom, 0.975) * self.error

    @property
    def p(self) -> Floats:
        """Two-sided, against a true mean of zero."""
        return 2 * stdtr(self.freedom, -np.abs(self.mean) / self.error)

    def chances(self, negligible: float) -> tuple[Floats, Floats, Floats]:
        """That the true mean lies above, within and below ±``negligible``."""
        above = stdtr(self.freedom, (self.mean - negligible) / self.error)
        below = stdtr(self.freedom, (-negligible - self.mean) / self.error)
        return above, np.maximum(1 - above - below, 0), below


def estimate(scores: Floats, folds: int, least_spread: float = 0.0, count: int | None = None) -> Estimate:
    """``least_spread`` keeps a few coarse scores that happen to agree from looking certain.

    ``count`` gives the estimate that so many scores of the same mean and spread would make.
    """
    count = count or scores.shape[-1]
    spread = np.maximum(scores.std(axis=-1, ddof=1), least_spread)
    error = np.where(spread < NO_SPREAD, np.nan, spread * np.sqrt(1 / count + 1 / (folds - 1)))
    return Estimate(scores.mean(axis=-1), error, count - 1)


def holm(p: Floats) -> Floats:
    """Adjust a family of p-values for their number. NaN stays NaN, and still counts as a test."""
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return adjusted
