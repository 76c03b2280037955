"""Find rows that are one object measured again.

A twin is far nearer than the row's k-th neighbour. In d dimensions the ratio of the two distances falls
under t by chance for about k·t^d of the rows, which sets the threshold; d is judged by how much farther
the 2k-th neighbour is. Ranks tame heavy tails. Columns of few values repeat by nature and are left aside.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intan.arrays import Floats, Ints, Mask

FIRST_ROWS = 2_000  # Enough to tell whether a table has twins, since repeats usually stand side by side.
MOST_FEATURES = 500
NEIGHBOURS = 10
ROWS_AT_ONCE = 500
TINY = 1e-10
# The largest ratio believed, with the share of rows that must then have a twin. Real tables are lumpier
# than chance, so a loose likeness counts only if nearly every row shows it.
EVIDENCE = ((1.0, 0.9), (0.35, 0.2))


def twins(cells: Floats, numeric: Sequence[int], groups: NDArray[Any] | None = None) -> Ints:
    """Pairs of a row and a twin outside its group, nearest first; none if chance explains them."""
    whole = cells[:, numeric[:: len(numeric) // MOST_FEATURES + 1]]
    rows = len(whole)
    X = whole[:, [len(np.unique(column)) > min(12, rows / 5) for column in whole.T]]
    if rows < 12 or X.shape[1] < 2:
        return np.empty((0, 2), dtype=np.intp)
    k = min(NEIGHBOURS, rows // 4)
    nearest, squared = _neighbours(X, 2 * k)
    usual, farther = squared[:, [k - 1]], squared[:, [-1]]
    growth = np.log((farther + TINY) / (usual + TINY)).mean() / 2
    by_chance = (0.02 / k) ** (1 / min(np.log(2) / (growth + TINY), X.shape[1]))
    apart = np.ones(nearest.shape, dtype=bool) if groups is None else groups[:, None] != groups[nearest]
    same = apart & (squared < TINY)
    for row, place in np.argwhere(same):
        same[row, place] = np.allclose(whole[row], whole[nearest[row, place]], equal_nan=True)
    for largest, share in EVIDENCE:
        close = same | (apart & (squared >= TINY) & (squared < min(largest, by_chance) ** 2 * usual))
        if close.any(axis=1).mean() >= share:
            return _pairs(nearest, close)
    return _pairs(nearest, same & (X.shape[1] >= 6))


def _neighbours(X: Floats, count: int) -> tuple[Ints, Floats]:
    """Each row's nearest others by ranks, and the squared distances to them."""
    ranks = np.column_stack([np.searchsorted(np.sort(column), column) for column in X.T])
    X = np.where(np.isnan(X), 0.5, ranks / (~np.isnan(X)).sum(axis=0))
    squares, nearest, squared = (X**2).sum(axis=1), [], []
    for start in range(0, len(X), ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        distances = np.maximum(squares[block, None] + squares - 2 * X[block] @ X.T, 0)
        np.fill_diagonal(distances[:, block], np.inf)
        rows, found = np.arange(len(distances))[:, None], distances.argpartition(count - 1)[:, :count]
        nearest.append(found[rows, distances[rows, found].argsort()])
        squared.append(distances[rows, nearest[-1]])
    return np.vstack(nearest), np.vstack(squared)


def _pairs(nearest: Ints, chosen: Mask) -> Ints:
    return np.column_stack([np.nonzero(chosen)[0], nearest[chosen]])
