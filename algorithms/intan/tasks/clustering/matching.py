"""Several partitions of the same rows, set against one another."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

import numpy as np
from scipy.optimize import linear_sum_assignment

from intan.arrays import NOISE, Floats, Ints, Mask
from intan.statistics.agreement import agreement, cluster_count
from intan.tasks.clustering.findings import Agreement

MOST_MATCHED = 200  # Of the largest clusters; no eye tells more colours apart.


def matched_colours(classes: Ints | None, partitions: Sequence[Ints]) -> list[dict[int, int]]:
    """For each partition, a different colour for each of its largest clusters.

    Known classes have the first colours. A cluster takes the colour of the class or earlier cluster that it
    overlaps most, if no better claimant does, and otherwise a new one.
    """
    painted = [] if classes is None else [classes]  # Each row's colour, or a negative number.
    found = []
    for labels in partitions:
        clusters, sizes = np.unique(labels[labels != NOISE], return_counts=True)
        clusters = np.sort(clusters[np.argsort(-sizes, kind="stable")[:MOST_MATCHED]])
        in_use = max((int(colours.max()) + 1 for colours in painted), default=0)
        members = labels[:, None] == clusters
        overlap = np.zeros((len(clusters), in_use))
        for colours in painted:
            overlap = np.maximum(overlap, _jaccard(members, colours, in_use))
        chosen = np.full(len(clusters), -1)
        own, other = linear_sum_assignment(overlap**2, maximize=True)  # One true twin outweighs two halves.
        chosen[own] = np.where(overlap[own, other] > 0, other, -1)
        chosen[chosen < 0] = in_use + np.arange((chosen < 0).sum())
        painted.append(members @ (chosen + 1) - 1)
        found.append(dict(zip(clusters.tolist(), chosen.tolist(), strict=True)))
    return found


def _jaccard(members: Mask, colours: Ints, in_use: int) -> Floats:
    """The rows that each cluster shares with each colour, over the rows of either."""
    rows, clusters = np.nonzero(members & (colours >= 0)[:, None])
    shared = np.zeros((members.shape[1], in_use))
    np.add.at(shared, (clusters, colours[rows]), 1)
    sizes = members.sum(axis=0)[:, None] + np.bincount(colours[colours >= 0], minlength=in_use)
    return shared / (sizes - shared)


def agreement_between(partitions: Mapping[int, Ints]) -> Agreement:
    """``partitions`` are by run id."""
    labels = list(partitions.values())
    ari: list[list[float | None]] = [[None] * len(labels) for _ in labels]
    divided = [position for position, partition in enumerate(labels) if cluster_count(partition) > 1]
    for a, b in combinations_with_replacement(divided, 2):
        ari[a][b] = ari[b][a] = agreement(labels[a], labels[b])
    return Agreement(list(partitions), ari)
