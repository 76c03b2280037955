"""What the imputers share: standard units, a bounded set of donor rows, and the mode for categories."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import check_random_state

from intan.arrays import Floats, Ints, Seed, mean_and_spread
from intan.messages import counted, phrase
from intan.methods.base import AllowsNaN, checked, checked_new
from intan.methods.preparation.steps import MedianFiller
from intan.notices import notify

DONORS_SAMPLED = phrase("gaps_donors_sampled", "Gaps were filled from a sample: {sample} of {rows} rows.")
TOOK_THE_MEAN = counted(
    "gaps_took_the_mean",
    "{count} gap had too little to go on and took its column's mean.",
    "{count} gaps had too little to go on and took their columns' means.",
)


class Imputations(NamedTuple):
    """A value and its expected error for each of some cells; NaN where there is none."""

    values: Floats
    errors: Floats

    @classmethod
    def none(cls, count: int) -> Self:
        return cls(np.full(count, np.nan), np.full(count, np.nan))

    def put(self, at: Any, found: "Imputations") -> None:
        self.values[at], self.errors[at] = found


class Imputer(OneToOneFeatureMixin, TransformerMixin, AllowsNaN):
    """A subclass guesses the missing values of the numeric columns that vary, in standard units."""

    categorical: Sequence[int]
    max_rows: int
    random_state: Seed

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        values = self._learn_columns(X)
        self.donors_ = self._standardised(values[self._donor_rows(np.arange(len(values)))])
        return self

    def transform(self, X: ArrayLike, **places: Any) -> Floats:
        filled = checked_new(self, X).copy()
        filled[np.isnan(filled)] = self.estimate(X, **places).values
        return filled

    def estimate(self, X: ArrayLike, **places: Any) -> Imputations:
        """The value of each missing value, row by row, and its expected error if the method can tell."""
        values = checked_new(self, X)
        rows, columns = np.nonzero(np.isnan(values))
        result = Imputations(self.plain_values_[columns], np.full(len(rows), np.nan))
        own = np.isin(columns, self.numeric_)
        if own.any():
            at = np.searchsorted(self.numeric_, columns[own])
            guessed, errors = self._guess(self._standardised(values), rows[own], at, **places)
            if (lost := np.isnan(guessed)).any():
                notify(TOOK_THE_MEAN(count=lost.sum()))
                guessed[lost], errors[lost] = 0, 1
            restored = np.clip(self.means_[at] + guessed * self.scales_[at], self.lows_[at], self.highs_[at])
            result.put(own, Imputations(restored, errors * self.scales_[at]))
        return result

    def _guess(self, table: Floats, rows: Ints, columns: Ints, **places: Any) -> Imputations:
        raise NotImplementedError

    def _learn_columns(self, X: ArrayLike) -> Floats:
        values = checked(self, X)
        self.plain_values_ = MedianFiller(categorical=self.categorical).fit(values).fill_values_
        lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
        self.numeric_ = np.setdiff1d(np.flatnonzero(lows < highs), self.categorical)
        self.lows_, self.highs_ = lows[self.numeric_], highs[self.numeric_]
        self.means_, self.scales_ = mean_and_spread(values[:, self.numeric_])
        return values

    def _donor_rows(self, objects: Ints) -> Ints:
        """Every row, or ``max_rows`` of them, taken object by object in a random order."""
        if len(objects) <= self.max_rows:
            return np.arange(len(objects))
        notify(DONORS_SAMPLED(sample=self.max_rows, rows=len(objects)))
        return sampled_rows(objects, self.max_rows, self.random_state)

    def _standardised(self, values: Floats) -> Floats:
        return (values[:, self.numeric_] - self.means_) / self.scales_


def sampled_rows(objects: Ints, count: int, seed: Seed) -> Ints:
    """At most ``count`` rows, among which all objects but one are whole."""
    turns = check_random_state(seed).permutation(objects.max() + 1)[objects]
    return np.sort(np.argsort(turns, kind="stable")[:count])


def positions_by_value(keys: Ints) -> dict[int, Ints]:
    order = np.argsort(keys, kind="stable")
    values, starts = np.unique(keys[order], return_index=True)
    return dict(zip(values.tolist(), np.split(order, starts)[1:], strict=True))
