"""Rows whose neighbours in time or in the file are nearly their copies."""

from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats, Ints
from intan.audit.sheet import Measurements, Sheet, codes_of, means_by, quantiles
from intan.data import UNLABELLED

FEWEST_ROWS = 20
MOST_KEYS = 4
FEW_RUNS = 8  # Stretches of a class. With fewer, any drift tells the classes apart, in blocks too.


@dataclass(frozen=True)
class Order:
    column: int | None  # What the rows are sorted by; ``None`` for the file's order.
    ranks: Floats
    matters: bool = False  # Neighbours are alike.
    confounded: bool = False  # And the classes were collected one after another.


def order_of(sheet: Sheet, measured: Measurements, units: Ints | None) -> Order:
    """The time, else a date, else the file's order, unless neighbours are alike only in another of them."""
    dates = [at for at, kind in enumerate(sheet.types) if kind == "date" and sheet.roles[at] != "time"]
    ids = [at for at in sheet.having("id") if sheet.types[at] == "numeric"]
    timed = [at for at in sheet.having("time") + dates if np.isnan(sheet.cells[:, at]).mean() <= 0.1]
    keys: list[int | None] = [*timed[:MOST_KEYS], None, *ids]
    rows = np.arange(len(sheet.cells), dtype=np.float64)
    orders = [Order(at, rows if at is None else _ranks(sheet.cells[:, at])) for at in keys]
    X = measured.finest.X
    if X.shape[1] and sheet.classes > 1:
        for order in orders:
            tried = order.column in ids and (order.ranks == rows).all()
            if not tried and (found := _examined(sheet, X, units, order)):
                return found
    return orders[0]


def _ranks(values: Floats) -> Floats:
    codes = codes_of(values)
    sizes = np.bincount(codes)
    return (np.cumsum(sizes) - (sizes + 1) / 2)[codes]


def _examined(sheet: Sheet, X: Floats, units: Ints | None, order: Order) -> Order | None:
    rows = np.flatnonzero(sheet.labels != UNLABELLED)
    if units is not None:  # Rows of one object are alike for another reason.
        rows = rows[np.unique(units[rows], return_index=True)[1]]
    if len(rows) < FEWEST_ROWS:
        return None
    rows = rows[np.argsort(order.ranks[rows], kind="stable")]
    if sheet.values is not None:
        return _examined_series(X[rows], sheet.values[rows], order)
    X, labels, count = X[rows], codes_of(sheet.labels[rows]), len(rows)
    by_class = np.argsort(labels, kind="stable")
    steps = np.diff(X[by_class], axis=0)[np.diff(labels[by_class]) == 0]
    is_sorted = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)

    residuals = sheet.residuals(X, rows)
    drifts = not is_sorted.any() and _drift_explains(X, residuals, labels)
    if is_sorted.any():  # Sorting a file by a measurement makes no series of it, nor of those that follow it.
        key, residuals = residuals[:, is_sorted.argmax()], residuals[:, ~is_sorted]
        basis = np.vander(key, 4)
        residuals = residuals - basis @ np.linalg.lstsq(basis, residuals, rcond=None)[0]
    alike, noise = _autocorrelation(residuals), 1 / np.sqrt(count)

    runs = np.bincount(labels[np.r_[True, np.diff(labels) != 0]])
    indicators = labels[:, None] == np.argsort(-np.bincount(labels))[:10]
    trend = np.vander(np.linspace(-1, 1, count), 6 if is_sorted.any() else 1)
    waves = indicators - trend @ np.linalg.lstsq(trend, indicators, rcond=None)[0]
    in_runs = np.median(_autocorrelation(waves)) > max(0.2, 4 * noise)

    most = len(alike) > 0 and np.median(alike) > max(0.2, 4 * noise)
    # A few drifting columns, or a clock, leak only if the class too comes in runs.
    clock = is_sorted.any() and runs.sum() > len(runs) + 1
    some = in_runs and (
        clock or alike.max(initial=0) > max(0.4 if runs.min() > 1 else 0.8, 5 * noise) or drifts
    )
    if not (most or some):
        return None
    lasting = drifts or clock or np.median(alike) > 0.5
    return Order(order.column, order.ranks, True, bool(in_runs and runs.min() < FEW_RUNS and lasting))


def _examined_series(X: Floats, values: Floats, order: Order) -> Order | None:
    """For a numeric target, with the rows in order. It is confounded unless changes follow changes."""
    target, noise = quantiles(values), 1 / np.sqrt(len(X))
    changes, steps = np.diff(target), np.diff(X, axis=0)
    if order.column is None and abs(np.sign(changes).sum()) >= 0.9 * np.count_nonzero(changes):
        return None  # The file is sorted by the target.
    is_sorted = ((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)) & steps.any(axis=0)
    trend = np.vander(X[:, is_sorted.argmax()], 8 if is_sorted.any() else 1)
    series = np.column_stack([target, X[:, ~is_sorted]])
    series -= trend @ np.linalg.lstsq(trend, series, rcond=None)[0]
    alike, place = _autocorrelation(series), np.linspace(-1, 1, len(X))
    # A slope shows in fewer rows than the likeness of neighbours does.
    slopes = np.abs(place @ series) / np.maximum(np.sqrt(place**2 @ series**2), 1e-12)
    all_rise = len(slopes) > 2 and min(slopes[0], np.median(slopes[1:])) > 2.2
    drifts, features = all_rise or alike[0] > max(0.15, 2.5 * noise), alike[1:]
    most = all_rise or (len(features) > 0 and np.median(features) > max(0.2, 4 * noise))
    if not (most or (drifts and (is_sorted.any() or features.max(initial=0) > max(0.3, 4 * noise)))):
        return None
    changes, steps = changes - changes.mean(), steps - steps.mean(axis=0)
    together = np.abs(changes @ steps) / np.maximum(np.sqrt(changes**2 @ steps**2), 1e-12)
    by_chance = np.sqrt(3 * np.log(50 * X.shape[1]))  # Successive changes share a row, which adds variance.
    return Order(order.column, order.ranks, True, bool(drifts and together.max() < by_chance))


def _autocorrelation(X: Floats) -> Floats:
    return np.einsum("ij,ij->j", X[1:], X[:-1]) / np.maximum(np.einsum("ij,ij->j", X, X), 1e-12)


def _drift_explains(X: Floats, residuals: Floats, labels: Ints) -> bool:
    """Whether the rows of each class move on, slowly, in the direction in which later classes differ."""
    place = np.linspace(-1, 1, len(X))
    of_class = means_by(labels, place[:, None])[labels, 0]
    direction, inside = of_class @ X, place - of_class
    along = residuals @ direction
    slope, needed = inside @ along / (inside @ inside), direction @ direction / (of_class @ of_class)
    return bool(slope > 0.3 * needed and inside @ along > 3 * np.linalg.norm(inside) * along.std())
