"""Find rows that are one object measured again."""

import numpy as np

from algorithms.arrays import Floats

MOST_ROWS = 2_000  # The first ones, since repeats usually stand side by side.
MOST_FEATURES = 500
NEIGHBOURS = 10
CLOSEST_BY_CHANCE = 0.35
TINY = 1e-10


def near_duplicates(cells: Floats, numeric: list[int], groups: Floats | None) -> list[tuple[int, int]]:
    """Each row that has a twin outside its group, with that twin; empty if chance explains them.

    A twin is far nearer than the row's k-th neighbour. In d dimensions the ratio of the two distances falls
    under t by chance for about k·t^d of the rows, which sets the threshold; d is judged by how much farther
    the 2k-th neighbour is. Ranks tame heavy tails. Columns of few values repeat by nature and are left aside.
    """
    X = whole = cells[:MOST_ROWS, numeric[:: len(numeric) // MOST_FEATURES + 1]]
    rows = len(X)
    X = X[:, [len(np.unique(column)) > min(12, rows / 5) for column in X.T]]
    if rows < 12 or X.shape[1] < 2:
        return []
    ranks = np.column_stack([np.searchsorted(np.sort(column), column) for column in X.T])
    X = np.where(np.isnan(X), 0.5, ranks / (~np.isnan(X)).sum(axis=0))
    squares = (X**2).sum(axis=1)
    distances = np.maximum(squares[:, None] + squares - 2 * X @ X.T, 0)
    np.fill_diagonal(distances, np.inf)
    k = min(NEIGHBOURS, rows // 4)
    usual, farther = np.partition(distances, [k - 1, 2 * k - 1], axis=1)[:, [k - 1, 2 * k - 1]].T
    growth = np.log((farther + TINY) / (usual + TINY)).mean() / 2  # The distances are squared.
    dimensions = min(np.log(2) / (growth + TINY), X.shape[1])
    if groups is not None:
        distances[groups[:rows, None] == groups[:rows]] = np.inf
    nearest = distances.argmin(axis=1)
    gap = distances[np.arange(rows), nearest]
    threshold = min(CLOSEST_BY_CHANCE, (0.02 / k) ** (1 / dimensions))
    same = (gap < TINY) & np.isclose(whole, whole[nearest], equal_nan=True).all(axis=1)
    close = same | ((gap >= TINY) & (gap < threshold**2 * usual))
    if close.mean() < 0.2:
        close = same & (X.shape[1] >= 6)
    return [(int(row), int(nearest[row])) for row in np.flatnonzero(close)]
