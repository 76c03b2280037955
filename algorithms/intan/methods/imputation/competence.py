"""The rows and columns from which a missing value is predicted, chosen for a whole column at once."""

from typing import NamedTuple

import numpy as np

from intan.arrays import Floats, Ints

TINY = 1e-6
FEWEST_POINTS = 3


class Competent(NamedTuple):
    """A small table for each cell. A place that could not be filled has no competence and holds NaN."""

    block: Floats  # cells × rows × columns
    target: Floats  # cells × rows: the rows' values in the cell's column
    own: Floats  # cells × columns: the values in the cell's row
    of_rows: Floats
    of_columns: Floats


def by_likeness(donors: Floats, target: Floats, queries: Floats, n_rows: int, n_columns: int) -> Competent:
    """ZET's choice: the nearest rows, then the columns that follow the cell's column on those rows."""
    squares, shared = _squared_differences(donors, queries, 1.0 * ~np.isnan(queries))
    rows, of_rows = _best(shared / (np.sqrt(squares / np.maximum(shared, 1)) + TINY), n_rows)
    near = np.where(of_rows[..., None] > 0, donors[rows], np.nan)
    strength = _correlations(near, target[rows]) * (~np.isnan(near)).sum(axis=1)
    columns, of_columns = _best(np.where(np.isnan(queries), 0, strength), n_columns)
    return _cut(donors, target, queries, rows, of_rows, columns, of_columns)


def by_rivalry(donors: Floats, target: Floats, queries: Floats, n_rows: int, n_columns: int) -> Competent:
    """FRiS-ZET's choice: the columns first, then the rows, each weighted by how far it beats its rivals."""
    apart = np.where(np.isnan(queries), np.inf, 1 - _correlations(donors, target))
    columns, of_columns = _rivalry(apart, n_columns)
    weights = np.zeros(queries.shape)
    np.put_along_axis(weights, columns, of_columns, axis=1)
    used = weights.any(axis=0)
    known, own, weights = donors[:, used], queries[:, used], weights[:, used]
    squares, _ = _squared_differences(known, own, weights)
    squares += (weights * (1 + np.nan_to_num(own) ** 2)) @ np.isnan(known).T
    distances = np.sqrt(squares / np.maximum(weights.sum(axis=1, keepdims=True), TINY))
    rows, of_rows = _rivalry(distances, n_rows)
    return _cut(donors, target, queries, rows, of_rows, columns, of_columns)


def _squared_differences(donors: Floats, queries: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Cells × donors: their weighted sum over the columns known in both, and the sum of those weights."""
    known, theirs, own = 1.0 * ~np.isnan(donors).T, np.nan_to_num(donors).T, np.nan_to_num(queries)
    squares = (weights * own**2) @ known - 2 * (weights * own) @ theirs + weights @ theirs**2
    # Rounding keeps equally near rows equal, whichever other missing values share the batch.
    return np.maximum(squares, 0).round(10), weights @ known


def _correlations(table: Floats, target: Floats) -> Floats:
    """Each column's absolute correlation with the target, over the rows where it is known."""
    known, x, y = 1.0 * ~np.isnan(table), np.nan_to_num(table), target[..., None, :]
    count = known.sum(axis=-2)
    sum_x, sum_y, n = x.sum(axis=-2), (y @ known)[..., 0, :], np.maximum(count, 1)
    xx, yy = (x**2).sum(axis=-2) - sum_x**2 / n, (y**2 @ known)[..., 0, :] - sum_y**2 / n
    xy = (y @ x)[..., 0, :] - sum_x * sum_y / n
    usable = (count >= FEWEST_POINTS) & (np.minimum(xx, yy) > TINY**2)
    return np.where(usable, np.minimum(np.abs(xy) / np.sqrt(np.where(usable, xx * yy, 1)), 1), 0)


def _best(merit: Floats, count: int) -> tuple[Ints, Floats]:
    """The ``count`` highest of each line, best first."""
    if count < merit.shape[1]:
        top = np.argpartition(-merit, count - 1, axis=1)[:, :count]
    else:
        top = np.broadcast_to(np.arange(merit.shape[1]), merit.shape)
    top = np.take_along_axis(top, np.argsort(-np.take_along_axis(merit, top, 1), kind="stable"), 1)
    return top, np.take_along_axis(merit, top, 1)


def _rivalry(distances: Floats, count: int) -> tuple[Ints, Floats]:
    """The ``count`` nearest, and their rival similarity against the mean distance of the next ``count``."""
    nearest, closeness = _best(-distances, 2 * count)
    real = np.isfinite(closeness)
    found = np.where(real, -closeness, 0)
    own, rivals = found[:, :count], real[:, count:].sum(axis=1, keepdims=True)
    to_rivals = np.where(
        rivals > 0,
        found[:, count:].sum(axis=1, keepdims=True) / np.maximum(rivals, 1),
        np.maximum(own.max(axis=1, keepdims=True), 1),
    )
    similarity = (to_rivals - own) / np.maximum(to_rivals + own, TINY)
    return nearest[:, :count], np.maximum(similarity, TINY) * real[:, :count]


def _cut(
    donors: Floats,
    target: Floats,
    queries: Floats,
    rows: Ints,
    of_rows: Floats,
    columns: Ints,
    of_columns: Floats,
) -> Competent:
    kept = (of_rows > 0)[:, :, None] & (of_columns > 0)[:, None, :]
    return Competent(
        np.where(kept, donors[rows[:, :, None], columns[:, None, :]], np.nan),
        target[rows],
        np.where(of_columns > 0, np.take_along_axis(queries, columns, 1), np.nan),
        of_rows,
        of_columns,
    )
