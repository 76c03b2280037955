"""Expected errors, and the known cells that lie far outside theirs."""

import numpy as np

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.methods.imputation.base import Guesses
from intan.tasks.imputation.findings import SUSPECT_FROM, Cells
from intan.tasks.imputation.hiding import FEWEST_KNOWN, Hidden

LEAST_ERROR = 0.01  # Standard deviations. Without it, rounding would look wrong in a column that is a sum.
MOST_SUSPECTS = 1000


def column_errors(hidden: Hidden, restored: Floats) -> Floats:
    """Each feature's RMSE in standard deviations; NaN if too few of its cells were hidden."""
    squares, counts = _by_column(hidden, restored)
    return np.sqrt(squares / np.where(counts >= FEWEST_KNOWN, counts, np.nan))


def _by_column(hidden: Hidden, restored: Floats) -> tuple[Floats, Ints]:
    squares, width = hidden.misses(restored) ** 2, len(hidden.scales)
    sums = np.bincount(hidden.features, squares, width)
    return sums.astype(np.float64), np.bincount(hidden.features, minlength=width)


def _errors_of_the_rest(hidden: Hidden, restored: Floats) -> Floats:
    """For each hidden cell, the RMSE on the others of its column, so that a slip cannot excuse itself."""
    squares, counts = (each[hidden.features] for each in _by_column(hidden, restored))
    rest = np.maximum(squares - hidden.misses(restored) ** 2, 0) / np.maximum(counts - 1, 1)
    return np.sqrt(np.where(counts >= FEWEST_KNOWN, rest, 1)) * hidden.scales[hidden.features]


def covered(hidden: Hidden, found: Guesses) -> float:
    errors = np.where(np.isnan(found.errors), _errors_of_the_rest(hidden, found.values), found.errors)
    return float(np.mean(np.abs(found.values - hidden.truth) <= 2 * errors))


def suspects(hidden: Hidden, found: Guesses) -> Cells:
    """At most one in a row: a wrong cell spoils the predictions of its neighbours."""
    scales = hidden.scales[hidden.features]
    errors = np.fmax(np.fmax(found.errors, _errors_of_the_rest(hidden, found.values)), LEAST_ERROR * scales)
    ratios = np.abs(found.values - hidden.truth) / errors
    order = np.argsort(-ratios, kind="stable")[: (ratios >= SUSPECT_FROM).sum()]
    worst = order[np.sort(np.unique(hidden.rows[order], return_index=True)[1])][:MOST_SUSPECTS]
    values, errors = _rounded(found.values, errors), _rounded(errors, errors)
    return Cells(hidden.sample[hidden.rows], hidden.features, values, errors)[worst]


def filled(data: Data, hidden: Hidden, restored: Floats, found: Guesses) -> Cells:
    """The real gaps. Where the method names no error, its error on the column's hidden cells stands in."""
    gaps = np.isnan(data.X)
    rows, features = np.nonzero(gaps)
    overall = np.sqrt(np.mean(hidden.misses(restored) ** 2))
    typical = np.nan_to_num(column_errors(hidden, restored), nan=overall) * hidden.scales
    errors = np.where(np.isnan(found.errors), typical[features], found.errors)
    values = _rounded(found.values, errors)
    for feature in np.intersect1d(list(data.levels), np.flatnonzero(gaps.any(axis=0) & ~gaps.all(axis=0))):
        codes = data.X[~gaps[:, int(feature)], int(feature)].astype(np.intp)
        counts, own = np.bincount(codes), features == feature
        values[own], errors[own] = counts.argmax(), 1 - counts.max() / len(codes)
    return Cells(rows, features, values, _rounded(errors, errors))[np.asarray(~gaps.all(axis=0))[features]]


def _rounded(values: Floats, errors: Floats) -> Floats:
    """To the place of the error's second digit, or to a whole number. Further digits would mean nothing."""
    places = np.clip(1 - np.floor(np.log10(np.where(errors > 0, errors, 1))), 0, 300)
    return np.where(errors > 0, np.round(values * 10**places) / 10**places, values)
