"""The audit's search for near rows, whose work grows about as the table does."""

from collections.abc import Iterator

import numpy as np

from intan.arrays import Floats, Ints

CELLS_AT_ONCE = 2_000_000
CELLS_IN_CACHE = 100_000
ROWS_SORTED = 20_000  # In a longer table, a sample of so many tells how far to look.


def nearest(X: Floats, rows: Ints, count: int, units: Ints | None = None) -> tuple[Ints, Floats]:
    """The nearest others of these rows, outside their ``units``, and the squared distances to them."""
    units, squares = np.arange(len(X)) if units is None else units, np.einsum("ij,ij->i", X, X)
    step, others, squared = max(len(X) // ROWS_SORTED, 1), [], []
    sample = np.ascontiguousarray(X[::step])
    for batch in np.array_split(rows, min(len(rows) * len(sample) // CELLS_AT_ONCE + 1, len(rows))):
        distances = -2 * X[batch] @ sample.T
        distances += squares[::step]
        distances[units[batch, None] == units[::step]] = np.inf
        found, own = distances.argpartition(count - 1)[:, :count], np.arange(len(batch))[:, None]
        found = found[own, distances[own, found].argsort()]
        others.append(found * step)
        squared.append(distances[own, found])
    near, apart = np.vstack(others), np.vstack(squared)
    if step > 1:
        near, apart = _bettered(X, rows, near, apart, units, step)
    return near, np.maximum(apart + squares[rows, None], 0)


def _bettered(
    X: Floats, rows: Ints, near: Ints, apart: Floats, units: Ints, step: int
) -> tuple[Ints, Floats]:
    """By the rows outside the sample. ``apart`` are squared distances, less the first row's own square."""
    count, size = near.shape[1], max(CELLS_IN_CACHE // len(rows), 100)
    doubled, reach = -2 * X[rows], apart[:, -1:] - 1e-12
    pairs = [(np.repeat(np.arange(len(rows)), count), near.ravel(), apart.ravel())]
    for start in range(0, len(X), size):
        block = X[start : start + size]
        distances = doubled @ block.T
        distances += np.einsum("ij,ij->i", block, block)
        own, other = np.divmod(np.flatnonzero(distances < reach), len(block))
        new = ((start + other) % step > 0) & (units[start + other] != units[rows[own]])
        pairs.append((own[new], start + other[new], distances[own[new], other[new]]))
    own, other, distance = map(np.concatenate, zip(*pairs, strict=True))
    ranked = np.lexsort((distance, own))
    kept = ranked[np.searchsorted(own[ranked], np.arange(len(rows)))[:, None] + np.arange(count)]
    return other[kept], distance[kept]


def leaves(X: Floats, most: int, trees: int) -> Iterator[Ints]:
    """Of random projection trees: sets of at most so many rows, of which two very near rows share some."""
    random, waiting = np.random.default_rng(0), [np.arange(len(X))] * trees
    while waiting:
        rows = waiting.pop()
        if len(rows) <= most:
            yield rows
        else:
            along = X[rows] @ np.subtract(*X[random.choice(rows, 2, replace=False)])
            waiting += np.array_split(rows[np.argpartition(along, len(rows) // 2)], 2)
