"""A cell's value from its competent rows and columns. Each formula tunes itself on the known cells."""

import numpy as np

from intan.arrays import Floats
from intan.methods.imputation.base import Guesses
from intan.methods.imputation.competence import FEWEST_POINTS, Competent

POWERS = (0, 1, 2, 4, 8)
PENALTIES = np.array([0.01, 0.1, 1, 10, 100])
TINY = 1e-9


def by_lines(found: Competent, low: float, high: float) -> Guesses:
    """A hint from each column and from each row; the two averages count by how well they did."""
    across = np.swapaxes(found.block, 1, 2)
    by_columns = _hints(across, found.target, found.own, found.of_columns, low, high)
    by_rows = _hints(found.block, found.own, found.target, found.of_rows, low, high)
    values, squares = np.swapaxes([by_columns, by_rows], 0, 1)
    weights = 1 / (squares + TINY)
    with np.errstate(invalid="ignore"):
        blend = (weights * values).sum(axis=0) / weights.sum(axis=0)
    return Guesses(blend, np.sqrt(np.where(np.isfinite(squares[0]), squares[0], squares[1])))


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
    usable = ((count >= FEWEST_POINTS) & (spread > TINY))[..., 0] & (competence > 0)
    spread = np.maximum(spread, TINY)
    slope = (dx * dy).sum(axis=2, keepdims=True) / spread
    hints = np.clip((mean_y + slope * (np.nan_to_num(at)[..., None] - mean_x))[..., 0], low, high)
    leverage = 1 / count + dx**2 / spread
    # A point that alone sets the slope leaves a level line when it is left out.
    alone = leverage > 1 - TINY
    missed = np.where(alone, dy * count / np.maximum(count - 1, 1), dy - slope * dx)
    left_out = ys - missed / np.where(alone, 1, 1 - leverage)
    left_out = np.clip(left_out, np.minimum(low, ys), np.maximum(high, ys)) * known

    relative = competence / np.maximum((competence * usable).max(axis=1, keepdims=True), TINY)
    weights = np.stack([np.where(usable, relative, 0) ** power * usable for power in POWERS], axis=1)
    totals = weights @ known
    judged = totals > 0
    misses = (weights @ left_out / np.where(judged, totals, 1) - np.nan_to_num(y)[:, None]) * judged
    squares = (misses**2).sum(axis=2) / np.maximum(judged.sum(axis=2), 1)
    chosen = np.arange(len(x)), squares.argmin(axis=1)
    value = (weights[chosen] * hints).sum(axis=1) / np.maximum(weights[chosen].sum(axis=1), TINY)
    return value, np.where(usable.any(axis=1), squares[chosen], np.inf)


def by_ridge(found: Competent, low: float, high: float) -> Guesses:
    """One weighted ridge regression on all the columns. The intercept is not penalised."""
    count = found.of_rows.shape[1]
    weights = found.of_rows / found.of_rows.mean(axis=1, keepdims=True)
    known = ~np.isnan(found.block) * weights[..., None]
    means = (known * np.nan_to_num(found.block)).sum(axis=1) / np.maximum(known.sum(axis=1), TINY)
    x, own = np.nan_to_num(found.block - means[:, None]), np.nan_to_num(found.own - means)
    level = (weights * found.target).mean(axis=1, keepdims=True)
    y = found.target - level

    # On the principal axes every penalty costs only a division.
    strengths, axes = np.linalg.eigh(np.swapaxes(x * weights[..., None], 1, 2) @ x)
    x, own = x @ axes, own[:, None] @ axes
    shrunk = 1 / (strengths[..., None] + PENALTIES)
    slopes = np.swapaxes((weights * y)[:, None] @ x, 1, 2) * shrunk
    leverage = weights[..., None] * (1 / count + x**2 @ shrunk)
    misses = (y[..., None] - x @ slopes) / np.maximum(1 - leverage, TINY)
    squares = (weights[..., None] * misses**2).mean(axis=1)
    chosen = np.arange(len(x)), squares.argmin(axis=1)
    values = np.clip((level + (own @ slopes)[:, 0])[chosen], low, high)
    return Guesses(np.where(found.of_columns.any(axis=1), values, np.nan), np.sqrt(squares[chosen]))
