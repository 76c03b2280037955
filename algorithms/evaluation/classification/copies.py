"""Rows that were entered twice. A method tested on the twin of a training row looks better than it is."""

import numpy as np

from algorithms.arrays import Ints
from algorithms.evaluation.problem import UNLABELLED, Problem

MOST_COLUMNS = 100
RARE_COINCIDENCE = 0.01


def groups_of_copies(problem: Problem, folds: int) -> Ints | None:
    """One number for each distinct row, if some rows are copies.

    Different objects can agree by coincidence in a few coarse columns, as in a questionnaire. Keeping those
    together would test only on unseen answers, so they do not count.
    """
    cells = np.ascontiguousarray(np.where(np.isnan(problem.X), np.inf, problem.X + 0.0))
    whole_rows = cells.view(np.dtype((np.void, cells.strides[0]))).ravel()
    _, first_rows, groups = np.unique(whole_rows, return_index=True, return_inverse=True)
    if len(first_rows) == len(cells):
        return None
    coincidences = len(cells) ** 2 / 2
    for column in cells[first_rows, :MOST_COLUMNS].T:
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
