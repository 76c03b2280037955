"""What resampling shows: a winner's optimism, a permutation test, and the stability of a selection."""

from collections.abc import Callable, Sequence

import numpy as np

from intan.arrays import TIE, Floats, Ints
from intan.statistics.bootstrap import weightings

TRIES_PER_DRAW = 10


def scores_of_choosing(
    score: Callable[[int, Floats], Floats], candidates: int, labels: Ints, units: Ints, draws: int, seed: int
) -> Floats:
    """Draw units with replacement, pick the best candidate on them, and score it on the units left out.

    ``score(candidate, weights)`` gives one score, higher being better, per row of weights (draws × objects).
    ``units`` numbers each object's group from 0. A draw that leaves either side without some class is
    discarded, so fewer than ``draws`` scores may come back.
    """
    members = (labels[:, None] == np.unique(labels)).astype(np.float64)
    found = np.empty(0)
    for drawn in weightings(units, TRIES_PER_DRAW * draws, seed, at_once=draws):
        usable = (drawn @ members).all(axis=1) & ((drawn == 0) @ members).all(axis=1)
        if len(kept := drawn[usable][: draws - len(found)]):
            best = np.argmax([score(candidate, kept) for candidate in range(candidates)], axis=0)
            scores = [score(int(each), (kept[best == each] == 0) * 1.0) for each in np.unique(best)]
            found = np.concatenate([found, *scores])
        if len(found) == draws:
            break
    return found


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


def selection_stability(frequencies: Floats, selections: int) -> float | None:
    """1 for identical choices, about 0 for random ones; ``None`` if nothing or everything was chosen."""
    share = frequencies.mean()
    if selections < 2 or not 0 < share < 1:
        return None
    variance = selections / (selections - 1) * (frequencies * (1 - frequencies)).mean()
    return float(1 - variance / (share * (1 - share)))
