"""Intervals from held-out residuals, scaled by how large a miss is usual for such a row.

This is normalised conformal prediction (Papadopoulos and others, 2008) on cross-validated residuals.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import GammaRegressor

from intan.arrays import Floats
from intan.methods.regression.base import TargetScale
from intan.methods.training import InnerSplits

COVERAGE = 0.9
FEWEST_TO_VARY = 40  # With fewer rows, all intervals are equally wide.
MOST_FEATURES = 50
MOST_ROWS = 5000
TREES = 20


@dataclass(frozen=True)
class UsualMiss:
    """A smooth curve in the prediction, which few rows can fix, half corrected by a forest."""

    ordered: Floats  # The predictions that it learnt from.
    curve: Any
    forest: Any

    @classmethod
    def learnt(cls, signs: Floats, misses: Floats, seed: int) -> Self:
        ordered, misses = np.sort(signs[:, 0]), misses + 0.01 * misses.mean() + 1e-12
        terms = _terms(ordered, signs[:, 0])
        curve = GammaRegressor(alpha=1 / len(misses)).fit(terms, misses)
        forest = RandomForestRegressor(
            TREES, min_samples_leaf=max(int(len(misses) ** 0.55), 10), max_features=0.5, random_state=seed
        )
        return cls(ordered, curve, forest.fit(signs, misses / curve.predict(terms)))

    def of(self, signs: Floats) -> Floats:
        return self.curve.predict(_terms(self.ordered, signs[:, 0])) * (1 + self.forest.predict(signs)) / 2


def _terms(ordered: Floats, values: Floats) -> Floats:
    rank = np.interp(values, ordered, np.linspace(-1, 1, len(ordered)))
    return np.column_stack([rank, rank**2, np.arcsinh(values)])


@dataclass(frozen=True)
class Conformal:
    scale: TargetScale
    usual: UsualMiss | None
    reach: float  # In usual misses.
    lowest: float  # Zero for a target that was never negative.

    @classmethod
    def learnt(cls, X: Floats, truth: Floats, predicted: Floats, splits: InnerSplits, seed: int) -> Self:
        """``predicted`` is repeats × rows. By ``splits``, no row's own miss sets the size usual for it."""
        scale = TargetScale.of(truth)
        misses = np.abs(predicted - truth) / scale.spread
        signs, sizes = _signs(scale, X, predicted.mean(axis=0)), misses.mean(axis=0)
        usual, expected = None, np.ones(len(truth))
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
        usual = self.usual.of(_signs(self.scale, X, values)) if self.usual else 1.0
        margin = self.reach * usual * self.scale.spread
        return np.column_stack(
            [np.maximum(values - margin, np.minimum(self.lowest, values)), values + margin]
        )


def _signs(scale: TargetScale, X: Floats, values: Floats) -> Floats:
    features = X if X.shape[1] <= MOST_FEATURES else X[:, :0]
    return np.column_stack([scale.scores(values), features]).clip(-1e30, 1e30)
