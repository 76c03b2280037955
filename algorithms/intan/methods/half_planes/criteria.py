"""Ignatyev's three criteria of how well one feature separates two classes, for all columns at once.

Each takes ``X`` of shape (m, n) and a mask ``first`` of the rows of one class, and gives n values.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from intan.arrays import TIE, Floats, Ints, Mask

BLOCK_CELLS = 200_000  # Sorting works on this many cells at a time.


def fisher(X: Floats, first: Mask) -> Floats:
    """The squared difference of the class means over the within-class sum of squares. Higher is better.

    Zero for a constant column, infinite for one that is constant only within each class.
    """
    shifted = X - X[0]  # Keeps a constant column exactly zero through the sums.
    one, other = shifted[first], shifted[~first]
    difference = (one.mean(axis=0) - other.mean(axis=0)) ** 2
    within = sum(len(side) * (side - side[0]).var(axis=0) for side in (one, other))
    return np.divide(difference, within, out=np.where(difference > 0, np.inf, 0.0), where=within > 0)


def density(X: Floats, first: Mask) -> Floats:
    """Squared deviations from the own class's mean over those from the other's, in [0, 1]. Lower is better.

    It is a function of Fisher's criterion, so the two always rank features alike.
    """
    return 1 / (1 + len(X) * fisher(X, first))


def interval(X: Floats, first: Mask) -> Floats:
    """How well the best single cut parts the classes, in [0, 1]. It is 1 when the cut makes no error."""
    return best_cuts(X, first)[0]


def best_cuts(X: Floats, first: Mask) -> tuple[Floats, Floats]:
    """Each column's interval criterion, and the lowest cut that reaches it, halfway between two values."""
    width = max(1, BLOCK_CELLS // len(X))
    blocks = [_best_cuts(X[:, start : start + width], first) for start in range(0, X.shape[1], width)]
    scores, cuts = np.concatenate(blocks, axis=1)
    return scores, cuts


def _best_cuts(X: Floats, first: Mask) -> tuple[Floats, Floats]:
    order = X.argsort(axis=0)
    values = np.take_along_axis(X, order, axis=0)
    n1, n2 = int(first.sum()), int((~first).sum())
    below1 = first[order].cumsum(axis=0, dtype=np.float64)[:-1]
    below2 = np.arange(1, len(X))[:, None] - below1
    above1, above2 = n1 - below1, n2 - below2
    pairs = n1 * (n1 - 1) + n2 * (n2 - 1)
    parted = 2 * (below1 * above1 + below2 * above2)
    alike = 1 - parted / max(pairs, 1)
    apart = (below1 * above2 + below2 * above1) / (n1 * n2)
    scores = alike * apart * (values[1:] > values[:-1])
    best = scores.max(axis=0)
    position, columns = np.argmax(scores >= best - TIE, axis=0), np.arange(X.shape[1])
    return best, (values[position, columns] + values[position + 1, columns]) / 2


def over_class_pairs(criterion: Callable[[Floats, Mask], Floats], X: Floats, codes: Ints) -> Floats:
    """The criterion's mean over all pairs of classes."""
    scores = []
    for one, other in combinations(np.unique(codes), 2):
        rows = (codes == one) | (codes == other)
        scores.append(criterion(X[rows], codes[rows] == one))
    return np.mean(scores, axis=0)
