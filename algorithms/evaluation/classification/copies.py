"""Rows that were entered twice. A method tested on the twin of a training row looks better than it is."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.evaluation.problem import UNLABELLED, Problem

MOST_COLUMNS = 100
CELLS_AT_ONCE = 1_000_000
RARE_COINCIDENCE = 0.01


def groups_of_copies(problem: Problem, folds: int) -> Ints | None:
    """One number for each distinct row, if some rows are copies.

    Different objects can agree by coincidence in a few coarse columns, as in a questionnaire. Keeping those
    together would test only on unseen answers, so they do not count.
    """
    _, first_rows, groups = np.unique(_fingerprints(problem.X), return_index=True, return_inverse=True)
    if len(first_rows) == len(groups):
        return None
    coincidences = len(groups) ** 2 / 2
    for column in problem.X[first_rows, :MOST_COLUMNS].T:
        coincidences *= ((np.unique(column, return_counts=True)[1] / len(column)) ** 2).sum()
    known = problem.labels != UNLABELLED
    labels, distinct_labels = (
        problem.labels[known],
        np.unique(np.c_[problem.labels, groups][known], axis=0)[:, 0],
    )
    # Related columns agree more often than that product says, and then a class has only a few distinct rows.
    sizes = np.bincount(labels)
    few_patterns = (np.bincount(distinct_labels) < np.minimum(sizes / 2, folds)).any()
    return None if coincidences > RARE_COINCIDENCE or few_patterns else groups


def _fingerprints(X: Floats) -> Ints:
    """A 64-bit hash of each row, made in blocks: sorting the rows themselves would copy the table twice."""
    keys = np.random.default_rng(0).integers(2**63, size=X.shape[1]) | 1
    hashes = []
    for block in np.array_split(X, 1 + X.size // CELLS_AT_ONCE):
        bits = np.where(np.isnan(block), np.inf, block + 0.0).view(np.int64)
        hashes.append((bits + bits.byteswap()) @ keys)  # Round numbers differ only in their high bits.
    return np.concatenate(hashes)
