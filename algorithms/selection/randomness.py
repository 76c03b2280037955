"""The non-randomness test: would the same search have scored as well on meaningless labels?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.messages import Refusal
from algorithms.selection import phrases


@dataclass(frozen=True)
class NonRandomness:
    observed: float
    shuffled: list[float]
    p_value: float


def can_be_tested(fitted: Any) -> bool:
    """Whether a fitted selector or classifier chose its features by one criterion."""
    return hasattr(fitted, "criterion_")


def non_randomness(
    estimator: Any, X: Floats, y: Ints, *, groups: Ints | None = None, shuffles: int = 99, seed: int = 0
) -> NonRandomness:
    """Repeat the estimator's screening and search with shuffled labels, and compare the scores found.

    ``X`` is the labelled rows as the estimator receives them. The estimator itself is left untouched.
    """
    from sklearn.base import clone  # Here, so that pages can read the result without loading scikit-learn.

    searcher = clone(estimator)
    if "n_members" in searcher.get_params():
        searcher.set_params(n_members=1)  # A committee's score is its first member's.
    if not can_be_tested(searcher.fit(X, y)):
        raise Refusal(phrases.NO_SEARCH_TO_TEST())
    observed, rng = float(searcher.criterion_), np.random.default_rng(seed)
    scores = [
        float(searcher.fit(X, shuffled(np.asarray(y), groups, rng)).criterion_) for _ in range(shuffles)
    ]
    as_good = sum(score >= observed - 1e-12 for score in scores)
    return NonRandomness(observed, scores, (1 + as_good) / (shuffles + 1))


def shuffled(y: Ints, groups: Ints | None, rng: np.random.Generator) -> Ints:
    """Labels in a random order that keeps the design, since rows of a group resemble each other anyway.

    Groups of one class swap labels whole; the rows of a mixed group swap among themselves.
    """
    if groups is None:
        return rng.permutation(y)
    _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
    pure = np.bincount(group, y != y[firsts][group]) == 0
    labels = y[firsts]
    labels[pure] = rng.permutation(labels[pure])
    within = y.copy()
    within[np.argsort(group, kind="stable")] = y[np.lexsort((rng.random(len(y)), group))]
    return np.where(pure[group], labels[group], within)
