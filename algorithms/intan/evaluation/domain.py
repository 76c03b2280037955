"""What a model has seen, so that it can tell a row about which it knows nothing. The same for every task."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.data import Data
from intan.messages import Message, phrase

USUAL = 0.95  # What this share of the training rows stays within raises no alarm.
MOSTLY = 0.75
FEWEST_TO_SHIFT = 5
MOST_NAMED = 3

FAR_OUTSIDE = phrase(
    "row_far_outside",
    "{name:q} is far outside the training range of {low} to {high}: the new rows have {new_low} to "
    "{new_high}. Check its values and units.",
)
NEARLY_EMPTY = phrase("row_nearly_empty", "Nearly all the features that the model needs are empty.")


@dataclass(frozen=True)
class Domain:
    names: list[str]  # Of the numeric features that vary, as are the next three.
    features: Ints
    extremes: Floats  # The lowest values, then the highest.
    bulk: Floats  # The same without the outer hundredths, where typing errors lie.
    remotest: float  # How many ranges past an extreme a value may be.
    emptiest: float  # The share of a row that may be missing.

    @classmethod
    def of(cls, data: Data, rows: Ints) -> Self:
        X = data.X[rows]
        missing = np.isnan(X)
        varies = np.fmax.reduce(X, axis=0) > np.fmin.reduce(X, axis=0)
        varies[list(data.levels)] = False
        features = np.flatnonzero(varies)
        order, last = X[:, features].argsort(axis=0), (~missing[:, features]).sum(axis=0) - 1

        def rows_at(*places: int | Ints) -> Ints:
            return np.array([order[place, np.arange(len(features))] for place in places])

        ends, outer = rows_at(0, last), last // 100
        low, high = X[ends, features]
        next_low, next_high = X[rows_at(1, last - 1), features]
        # Among thousands of genes, every object has one that is far from the others' range.
        own = np.zeros(len(X))
        np.maximum.at(own, ends, [_remoteness(low, next_low, high), _remoteness(high, low, next_high)])
        return cls(
            [data.feature_names[feature] for feature in features.tolist()],
            features,
            np.array([low, high]),
            X[rows_at(outer, last - outer), features],
            max(1.0, 2 * float(np.quantile(own, USUAL))),
            float(np.quantile(missing.mean(axis=1), USUAL)),
        )

    def warnings(self, X: Floats) -> list[tuple[Message, ...]]:
        """For each row, why no answer for it can be trusted."""
        values, missing = X[:, self.features], np.isnan(X).mean(axis=1)
        far = _remoteness(values, *self.extremes) > self.remotest
        far |= self._shifted(values) & ~np.isnan(values)
        empty = (missing == 1) | ((missing >= MOSTLY) & (missing > self.emptiest))
        by_column: dict[int, Message] = {}
        found: list[tuple[Message, ...]] = [()] * len(X)
        for row in np.flatnonzero(empty | far.any(axis=1)).tolist():
            columns = np.flatnonzero(far[row])[:MOST_NAMED].tolist()
            by_column |= {at: self._far_outside(at, values[:, at]) for at in columns if at not in by_column}
            found[row] = (*(by_column[at] for at in columns), *[NEARLY_EMPTY()] * bool(empty[row]))
        return found

    def limits(self) -> Floats:
        """The lowest values, then the highest, for which a row on its own gets no warning."""
        low, high = self.extremes
        reach = self.remotest * (high - low)
        with np.errstate(all="ignore"):
            ratio = np.maximum(high / low, 3) ** self.remotest
            by_ratio = np.where((low > (high - low) / 30) & (ratio < 1e3), low / ratio, -np.inf)
        return np.array([np.maximum(low - reach, by_ratio), high + reach])

    def _shifted(self, values: Floats) -> Mask:
        """The columns that lie to one side as a whole, as pounds do beside kilograms."""
        low, high = self.bulk
        known, margin = (~np.isnan(values)).sum(axis=0), (high - low) / 10
        aside = np.maximum((values < low - margin).sum(axis=0), (values > high + margin).sum(axis=0))
        shifted = (known >= FEWEST_TO_SHIFT) & (aside > MOSTLY * known) & (high > low)
        return shifted & (100 * shifted.sum() >= len(shifted))  # A few of thousands shift by chance.

    def _far_outside(self, at: int, values: Floats) -> Message:
        low, high = self.extremes[:, at]
        return FAR_OUTSIDE(
            name=self.names[at], low=low, high=high, new_low=np.nanmin(values), new_high=np.nanmax(values)
        )


def _remoteness(values: Floats, low: Floats, high: Floats) -> Floats:
    """In ranges past the nearer end. Amounts in too large a unit crowd at zero, so there ratios count."""
    with np.errstate(all="ignore"):
        span = high - low
        by_ratio = np.log(low / np.maximum(values, low / 1e3)) / np.log(np.maximum(high / low, 3))
        beyond = np.maximum(low - values, values - high) / span
        return np.nan_to_num(np.where(span > 0, np.fmax(beyond, np.where(low > span / 30, by_ratio, 0)), 0))
