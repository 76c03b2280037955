"""The measures, for any weights of the rows. Pages use this too, so it needs only numpy."""

from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats, Ints, mean_and_spread


@dataclass(frozen=True)
class Predictions:
    truth: Floats
    predicted: Floats  # One or more repeats along the first axis.
    weights: Floats  # Draws × rows.
    unit: float  # The spread of all the target's values, in which squares neither overflow nor vanish.

    @classmethod
    def of(cls, truth: Floats, predicted: Floats, rows: Ints, weights: Floats | None = None) -> "Predictions":
        """``truth`` covers the whole table, and ``predicted`` only these rows."""
        weights = np.ones((1, len(rows))) if weights is None else weights
        return cls(truth[rows], np.atleast_2d(predicted), weights, spread_of(truth))

    def measured(self, key: str) -> Floats:
        """A score for each draw. Rows that all have one value take R² from the whole table's variance."""
        shares = self.weights / self.weights.sum(axis=1, keepdims=True)
        misses = (self.predicted - self.truth) / self.unit
        if key == "mae":
            return shares @ np.abs(misses).mean(axis=0) * self.unit
        squared = shares @ (misses**2).mean(axis=0)
        if key == "rmse":
            return np.sqrt(squared) * self.unit
        centred = (self.truth - self.truth.mean()) / self.unit
        variance = shares @ centred**2 - (shares @ centred) ** 2
        return 1 - squared / np.where(variance > 1e-12, variance, 1)


def spread_of(values: Floats) -> float:
    return float(mean_and_spread(values[:, None])[1][0])
