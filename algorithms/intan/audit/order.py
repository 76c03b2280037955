"""Rows whose neighbours in time or in the file are nearly their copies."""

from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.audit.sheet import (
    MOST_CELLS,
    Measurements,
    Sheet,
    codes_of,
    crossed,
    may_be_time_stamps,
    means_by,
    quantiles,
    unevenness,
    unexplained,
)

FEWEST_ROWS = 20
MOST_KEYS = 4
MOST_CLOCKS = 2_000
CLOCK_CELLS = 10_000  # In a short table many measurements look even, so more are tried.
ROWS_TRIED = 500
ROWS_SORTED = 20_000  # Enough to tell whether a file is sorted.
LONGEST_HORIZON = 60
SCARCE = 0.4  # Of a class's usual share.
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
    if len(measured.columns) and sheet.classes > 1:
        for order in orders:
            tried = order.column in ids and (order.ranks == rows).all()
            if not tried and (found := _examined(sheet, measured, units, order)):
                return found
        alike = {at: _likeness_along(sheet, measured, at) for at in _clocks(sheet)}
        if max(alike.values(), default=0) > max(0.3, 2.2 / np.sqrt(len(sheet.labelled))):
            at = max(alike, key=alike.__getitem__)
            order = Order(at, _ranks(sheet.cells[:, at]), matters=True)
            # With repeats, the likeness may be only that of one object's rows.
            return _examined(sheet, measured, units, order) or (order if units is None else orders[0])
    return orders[0]


