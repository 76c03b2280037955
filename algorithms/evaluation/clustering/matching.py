"""Several partitions of the same rows, set against one another."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement, count

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array

from algorithms.arrays import Ints
from algorithms.evaluation.clustering.findings import NOISE, Agreement
from algorithms.evaluation.clustering.scores import agreement, cluster_count

MOST_MATCHED = 200  # Of the largest clusters; no eye tells more colours apart.


def matched_colours(reference: Ints, labels: Ints) -> list[int]:
    """A colour for each cluster, ascending: the reference cluster matched with it, or an unused number."""
    clusters, sizes = np.unique(labels[labels != NOISE], return_counts=True)
    largest = clusters[np.argsort(-sizes, kind="stable")[:MOST_MATCHED]]
    both = np.isin(labels, largest) & (reference != NOISE)
    taken = int(reference.max()) + 1
    colours: dict[int, int] = {}
    if both.any():
        shared = coo_array((np.ones(both.sum()), (labels[both], reference[both]))).tocsr()
        shared.resize(largest.max() + 1, taken)
        overlap = shared[largest].toarray()
        pairs = zip(*linear_sum_assignment(overlap, maximize=True), strict=True)
        colours = {largest[own]: int(other) for own, other in pairs if overlap[own, other]}
    unused = count(taken)
    return [colours[cluster] if cluster in colours else next(unused) for cluster in clusters]


def colours_of_all(classes: Ints | None, partitions: Sequence[Ints]) -> list[list[int]]:
    """Match every partition with the known classes or, lacking those, with the first that has clusters."""
    if classes is None:
        classes = next((labels for labels in partitions if cluster_count(labels) > 1), partitions[0])
    return [matched_colours(classes, labels) for labels in partitions]


def agreement_between(partitions: Mapping[int, Ints]) -> Agreement:
    """``partitions`` are by run id."""
    labels = list(partitions.values())
    ari: list[list[float | None]] = [[None] * len(labels) for _ in labels]
    divided = [position for position, partition in enumerate(labels) if cluster_count(partition) > 1]
    for a, b in combinations_with_replacement(divided, 2):
        ari[a][b] = ari[b][a] = agreement(labels[a], labels[b])
    return Agreement(list(partitions), ari)
