"""Errors with their uncertainty. Cells of one row err together, so the row is the unit."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intan.arrays import Floats
from intan.evaluation.results import Score
from intan.statistics.corrected import NO_SPREAD, Estimate
from intan.tasks.imputation.hiding import Hidden

POWERS = {"rmse": 2, "mae": 1}


@dataclass(frozen=True)
class Error:
    """A score, and how far each row pulls it, which gives its variance by the delta method."""

    value: float
    pulls: Floats

    @classmethod
    def of(cls, hidden: Hidden, restored: Floats, measure: str) -> Self:
        power = POWERS[measure]
        losses = hidden.misses(restored) ** power
        mean, rows = losses.mean(), np.unique(hidden.rows, return_inverse=True)[1]
        slope = max(mean, NO_SPREAD) ** (1 / power - 1) / power
        return cls(float(mean ** (1 / power)), slope * np.bincount(rows, losses - mean) / len(losses))

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.value - other.value, self.pulls - other.pulls)

    @property
    def estimate(self) -> Estimate:
        count = len(self.pulls)
        error = max(np.sqrt((self.pulls**2).sum() * count / (count - 1)), NO_SPREAD)
        return Estimate(np.array(self.value), np.array(error), count - 1)

    def score(self, least: float = -np.inf) -> Score:
        margin = float(self.estimate.margin)
        return Score(self.value, max(self.value - margin, least), self.value + margin)


def of_typical_values(hidden: Hidden, measure: str) -> Error:
    """What can be had without looking at the row: the column's mean for squared misses, else its median."""
    typical, restored = np.nanmean if POWERS[measure] == 2 else np.nanmedian, np.empty(len(hidden.rows))
    for cells, table in hidden.rounds():
        columns, at = np.unique(hidden.features[cells], return_inverse=True)
        restored[cells] = typical(table[:, columns], axis=0)[at]
    return Error.of(hidden, restored, measure)
