"""Randomized searches for the jump of Sugar and James, which spare most clusterings of a sweep.

The idea is that of Granichin, Shalymov, Avros and Volkovich (2011). Neither form here carries their
probability guarantee, and both assume round clusters of similar spread.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.polynomial import chebyshev
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linprog

from intan.arrays import Floats, Ints
from intan.methods.clustering.base import count_distinct
from intan.methods.clustering.geometry import inertia, means, nearest, seed_centres
from intan.methods.clustering.kmeans import lloyd

Clusterer = Callable[[Floats, int], Ints]  # Rows and a number of clusters to labels.

LEAST_INERTIA = 1e-12  # Of the whole table's, so that a perfect fit still has a logarithm.

ROWS_PER_CLUSTER = 20  # With fewer, I(k) rises merely because the clusters get tiny.
BUDGET = 20  # Clusterings for a limit of 100; it grows with the limit's logarithm.
FIRST_DRAWS = 8
# Past the true k, I(k) grows like k. A penalty of just 1 would leave a flat stretch, whose ripples mislead.
PENALTY = 1.1
STEP = (0.3, 0.5)  # Around the golden section, which narrows a bracket fastest.
STRATA, DEGREE = 20, 5


def kmeans_clusterer(seed: int = 0) -> Clusterer:
    """A k-means that seldom misses one of many clusters, since a miss would bend the curves over k."""
    return partial(_kmeans, random=np.random.RandomState(seed))


def _kmeans(X: Floats, k: int, random: np.random.RandomState) -> Ints:
    """The better of two starts: greedy k-means++, and twice as many centres joined by Ward's rule."""
    fine = lloyd(X, seed_centres(X, count_distinct(X, 2 * k), random))
    joined = means(fine, fcluster(linkage(fine, "ward"), k, "maxclust"))
    starts = lloyd(X, seed_centres(X, k, random)), lloyd(X, joined)
    return nearest(X, min(starts, key=partial(inertia, X)))[0]


class Trials:
    def __init__(self, X: Floats, clusterer: Clusterer) -> None:
        self.X = X
        self.clusterer = clusterer
        self.partitions: dict[int, Ints] = {}
        self._total = float(((X - X.mean(axis=0)) ** 2).sum())

    def labels(self, k: int) -> Ints:
        """Numbered from 0 without holes."""
        if k not in self.partitions:
            if k == 1:
                self.partitions[k] = np.zeros(len(self.X), dtype=np.intp)
            elif count_distinct(self.X, k + 1) <= k:
                self.partitions[k] = np.unique(self.X, axis=0, return_inverse=True)[1]
            else:
                self.partitions[k] = np.unique(self.clusterer(self.X, k), return_inverse=True)[1]
        return self.partitions[k]

    def inertia(self, k: int) -> float:
        labels = self.labels(k)
        within = float(((self.X - means(self.X, labels)[labels]) ** 2).sum())
        return max(within, LEAST_INERTIA * self._total, np.finfo(float).tiny)

    def log_transformed_distortion(self, k: int) -> float:
        """ln I(k) of Sugar and James, where I is the distortion to the power −d/2."""
        rows, features = self.X.shape
        return -features / 2 * float(np.log(self.inertia(k)) - np.log(features * max(rows - k, 1)))


@dataclass(frozen=True)
class Found:
    n_clusters: int  # 1 if the table is best left whole.
    tried: dict[int, float]  # What was maximised, or fitted, at each number of clusters tried.


def search_limit(rows: int, max_clusters: int = 100) -> int:
    return max(2, min(max_clusters, rows // ROWS_PER_CLUSTER))


def narrowing_search(trials: Trials, max_clusters: int = 100, seed: int = 0) -> Found:
    """Close in on the peak of ln I(k) − 1.1 ln k by random draws.

    The first draws are spread evenly over ln k. Each later one falls into the wider of the two untried
    stretches beside the best k so far, until both are closed or the budget is spent.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from intan.methods.cluster_count.search import kmeans_clusterer
    >>> X, _ = make_blobs(2000, 5, centers=12, random_state=0)
    >>> narrowing_search(Trials(X, kmeans_clusterer())).n_clusters
    12
    """
    random, limit = np.random.default_rng(seed), search_limit(len(trials.X), max_clusters)
    budget = max(BUDGET, round(BUDGET * np.log(limit) / np.log(100)))
    shares = (np.arange(FIRST_DRAWS) + random.random(FIRST_DRAWS)) / FIRST_DRAWS
    counts = ((limit + 1) ** shares).astype(int).tolist()
    tried: dict[int, float] = {}
    while True:
        tried |= {k: trials.log_transformed_distortion(k) - PENALTY * float(np.log(k)) for k in counts}
        best = max(tried, key=tried.__getitem__)
        below = max((k for k in tried if k < best), default=0) - best
        above = min((k for k in tried if k > best), default=limit + 1) - best
        wider = max(below, above, key=abs)
        if abs(wider) == 1 or len(tried) >= budget:
            return Found(best, dict(sorted(tried.items())))
        counts = [best + round(wider * random.uniform(*STEP))]


def chebyshev_search(trials: Trials, max_clusters: int = 100, seed: int = 0) -> Found:
    """Fit a polynomial to I(k) at random k, and sweep around its steepest rise."""
    random, limit = np.random.default_rng(seed), search_limit(len(trials.X), max_clusters)
    strata = np.array_split(np.arange(1, limit + 1), min(STRATA, limit))
    drawn = [int(random.choice(stratum)) for stratum in strata]
    low, high = 1, limit
    if limit > STRATA:
        series = _minimax_series(2 * np.array(drawn) / limit - 1, _relative_heights(trials, drawn))
        span = np.arange(drawn[0], drawn[-1] + 1)
        starts, ends = (np.clip(span + side * (limit // 10), span[0], span[-1]) for side in (-1, 1))
        # The rise across a whole window: a polynomial's slope at one point is wild near the ends.
        before, after = chebyshev.chebval(2 * np.array([starts, ends]) / limit - 1, series)
        steepest = int(span[(after - before).argmax()])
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
