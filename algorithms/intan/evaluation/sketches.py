"""Tell versions of one table, which say no more about a method than one of them does."""

import numpy as np

from intan.arrays import Floats, Ints

SIZE = 32
FIRST_ROWS, FIRST_COLUMNS, ROW_CELLS = 200, 5000, 6
MEASURED = 15  # Distinct values. Rows and columns of fewer agree by chance.


def sketches_of(X: Floats) -> list[list[int]]:
    """MinHash of the columns' orders, which outlast scaling, and of the rows, which outlast sampling."""
    head = X[:FIRST_ROWS, :FIRST_COLUMNS]
    distinct = (np.diff(np.sort(head, axis=0), axis=0) > 0).sum(axis=0) + 1
    steps = np.diff(head, axis=0)
    measured = np.flatnonzero((distinct >= MEASURED) & (steps > 0).any(axis=0) & (steps < 0).any(axis=0))
    orders = np.argsort(head[:, measured].T, axis=1, kind="stable")
    rows = np.nan_to_num(X[:, measured[:ROW_CELLS]]).view(np.int64) if len(measured) > 1 else orders[:0]
    return [_least_hashes(orders), _least_hashes(rows)]


def _least_hashes(items: Ints) -> list[int]:
    keys = np.random.default_rng(0).integers(2**63, size=items.shape[1:]) | 1
    hashes = (items + items.byteswap()) @ keys  # Round numbers differ only in their high bits.
    return np.unique((hashes ^ hashes >> 32) * keys.max(initial=1) >> 16)[:SIZE].tolist()
