"""Intervals from held-out residuals, scaled by how large a miss is usual for such a row.

This is normalised conformal prediction (Papadopoulos and others, 2008) on cross-validated residuals.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from intan.arrays import Floats
from intan.methods.regression.base import TargetScale
from intan.methods.training import InnerSplits

COVERAGE = 0.9
FEWEST_TO_VARY = 40  # With fewer rows, all intervals are equally wide.
MOST_FEATURES = 50
MOST_ROWS = 5000
TREES = 30


@dataclass(frozen=True)
class UsualMiss:
    """The mean of two forests of the misses: one by the prediction alone, one by the features too."""

    forests: list[Any]
    least: float

    @classmethod
    def learnt(cls, signs: Floats, misses: Floats, seed: int) -> Self:
        leaf = max(int(len(misses) ** 0.55), 10)
        forests = [
            RandomForestRegressor(TREES, min_samples_leaf=leaf, max_features=0.5, random_state=seed).fit(
                signs[:, :width], misses
            )
            for width in sorted({1, signs.shape[1]})
        ]
        return cls(forests, 0.03 * misses.mean() + 1e-12)

    def of(self, signs: Floats) -> Floats:
        sizes = [forest.predict(signs[:, : forest.n_features_in_]) for forest in self.forests]
        return self.least + (np.mean(sizes, axis=0) if sizes else np.zeros(len(signs)))


@dataclass(frozen=True)
class Conformal:
    scale: TargetScale
    usual: UsualMiss
    reach: float  # In usual misses.
    lowest: float  # Zero for a target that was never negative.

    @classmethod
    def learnt(cls, X: Floats, truth: Floats, predicted: Floats, splits: InnerSplits, seed: int) -> Self:
        """``predicted`` is repeats × rows. By ``splits``, no row's own miss sets the size usual for it."""
        scale = TargetScale.of(truth)
        misses = np.abs(predicted - truth) / scale.spread
        signs, sizes = _signs(scale, X, predicted.mean(axis=0)), misses.mean(axis=0)
        usual, expected = UsualMiss([], 1.0), np.ones(len(truth))
        if splits and len(truth) >= FEWEST_TO_VARY:
            usual = UsualMiss.learnt(signs, sizes, seed)
            for train, held in splits:
                others = UsualMiss.learnt(signs[train], sizes[train], seed)
                expected[held] = others.of(signs[held])
        level = min(COVERAGE * (1 + 1 / len(truth)), 1)
        reach = float(np.quantile(misses / expected, level, method="inverted_cdf"))
        return cls(scale, usual, reach, 0.0 if truth.min() >= 0 else -np.inf)

    def around(self, X: Floats, values: Floats) -> Floats:
        """Rows × (low, high)."""
        margin = self.reach * self.usual.of(_signs(self.scale, X, values)) * self.scale.spread
        return np.column_stack(
            [np.maximum(values - margin, np.minimum(self.lowest, values)), values + margin]
        )


def _signs(scale: TargetScale, X: Floats, values: Floats) -> Floats:
    features = X if X.shape[1] <= MOST_FEATURES else X[:, :0]
    return np.column_stack([scale.scores(values), features]).clip(-1e30, 1e30)
