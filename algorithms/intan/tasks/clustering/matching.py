"""Partitions side by side: matched to one another, and on one map."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement, count

import numpy as np
from scipy.optimize import linear_sum_assignment

from intan.arrays import Floats, Ints, Mask
from intan.data import Data
from intan.evaluation.maps import make_map
from intan.evaluation.results import Result
from intan.methods.explanations import Prototypes
from intan.methods.maps import MOST_POINTS, MapKind, thinned
from intan.statistics.agreement import agreement, cluster_count, largest_clusters
from intan.tasks.clustering.findings import Agreement, Partition, Partitions
from intan.tasks.clustering.fitting import as_clustered
from intan.tasks.clustering.verdict import classes_known, labels_of

MOST_MATCHED = 200  # Of the largest clusters; no eye tells more colours apart.


def matched_colours(classes: Ints | None, partitions: Sequence[Ints]) -> list[dict[int, int]]:
    """For each partition, a different colour for each of its largest clusters.

    Known classes have the first colours. A cluster takes the colour of the class or earlier cluster that it
    overlaps most, if no better claimant does, and otherwise a new one.
    """
    painted = [] if classes is None else [classes]  # Each row's colour, or a negative number.
    found = []
    for labels in partitions:
        clusters, _ = largest_clusters(labels, MOST_MATCHED)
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


def side_by_side(data: Data, results: Sequence[Result], kind: MapKind | None, seed: int) -> Partitions:
    seen = as_clustered(data, [result.candidate for result in results])
    shown = make_map(seen, kind, rows=_map_rows(results, seed), seed=seed)
    classes = data.labels[shown.rows] if classes_known(results) else None
    on_map = [labels_of(result)[shown.rows] for result in results]
    runs = list(map(_partition, results, on_map, matched_colours(classes, on_map)))
    if classes is None:
        return Partitions(shown, runs, [], [])
    return Partitions(shown, runs, list(data.classes), classes.tolist())


def _partition(result: Result, on_map: Ints, matched: dict[int, int]) -> Partition:
    labels = labels_of(result)
    clusters, sizes = largest_clusters(labels)
    unused = count(max(matched.values(), default=-1) + 1)
    colours = [matched[cluster] if cluster in matched else next(unused) for cluster in clusters.tolist()]
    noise = len(labels) - int(sizes.sum())
    return Partition(result.run_id, clusters.tolist(), sizes.tolist(), colours, noise, on_map.tolist())


def _map_rows(results: Sequence[Result], seed: int) -> Ints:
    """Thinned by the finest partition, with the stolps of each method as long as they are not too many."""
    finest = max(results, key=lambda result: result.outcome.summary.model_size or 0)
    stolps = [
        row
        for result in results
        for each in result.outcome.explanations
        if isinstance(each, Prototypes)
        for row in each.rows
    ]
    return thinned(labels_of(finest), MOST_POINTS, stolps[: MOST_POINTS // 4], seed)
