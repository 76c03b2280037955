"""The scalings in which members see a table. None depends on a column's units."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from intan.arrays import ROUNDING, Floats, mean_and_spread
from intan.methods.fris.auto.members import short_tailed

View = Literal[
    "standard",  # Standard scores, which keep a linear relation linear.
    "short_tailed",  # The same, with tails that grow only logarithmically.
    "unskewed",  # Linear between the quartiles and logarithmic beyond, then standardised.
]
FLAG_STEP = (
    2.0  # Between the values of a yes-or-no column. Standardised, a rare one would rule all distances.
)
LEAST_WIDTH = 0.3  # In standard deviations, for a column whose quartiles coincide.
QUARTILE_ROWS = 5000


@dataclass(frozen=True)
class Views:
    mean: Floats
    spread: Floats  # This and the other divisors are infinite for a constant column.
    flag_spread: Floats  # Zero unless the column has two values.
    median: Floats
    width: Floats
    bent_mean: Floats
    bent_spread: Floats

    @classmethod
    def of(cls, X: Floats) -> Self:
        mean, spread = mean_and_spread(X, constant=np.inf)
        low, high = X.min(axis=0), X.max(axis=0)
        is_flag = ((low == X) | (high == X)).all(axis=0) & np.isfinite(spread)
        ordered = np.sort(X[:: -(-len(X) // QUARTILE_ROWS)], axis=0)
        first, median, third = ordered[np.arange(1, 4) * len(ordered) // 4]
        apart = (third - first > ROUNDING * np.abs(median)) & np.isfinite(spread)
        width = np.where(apart, (third - first) / 2, LEAST_WIDTH * spread)
        bent = mean_and_spread(np.arcsinh((X - median) / width), constant=np.inf)
        return cls(mean, spread, np.where(is_flag, (high - low) / FLAG_STEP, 0), median, width, *bent)

    def seen(self, X: Floats, view: View) -> Floats:
        if view == "short_tailed":
            return short_tailed((X - self.mean) / self.spread)
        flags = self.flag_spread > 0
        standard = (X - self.mean) / np.where(flags, self.flag_spread, self.spread)
        if view == "standard":
            return standard
        bent = (np.arcsinh((X - self.median) / self.width) - self.bent_mean) / self.bent_spread
        return np.where(flags, standard, bent)
