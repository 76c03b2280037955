"""ZET and FRiS-ZET: each missing value is predicted from the rows and columns most like its own.

Those are chosen for a whole column at once. Each formula tunes itself on the known cells.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from intan.arrays import Floats, Ints, Seed
from intan.messages import phrase
from intan.methods.imputation.base import Imputations, Imputer, positions_by_value
from intan.notices import notify

TINY = 1e-6
FEWEST_POINTS = 3

POWERS = (0, 1, 2, 4, 8)
PENALTIES = np.array([0.01, 0.1, 1, 10, 100])
NEAR_ZERO = 1e-9

FEWEST_DONORS = 4
MOST_PREDICTORS = 500
BATCH_CELLS = 1_000_000
ROWS_FOR = {"ridge": 100, "lines": 30}

PREDICTORS_SAMPLED = phrase(
    "gaps_predictors_sampled", "Gaps were filled from the most complete columns: {sample} of {columns}."
)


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


def by_lines(found: Competent, low: float, high: float) -> Imputations:
    """A hint from each column and from each row; the two averages count by how well they did."""
    across = np.swapaxes(found.block, 1, 2)
    by_columns = _hints(across, found.target, found.own, found.of_columns, low, high)
    by_rows = _hints(found.block, found.own, found.target, found.of_rows, low, high)
    values, squares = np.swapaxes([by_columns, by_rows], 0, 1)
    weights = 1 / (squares + NEAR_ZERO)
    with np.errstate(invalid="ignore"):
        blend = (weights * values).sum(axis=0) / weights.sum(axis=0)
    return Imputations(blend, np.sqrt(np.where(np.isfinite(squares[0]), squares[0], squares[1])))


def _hints(
    x: Floats, y: Floats, at: Floats, competence: Floats, low: float, high: float
) -> tuple[Floats, Floats]:
    """The weighted mean of the lines y(x) at ``at``, and its leave-one-out MSE, infinite without a line.

    ``x`` is cells × lines × points, ``y`` cells × points.
    """
    known = ~np.isnan(x + y[:, None])
    count = np.maximum(known.sum(axis=2, keepdims=True), 1)
    xs, ys = np.where(known, x, 0), np.where(known, y[:, None], 0)
    mean_x, mean_y = xs.sum(axis=2, keepdims=True) / count, ys.sum(axis=2, keepdims=True) / count
    dx, dy = (xs - mean_x) * known, (ys - mean_y) * known
    spread = (dx**2).sum(axis=2, keepdims=True)
    usable = ((count >= FEWEST_POINTS) & (spread > NEAR_ZERO))[..., 0] & (competence > 0)
    spread = np.maximum(spread, NEAR_ZERO)
    slope = (dx * dy).sum(axis=2, keepdims=True) / spread
    hints = np.clip((mean_y + slope * (np.nan_to_num(at)[..., None] - mean_x))[..., 0], low, high)
    leverage = 1 / count + dx**2 / spread
    # A point that alone sets the slope leaves a level line when it is left out.
    alone = leverage > 1 - NEAR_ZERO
    missed = np.where(alone, dy * count / np.maximum(count - 1, 1), dy - slope * dx)
    left_out = ys - missed / np.where(alone, 1, 1 - leverage)
    left_out = np.clip(left_out, np.minimum(low, ys), np.maximum(high, ys)) * known

    relative = competence / np.maximum((competence * usable).max(axis=1, keepdims=True), NEAR_ZERO)
    weights = np.stack([np.where(usable, relative, 0) ** power * usable for power in POWERS], axis=1)
    totals = weights @ known
    judged = totals > 0
    misses = (weights @ left_out / np.where(judged, totals, 1) - np.nan_to_num(y)[:, None]) * judged
    squares = (misses**2).sum(axis=2) / np.maximum(judged.sum(axis=2), 1)
    chosen = np.arange(len(x)), squares.argmin(axis=1)
    value = (weights[chosen] * hints).sum(axis=1) / np.maximum(weights[chosen].sum(axis=1), NEAR_ZERO)
    return value, np.where(usable.any(axis=1), squares[chosen], np.inf)


def by_ridge(found: Competent, low: float, high: float) -> Imputations:
    """One weighted ridge regression on all the columns. The intercept is not penalised."""
    count = found.of_rows.shape[1]
    weights = found.of_rows / found.of_rows.mean(axis=1, keepdims=True)
    known = ~np.isnan(found.block) * weights[..., None]
    means = (known * np.nan_to_num(found.block)).sum(axis=1) / np.maximum(known.sum(axis=1), NEAR_ZERO)
    x, own = np.nan_to_num(found.block - means[:, None]), np.nan_to_num(found.own - means)
    level = (weights * found.target).mean(axis=1, keepdims=True)
    y = found.target - level

    # On the principal axes every penalty costs only a division.
    strengths, axes = np.linalg.eigh(np.swapaxes(x * weights[..., None], 1, 2) @ x)
    x, own = x @ axes, own[:, None] @ axes
    shrunk = 1 / (strengths[..., None] + PENALTIES)
    slopes = np.swapaxes((weights * y)[:, None] @ x, 1, 2) * shrunk
    leverage = weights[..., None] * (1 / count + x**2 @ shrunk)
    misses = (y[..., None] - x @ slopes) / np.maximum(1 - leverage, NEAR_ZERO)
    squares = (weights[..., None] * misses**2).mean(axis=1)
    chosen = np.arange(len(x)), squares.argmin(axis=1)
    values = np.clip((level + (own @ slopes)[:, 0])[chosen], low, high)
    return Imputations(np.where(found.of_columns.any(axis=1), values, np.nan), np.sqrt(squares[chosen]))


@dataclass(frozen=True)
class LocalRegression:
    choose: Callable[[Floats, Floats, Floats, int, int], Competent]
    formula: Callable[[Competent, float, float], Imputations]
    n_rows: int
    n_columns: int

    def guess(self, donors: Floats, table: Floats, rows: Ints, columns: Ints) -> Imputations:
        """For these missing values of ``table``, whose columns are those of ``donors``."""
        result, pool = Imputations.none(len(rows)), _predictors(donors)
        for column, cells in positions_by_value(columns).items():
            known, others = ~np.isnan(donors[:, column]), pool[pool != column]
            if known.sum() < FEWEST_DONORS or not len(others):
                continue
            candidates, target = donors[np.ix_(known, others)], donors[known, column]
            step = BATCH_CELLS // (len(target) + min(self.n_rows, len(target)) * len(others)) + 1
            for batch in np.split(cells, range(step, len(cells), step)):
                queries = table[np.ix_(rows[batch], others)]
                found = self.choose(candidates, target, queries, self.n_rows, self.n_columns)
                result.put(batch, self.formula(found, target.min(), target.max()))
        return result


def _predictors(donors: Floats) -> Ints:
    if donors.shape[1] > MOST_PREDICTORS:
        notify(PREDICTORS_SAMPLED(sample=MOST_PREDICTORS, columns=donors.shape[1]))
    return np.sort(np.argsort(np.isnan(donors).sum(axis=0), kind="stable")[:MOST_PREDICTORS])


class ZET(Imputer):
    """Fill each missing value by straight lines through the nearest rows and the most related columns.

    Parameters
    ----------
    n_rows, n_columns : int, default=30 and 12
        The size of the table from which one missing value is predicted.
    max_rows : int, default=3000
        A larger table lends only a sample of its rows.
    categorical : sequence of int, default=()
        The columns that hold level numbers. Their missing values take the commonest level.
    random_state : int or None, default=0

    Examples
    --------
    >>> table = [[1, 3, 10], [2, np.nan, 8], [3, 7, 6], [4, 9, 4], [5, 11, 2]]
    >>> ZET().fit_transform(table)[1].round(2)
    array([2., 5., 8.])
    """

    def __init__(
        self,
        *,
        n_rows: int = 30,
        n_columns: int = 12,
        max_rows: int = 3000,
        categorical: Sequence[int] = (),
        random_state: Seed = 0,
    ) -> None:
        self.n_rows = n_rows
        self.n_columns = n_columns
        self.max_rows = max_rows
        self.categorical = categorical
        self.random_state = random_state

    def _guess(self, table: Floats, rows: Ints, columns: Ints, **places: Any) -> Imputations:
        regression = LocalRegression(by_likeness, by_lines, self.n_rows, self.n_columns)
        return regression.guess(self.donors_, table, rows, columns)


class FRiSZET(Imputer):
    """ZET with rows and columns chosen and weighted by rival similarity.

    Parameters
    ----------
    variant : {"ridge", "lines"}, default="ridge"
        One ridge regression on the chosen columns, or ZET's average of straight lines.
    n_rows : int or None, default=None
        ``None`` means 100 for the ridge and 30 for lines.
    n_columns, max_rows, categorical, random_state
        As in ``ZET``.
    """

    def __init__(
        self,
        *,
        variant: Literal["ridge", "lines"] = "ridge",
        n_rows: int | None = None,
        n_columns: int = 12,
        max_rows: int = 3000,
        categorical: Sequence[int] = (),
        random_state: Seed = 0,
    ) -> None:
        self.variant = variant
        self.n_rows = n_rows
        self.n_columns = n_columns
        self.max_rows = max_rows
        self.categorical = categorical
        self.random_state = random_state

    @property
    def _regression(self) -> LocalRegression:
        formula = {"ridge": by_ridge, "lines": by_lines}[self.variant]
        return LocalRegression(by_rivalry, formula, self.n_rows or ROWS_FOR[self.variant], self.n_columns)

    def _guess(self, table: Floats, rows: Ints, columns: Ints, **places: Any) -> Imputations:
        return self._regression.guess(self.donors_, table, rows, columns)