def _clocks(sheet: Sheet) -> list[int]:
    """Features that may be a time: time stamps, and those that fill their range most evenly."""
    found, rows = {}, len(sheet.cells)
    numeric = [at for at in sheet.having("feature") if sheet.types[at] == "numeric"]
    for at in numeric[: max(min(MOST_CELLS // rows, MOST_CLOCKS), 20)]:
        values = np.unique(sheet.cells[:, at])
        if len(values) >= max(rows / 2, FEWEST_ROWS) and np.isfinite(values).all():
            off = unevenness(values)
            if may_be_time_stamps(values) or off < max(1.6 / np.sqrt(len(values)), 0.08):
                found[at] = off * (not may_be_time_stamps(values))
    return sorted(found, key=found.__getitem__)[: max(MOST_KEYS, CLOCK_CELLS // rows)]


def _likeness_along(sheet: Sheet, measured: Measurements, clock: int) -> float:
    """A dose is evenly spaced too, so only what a smooth curve leaves of the others speaks for a clock."""
    X = measured.only(measured.columns != clock).finest.X
    if X.shape[1] < 2 or len(sheet.labelled) < FEWEST_ROWS:
        return 0
    rows = sheet.labelled[np.argsort(sheet.cells[sheet.labelled, clock], kind="stable")]
    residuals = unexplained(np.vander(np.linspace(-1, 1, len(rows)), 6), sheet.residuals(X[rows], rows))
    return float(np.median(_autocorrelation(residuals)))


def _ranks(values: Floats) -> Floats:
    codes = codes_of(values)
    sizes = np.bincount(codes)
    return (np.cumsum(sizes) - (sizes + 1) / 2)[codes]


def _examined(sheet: Sheet, measured: Measurements, units: Ints | None, order: Order) -> Order | None:
    X, rows = measured.finest.X, sheet.labelled
    if units is not None:  # Rows of one object are alike for another reason.
        rows = rows[np.unique(units[rows], return_index=True)[1]]
    if len(rows) < FEWEST_ROWS:
        return None
    rows = rows[np.argsort(order.ranks[rows], kind="stable")]
    if sheet.values is not None:
        return _examined_series(X[rows], sheet.values[rows], order)
    X, labels, count = X[rows], codes_of(sheet.labels[rows]), len(rows)
    by_class = np.argsort(labels, kind="stable")[:: count // ROWS_SORTED + 1]
    is_sorted = _one_way(np.diff(X[by_class], axis=0)[np.diff(labels[by_class]) == 0])

    residuals = sheet.residuals(X, rows)
    drifts = not is_sorted.any() and _drift_explains(X, residuals, labels) and not _has_a_dose(sheet, rows)
    if is_sorted.any():  # Sorting a file by a measurement makes no series of it, nor of those that follow it.
        key, residuals = residuals[:, is_sorted.argmax()], residuals[:, ~is_sorted]
        residuals = unexplained(np.vander(key, 4), residuals)
    alike, noise = _autocorrelation(residuals), 1 / np.sqrt(count)

    runs = np.bincount(labels[np.r_[True, np.diff(labels) != 0]])
    indicators = labels[:, None] == np.argsort(-np.bincount(labels))[:10]
    trend = np.vander(np.linspace(-1, 1, count), 6 if is_sorted.any() else 1)
    in_runs = np.median(_autocorrelation(unexplained(trend, 1.0 * indicators))) > max(0.2, 4 * noise)

    most = len(alike) > 0 and np.median(alike) > max(0.2, 4 * noise)
    # A few drifting columns, or a clock, leak only if the class too comes in runs.
    clock = is_sorted.any() and runs.sum() > len(runs) + 1
    some = in_runs and (
        clock or alike.max(initial=0) > max(0.4 if runs.min() > 1 else 0.8, 5 * noise) or drifts
    )
    # Or if it grows commoner while they drift.
    grows = drifts and _follows_place(labels)
    if not (most or some or grows):
        return None
    # A class that is scarce at one end gets blocks of its own, which lie at other times than the rest's.
    fifths = crossed(np.arange(count) * 5 // count, labels)
    lopsided = grows and (fifths < SCARCE * fifths.mean(axis=0)).any()
    lasting = drifts or clock or np.median(alike) > 0.5
    confounded = (
        lopsided or (in_runs and runs.min() < FEW_RUNS and lasting) or _is_forecast_of_a_walk(X, labels)
    )
    return Order(order.column, order.ranks, True, bool(confounded))


def _is_forecast_of_a_walk(X: Floats, labels: Ints) -> bool:
    """Whether the class says if a wandering column will be higher some rows later.

    In hindsight any stretch of a random walk falls after its highs, so such a class seems predictable.
    """
    walks, second = X[:ROWS_TRIED, _autocorrelation(X) > 0.8], labels[:ROWS_TRIED, None] == 1
    horizons = range(1, min(LONGEST_HORIZON, len(walks) // 4) + 1) if labels.max() == 1 else ()
    rises = ((walks[ahead:] > walks[:-ahead], second[:-ahead]) for ahead in horizons)
    return any(
        ((np.abs((up == said).mean(axis=0) - 0.5) > 0.47) & (said.std() > 0.3)).any() for up, said in rises
    )


def _examined_series(X: Floats, values: Floats, order: Order) -> Order | None:
    """For a numeric target, with the rows in order. It is confounded unless changes follow changes."""
    target, noise = quantiles(values), 1 / np.sqrt(len(X))
    changes, steps = np.diff(target), np.diff(X, axis=0)
    if order.column is None and abs(np.sign(changes).sum()) >= 0.9 * np.count_nonzero(changes):
        return None  # The file is sorted by the target.
    is_sorted = _one_way(steps) & steps.any(axis=0)
    trend = np.vander(X[:, is_sorted.argmax()], 8 if is_sorted.any() else 1)
    series = unexplained(trend, np.column_stack([target, X[:, ~is_sorted]]))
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


def _one_way(steps: Floats) -> Mask:
    return np.asarray((steps >= 0).all(axis=0) | (steps <= 0).all(axis=0))


def _has_a_dose(sheet: Sheet, rows: Ints) -> bool:
    """Whether the rows are sorted by some feature of four or more levels, which the others may follow."""
    some = rows[:: len(rows) // ROWS_TRIED + 1]
    moves = np.diff(sheet.cells[some[:, None], sheet.having("feature")], axis=0)
    return bool((_one_way(moves) & (np.count_nonzero(moves, axis=0) >= 3)).any())


def _follows_place(labels: Ints) -> bool:
    """Whether some classes come earlier than others, beyond chance."""
    place = np.linspace(-1, 1, len(labels))
    return bool(
        (np.bincount(labels, place) ** 2 / np.bincount(labels)).sum() > 4 * labels.max() * place.var()
    )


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
