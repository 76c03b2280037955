"""What every permutation test shares. Pages use it, so it imports nothing heavy."""

from collections.abc import Sequence

import numpy as np

from intan.arrays import TIE, Ints


def permutation_p(observed: float, shuffled: Sequence[float]) -> float:
    """The real table counts as one of the shuffles, so p is never zero. Rounding does not break a tie."""
    return (1 + sum(score >= observed - TIE for score in shuffled)) / (1 + len(shuffled))


def shuffled_classes(y: Ints, groups: Ints | None, random: np.random.Generator) -> Ints:
    """Classes in a random order that keeps the design, since rows of a group resemble each other anyway.

    Groups of one class swap classes whole; the rows of a mixed group swap among themselves.
    """
    if groups is None:
        return random.permutation(y)
    _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
    pure = np.bincount(group, y != y[firsts][group]) == 0
    labels = y[firsts]
    labels[pure] = random.permutation(labels[pure])
    within = y.copy()
    within[np.argsort(group, kind="stable")] = y[np.lexsort((random.random(len(y)), group))]
    return np.where(pure[group], labels[group], within)
