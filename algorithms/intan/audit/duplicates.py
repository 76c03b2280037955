"""Rows entered or measured twice. A method tested on the twin of a training row looks better than it is."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from intan.arrays import Floats, Ints
from intan.data import UNLABELLED, Data
from intan.statistics.twins import FIRST_ROWS, twins

MOST_ROWS_PAIRED = 20_000  # The work grows with their square.
MOST_COLUMNS = 100
CELLS_AT_ONCE = 1_000_000
RARE_COINCIDENCE = 0.01


def groups_of_twins(data: Data) -> Ints | None:
    """One number for each set of rows that are nearly alike, unless some class is all one such set."""
    rows, numeric = len(data.X), [at for at in range(data.X.shape[1]) if at not in data.levels]
    pairs = twins(data.X[:FIRST_ROWS], numeric)
    if all(np.array_equal(data.X[a], data.X[b], equal_nan=True) for a, b in pairs):
        return None
    if FIRST_ROWS < rows <= MOST_ROWS_PAIRED:
        pairs = twins(data.X, numeric)
    _, first_rows, copies = np.unique(_fingerprints(data.X), return_index=True, return_inverse=True)
    pairs = np.vstack([pairs, np.column_stack([np.arange(rows), first_rows[copies]])])
    links = coo_array((np.ones(len(pairs)), pairs.T), shape=(rows, rows))
    groups = connected_components(links, directed=False)[1].astype(np.intp)
    sizes, counts = _by_class(data, groups)
    return None if (counts[sizes > 0] < 2).any() else groups


def groups_of_copies(data: Data, folds: int) -> Ints | None:
    """One number for each distinct row, if some rows are copies.

    Different objects can agree by coincidence in a few coarse columns, as in a questionnaire. Keeping those
    together would test only on unseen answers, so they do not count.
    """
    _, first_rows, groups = np.unique(_fingerprints(data.X), return_index=True, return_inverse=True)
    if len(first_rows) == len(groups):
        return None
    coincidences = len(groups) ** 2 / 2
    for column in data.X[first_rows, :MOST_COLUMNS].T:
        coincidences *= ((np.unique(column, return_counts=True)[1] / len(column)) ** 2).sum()
    # Related columns agree more often than that product says, and then a class has only a few distinct rows.
    sizes, counts = _by_class(data, groups)
    few_patterns = (counts < np.minimum(sizes / 2, folds)).any()
    return None if coincidences > RARE_COINCIDENCE or few_patterns else groups


def _by_class(data: Data, groups: Ints) -> tuple[Ints, Ints]:
    """The rows of each class, and the groups in which it occurs."""
    labelled = np.c_[data.labels, groups][data.labels != UNLABELLED]
    return np.bincount(labelled[:, 0]), np.bincount(np.unique(labelled, axis=0)[:, 0])


def _fingerprints(X: Floats) -> Ints:
    """A 64-bit hash of each row, made in blocks: sorting the rows themselves would copy the table twice."""
    keys = np.random.default_rng(0).integers(2**63, size=X.shape[1]) | 1
    hashes = []
    for block in np.array_split(X, 1 + X.size // CELLS_AT_ONCE):
        bits = np.where(np.isnan(block), np.inf, block + 0.0).view(np.int64)
        hashes.append((bits + bits.byteswap()) @ keys)  # Round numbers differ only in their high bits.
    return np.concatenate(hashes)
