"""The non-randomness test: would the same search have scored as well on meaningless labels?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.messages import Refusal, phrase
from intan.methods.explanations import can_be_tested
from intan.statistics.resampled import permutation_p, shuffled_classes

NO_SEARCH_TO_TEST = phrase(
    "no_search_to_test", "This method does not choose one set of features, so there is no choice to test."
)


@dataclass(frozen=True)
class NonRandomness:
    observed: float
    shuffled: list[float]
    p_value: float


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
        raise Refusal(NO_SEARCH_TO_TEST())
    observed, rng = float(searcher.criterion_), np.random.default_rng(seed)
    scores = [
        float(searcher.fit(X, shuffled_classes(np.asarray(y), groups, rng)).criterion_)
        for _ in range(shuffles)
    ]
    return NonRandomness(observed, scores, permutation_p(observed, scores))
