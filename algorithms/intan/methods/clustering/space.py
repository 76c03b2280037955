"""A table of numbers, counts, amounts and categories as points among which a valley means something.

Counts, ratings, flags and categories have nothing between their values, nor has a column that is often zero.
Such a *coarse* column is spread over a bell curve, so it can take part in groups but never make them alone.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from intan.arrays import Floats, Ints, Mask, mean_and_spread
from intan.methods.threads import nearest_neighbours

FEW_VALUES = 10
HEAP = 0.15  # The share of the rows at one value from which a column is coarse.
LOPSIDED = 1.6  # An amount is skewed if its upper tail is so many times as long as the lower.
DETERMINED = 0.9  # The share of wrong guesses of a column that knowing another one spares.
MOST_COMPARED = 100  # Columns.
LEAST_REACH = 0.6  # Of an outlier, in widths of the middle 80% of a column.


def log_offset(known: Floats) -> float:
    """What to add to a skewed amount before its logarithm is taken; NaN for any other column."""
    low, middle, high = np.quantile(known, [0.05, 0.5, 0.95])
    skewed = known.min() >= 0 and middle > low and high - middle > LOPSIDED * (middle - low)
    return (0.0 if known.min() > 0 else middle / 10) if skewed else np.nan


def logged(values: Floats, offsets: Floats) -> Floats:
    """The logarithms of the columns that have an offset, and the others as they are."""
    return np.where(np.isnan(offsets), values, np.log(np.maximum(values + offsets, 1e-30)))


def is_coarse(counts: Ints, rows: int) -> bool:
    """From how often each of a column's values is met."""
    return bool(len(counts) <= min(FEW_VALUES, rows / 2) or counts.max() >= max(HEAP * counts.sum(), 8))


def outlying(points: Floats, company: int, far: float) -> Mask:
    """Rows whose ``company`` nearest reach ``far`` times as far as those of three rows in four."""
    low, high = np.quantile(points, [0.1, 0.9], axis=0)
    width = np.where(high > low, high - low, 10 * mean_and_spread(points)[1])
    reach = nearest_neighbours((points - low) / width, company)[0][:, -1]
    return reach > max(far * np.quantile(reach, 0.75), LEAST_REACH)


class Space:
    """Learnt from ``X``, in which the columns ``categorical`` hold level numbers and NaN is missing."""

    def __init__(self, X: Floats, categorical: Sequence[int] = (), *, logarithms: bool = True) -> None:
        known = [column[~np.isnan(column)] for column in X.T]
        self.levels: dict[int, Floats] = {}  # Of the coarse columns, ascending.
        self.shares: dict[int, Floats] = {}  # Where each level's stretch of the rows begins and ends.
        self.offsets = np.full(X.shape[1], np.nan)
        self.columns = [at for at, values in enumerate(known) if len(values) and np.ptp(values) > 0]
        for at in self.columns:
            levels, counts = np.unique(known[at], return_counts=True)
            if at in categorical or is_coarse(counts, len(X)):
                self.levels[at] = levels
                self._arrange(at, counts, np.arange(len(levels)))
            elif logarithms:
                self.offsets[at] = log_offset(known[at])
        self._drop_echoes(X)
        self._order_levels(X, [at for at in categorical if at in self.columns])

    def place(self, X: Floats, random: np.random.RandomState | None = None) -> Floats:
        """Unscaled points. With ``random``, equal values are spread over the stretch that they stand for."""
        points = np.empty((len(X), len(self.columns)))
        for to, at in enumerate(self.columns):
            values, within = X[:, at], 0.5 if random is None else random.uniform(0.001, 0.999, len(X))
            if at in self.levels:
                start, end = self.shares[at][self._level(at, values)].T
                points[:, to] = np.where(np.isnan(values), np.nan, ndtri(start + within * (end - start)))
            else:
                distinct = np.unique(values[~np.isnan(values)]) if random else ()
                spread = values + (within - 0.5) * (np.median(np.diff(distinct)) if len(distinct) > 1 else 0)
                points[:, to] = np.where(self.offsets[at] >= 0, np.abs(spread), spread)
        return logged(points, self.offsets[self.columns])

    def _level(self, at: int, values: Floats) -> Ints:
        return np.minimum(np.searchsorted(self.levels[at], values), len(self.levels[at]) - 1)

    def _arrange(self, at: int, counts: Ints, order: Ints) -> None:
        ends = np.cumsum(counts[order])[np.argsort(order)]
        self.shares[at] = np.column_stack([ends - counts, ends]) / counts.sum()

    def _drop_echoes(self, X: Floats) -> None:
        """An age band beside the age, or a region beside the town, would leave a valley between the two."""
        if not self.levels or len(self.columns) > MOST_COMPARED:
            return
        codes = {}
        for at in self.columns:
            edges = np.nanquantile(X[:, at], np.linspace(0, 1, min(len(X) // 8, 100) + 1))
            few = at in self.levels and len(self.levels[at]) <= len(edges)
            codes[at] = np.searchsorted(self.levels[at] if few else edges, X[:, at])
        for at in sorted(self.levels, key=lambda at: len(self.levels[at])):
            allowed = (1 - DETERMINED) * (len(X) - np.bincount(codes[at]).max())
            tellers = sum(
                _misses(codes[other], codes[at]) <= allowed for other in self.columns if other != at
            )
            if 0 < tellers < 3:  # More columns that all agree are groups.
                self.columns.remove(at)

    def _order_levels(self, X: Floats, categorical: Sequence[int]) -> None:
        """By where their rows lie on the table's first principal axis, so that like levels are neighbours."""
        many = [at for at in categorical if len(self.levels[at]) > 2]
        if not many:
            return
        parts = []
        for at, column in zip(self.columns, self.place(X).T, strict=True):
            if at in many:
                marks = (
                    X[:, [at]] == self.levels[at][np.argsort(-np.diff(self.shares[at]).ravel())[:FEW_VALUES]]
                )
                parts.append((marks - marks.mean(axis=0)) / np.sqrt(marks.mean(axis=0)))
            else:
                parts.append(np.nan_to_num((column - np.nanmean(column)) / np.nanstd(column))[:, None])
        axis = np.linalg.svd(np.hstack(parts), full_matrices=False)[0][:, 0]
        for at in many:
            known = ~np.isnan(X[:, at])
            level = self._level(at, X[known, at])
            counts = np.bincount(level)
            self._arrange(at, counts, np.argsort(np.bincount(level, axis[known]) / counts))


def _misses(given: Ints, wanted: Ints) -> int:
    """How often the commonest wanted value among the rows of a given one is wrong."""
    width = wanted.max() + 1
    table = np.bincount(given * width + wanted, minlength=(given.max() + 1) * width).reshape(-1, width)
    return int(len(given) - table.max(axis=1).sum())
