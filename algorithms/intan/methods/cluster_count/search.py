"""Randomized searches for the jump of Sugar and James, which spare most clusterings of a sweep.

The idea is that of Granichin, Shalymov, Avros and Volkovich (2011). Neither form here carries their
probability guarantee, and both assume clusters of one shape and similar spread.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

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
        """ln I(k) of Sugar and James: minus the logarithm of a cluster's volume.

        Their distortion to the power −d/2 is that volume only for round clusters. Stretched ones, or ones
        with repeated columns, shrink much faster as they are cut, and then the largest k always wins.
        """
        labels = self.labels(k)
        within = (self.X - means(self.X, labels)[labels]) @ self._axes
        covariance = within.T @ within / max(len(within) - k, 1) + self._grain
        return -float(np.linalg.slogdet(covariance)[1]) / 2

    @cached_property
    def _axes(self) -> Floats:
        """The leading principal ones, as many as the rows can measure."""
        _, lengths, axes = np.linalg.svd(self.X - self.X.mean(axis=0), full_matrices=False)
        return axes[lengths > 1e-8 * lengths[0]][: max(2, len(self.X) // ROWS_PER_CLUSTER)].T

    @cached_property
    def _grain(self) -> Floats:
        """A value stands for the whole step to the next, so no cluster is thinner than that."""
        steps = np.array(
            [np.median(np.diff(np.unique(column))) if np.ptp(column) else 0 for column in self.X.T]
        )
        return (self._axes.T * (steps**2 / 4 + LEAST_INERTIA * self._total)) @ self._axes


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
    """Fit a polynomial to I(k) / k^1.1 at random k, and sweep around its peak.

    I(k) itself goes on rising past the true k, until its ripples outgrow the one real jump.
    """
    random, limit = np.random.default_rng(seed), search_limit(len(trials.X), max_clusters)
    strata = np.array_split(np.arange(1, limit + 1), min(STRATA, limit))
    tried = [int(random.choice(stratum)) for stratum in strata]
    if limit > STRATA:
        series = _minimax_series(2 * np.array(tried) / limit - 1, _relative_heights(trials, tried, PENALTY))
        span = np.arange(tried[0], tried[-1] + 1)
        peak = int(span[chebyshev.chebval(2 * span / limit - 1, series).argmax()])
        drawn_best = tried[_relative_heights(trials, tried, PENALTY).argmax()]
        for centre, reach in ((peak, limit // 10), (drawn_best, len(strata[0]))):  # A sharp peak fits badly.
            tried = sorted({*tried, *range(max(1, centre - reach), min(limit, centre + reach) + 1)})
    heights = _relative_heights(trials, tried, PENALTY)
    return Found(tried[heights.argmax()], dict(zip(tried, heights.tolist(), strict=True)))


def jumps(trials: Trials, low: int, high: int) -> Floats:
    """I(k) − I(k − 1) for k from ``low`` to ``high``, as shares of the highest I among them; I(0) is 0."""
    heights = _relative_heights(trials, range(max(1, low - 1), high + 1))
    return np.diff(heights, prepend=0) if low == 1 else np.diff(heights)


def _relative_heights(trials: Trials, counts: Sequence[int], penalty: float = 0.0) -> Floats:
    logs = np.array([trials.log_transformed_distortion(k) for k in counts]) - penalty * np.log(counts)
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
