"""How alike partitions are, and whether the same borders come back when a fifth of the rows is left out."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from sklearn import metrics

from intan.arrays import NOISE, Ints

SHARE_KEPT = 0.8


def cluster_count(labels: Ints) -> int:
    return len(np.unique(labels[labels != NOISE]))


def largest_clusters(labels: Ints, most: int | None = None) -> tuple[Ints, Ints]:
    """The labels of at most so many clusters, ascending and without noise, and their sizes."""
    clusters, sizes = np.unique(labels[labels != NOISE], return_counts=True)
    kept = np.sort(np.argsort(-sizes, kind="stable")[:most])
    return clusters[kept], sizes[kept]


def noise_as_singletons(labels: Ints) -> Ints:
    """Rows that a method calls noise have nothing in common, so each becomes a cluster of its own."""
    return np.where(labels == NOISE, labels.max() + 1 + np.arange(len(labels)), labels)


def agreement(first: Ints, second: Ints) -> float:
    """The adjusted Rand index of two partitions of the same rows."""
    return float(metrics.adjusted_rand_score(noise_as_singletons(first), noise_as_singletons(second)))


def draw_subsamples(rows: Ints, count: int, random: np.random.Generator) -> Ints:
    """Shape (count, n_kept). The rows stay in their order, on which some methods depend."""
    kept = int(np.ceil(SHARE_KEPT * len(rows)))
    return np.sort([random.choice(rows, kept, replace=False) for _ in range(count)], axis=1)


def pairwise_agreements(
    subsamples: Ints, partitions: Sequence[Ints], measure: Callable[[Ints, Ints], float] = agreement
) -> list[float]:
    """The ``measure`` on the shared rows of each two subsamples.

    Two partitions that divide nothing would agree perfectly, so such a pair is not counted.
    """
    values = []
    for a, b in combinations(range(len(subsamples)), 2):
        _, in_a, in_b = np.intersect1d(subsamples[a], subsamples[b], return_indices=True)
        if max(cluster_count(partitions[a]), cluster_count(partitions[b])) >= 2:
            values.append(measure(partitions[a][in_a], partitions[b][in_b]))
    return values
