"""Randomized searches for the jump of Sugar and James, which spare most clusterings of a sweep.

The idea is that of Granichin, Shalymov, Avros and Volkovich (2011). Neither form here carries their
probability guarantee, and both assume round clusters of similar spread.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import chebyshev
from scipy.optimize import linprog

from algorithms.arrays import Floats
from algorithms.cluster_count.trials import Trials

ROWS_PER_CLUSTER = 20  # With fewer, I(k) rises merely because the clusters get tiny.
FIRST_DRAWS, LATER_DRAWS = 8, 3
STRATA, DEGREE = 20, 5


@dataclass(frozen=True)
class Found:
    n_clusters: int  # 1 if the table is best left whole.
    tried: dict[int, float]  # What was maximised, or fitted, at each number of clusters tried.


def search_limit(rows: int, max_clusters: int = 100) -> int:
    return max(2, min(max_clusters, rows // ROWS_PER_CLUSTER))


def narrowing_search(trials: Trials, max_clusters: int = 100, seed: int = 0) -> Found:
    """Close in on the peak of ln I(k) − ln k by random draws, spread evenly over ln k.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from algorithms.cluster_count.trials import kmeans_clusterer
    >>> X, _ = make_blobs(2000, 5, centers=12, random_state=0)
    >>> narrowing_search(Trials(X, kmeans_clusterer())).n_clusters
    12
    """
    random, limit = np.random.default_rng(seed), search_limit(len(trials.X), max_clusters)
    tried: dict[int, float] = {}

    def best_after(counts: Sequence[int]) -> int:
        tried.update({k: trials.log_transformed_distortion(k) - float(np.log(k)) for k in counts})
        return max(tried, key=tried.__getitem__)

    low, high, draws = 1, limit, FIRST_DRAWS
    while high - low > 4:
        shares = (np.arange(draws) + random.random(draws)) / draws
        best = best_after((low * ((high + 1) / low) ** shares).astype(int).tolist())
        low = max((k for k in tried if k < best), default=0) + 1
        high = min((k for k in tried if k > best), default=limit + 1) - 1
        draws = LATER_DRAWS
    return Found(best_after(range(low, high + 1)), dict(sorted(tried.items())))


def chebyshev_search(trials: Trials, max_clusters: int = 100, seed: int = 0) -> Found:
    """Fit a polynomial to I(k) at random k, and sweep around its steepest rise."""
    random, limit = np.random.default_rng(seed), search_limit(len(trials.X), max_clusters)
    strata = np.array_split(np.arange(1, limit + 1), min(STRATA, limit))
    drawn = [int(random.choice(stratum)) for stratum in strata]
    low, high = 1, limit
    if limit > STRATA:
        series = _minimax_series(2 * np.array(drawn) / limit - 1, _relative_heights(trials, drawn))
        span = np.arange(drawn[0], drawn[-1] + 1)
        steepest = int(span[chebyshev.chebval(2 * span / limit - 1, chebyshev.chebder(series)).argmax()])
        low, high = max(1, steepest - limit // 10), min(limit, steepest + limit // 10)
    found = low + int(jumps(trials, low, high).argmax())
    tried = sorted({*drawn, *range(max(1, low - 1), high + 1)})
    return Found(found, dict(zip(tried, _relative_heights(trials, tried).tolist(), strict=True)))


def jumps(trials: Trials, low: int, high: int) -> Floats:
    """I(k) − I(k − 1) for k from ``low`` to ``high``, as shares of the highest I among them; I(0) is 0."""
    heights = _relative_heights(trials, range(max(1, low - 1), high + 1))
    return np.diff(heights, prepend=0) if low == 1 else np.diff(heights)


def _relative_heights(trials: Trials, counts: Sequence[int]) -> Floats:
    logs = np.array([trials.log_transformed_distortion(k) for k in counts])
    return np.exp(logs - logs.max())


def _minimax_series(x: Floats, y: Floats) -> Floats:
    """The Chebyshev coefficients whose largest error is least. That error is the last unknown."""
    basis, error = chebyshev.chebvander(x, DEGREE), -np.ones((len(x), 1))
    solution = linprog(
        c=np.eye(DEGREE + 2)[-1],
        A_ub=np.block([[basis, error], [-basis, error]]),
        b_ub=np.concatenate([y, -y]),
        bounds=(None, None),
    )
    return solution.x[:-1]


SEARCHES = {"narrowing_search": narrowing_search, "chebyshev_search": chebyshev_search}
