"""What all regressors share: a target of ordinary size, in logarithms if asked, and inner splits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin

from intan.arrays import Floats, first_best, mean_and_spread
from intan.messages import Refusal, phrase
from intan.methods.base import checked, checked_new
from intan.methods.explanations import Explanation, explanations_of
from intan.methods.threads import one_thread
from intan.methods.training import ENOUGH_HELD_OUT, InnerSplits, default_splits

NO_LOGARITHMS = phrase(
    "target_not_positive", "The target has negative values, so it cannot be fitted in logarithms."
)


@dataclass(frozen=True)
class TargetScale:
    """Standard scores of the target, or of its logarithm."""

    mean: float
    spread: float
    shift: float | None = None  # Added before taking logarithms, so that zeros have one.
    highest: float = np.inf  # A line in logarithms would otherwise explode outside the training rows.

    @classmethod
    def of(cls, values: Floats, *, log: bool = False) -> Self:
        shift = None
        if log:
            if values.min() < 0:
                raise Refusal(NO_LOGARITHMS(), "log_target")
            shift = 0.0 if values.min() > 0 else float(min(values[values > 0], default=1))
            values = np.log(values + shift)
        mean, spread = (float(each[0]) for each in mean_and_spread(values[:, None]))
        return cls(mean, spread, shift, float(values.max()) + 1)

    def scores(self, values: Floats) -> Floats:
        return ((values if self.shift is None else np.log(values + self.shift)) - self.mean) / self.spread

    def values(self, scores: Floats) -> Floats:
        plain = scores * self.spread + self.mean
        if self.shift is None:
            return plain
        return np.maximum(np.exp(np.minimum(plain, self.highest)) - self.shift, 0)


class Regressor(RegressorMixin, BaseEstimator):
    """Fits ``model_`` to standard scores, so that no setting depends on the target's units."""

    log_target = False

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Any:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike, splits: InnerSplits | None = None) -> Self:
        """``splits`` lists the inner training and held-out rows; by default they are drawn at random."""
        points, values = checked(self, X, y=y, y_numeric=True)
        values = values.astype(np.float64)
        self.scale_, self.smearing_ = TargetScale.of(values, log=self.log_target), 1.0
        self.model_ = self._fitted(points, self.scale_.scores(values), _enough(splits, len(values)))
        if self.log_target:  # The mean of logarithms lies below the logarithm of the mean.
            self.smearing_ = float(values.mean() / (self._values(points).mean() or 1))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._values(checked_new(self, X))

    def explain(self) -> Sequence[Explanation]:
        return explanations_of(self.model_)

    def _values(self, points: Floats) -> Floats:
        with one_thread():
            return self.scale_.values(self.model_.predict(points)) * self.smearing_


def _enough(given: InnerSplits | None, rows: int) -> InnerSplits:
    splits = default_splits(np.zeros(rows, dtype=np.intp), 0, None) if given is None else given
    usable = [(train, held) for train, held in splits if len(train) > 1 and len(held)]
    return usable[: np.searchsorted(np.cumsum([len(held) for _, held in usable]), ENOUGH_HELD_OUT) + 1]


def best_variant(
    predicted: Callable[[Floats, Floats, Floats], Floats], points: Floats, scores: Floats, splits: InnerSplits
) -> int | None:
    """By squared error, given ``predicted(training points, their scores, others)`` as variants × others."""
    misses = [predicted(points[train], scores[train], points[held]) - scores[held] for train, held in splits]
    return first_best(-(np.hstack(misses) ** 2).mean(axis=1).round(9)) if misses else None
