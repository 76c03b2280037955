"""Several partitions on one map, in matched colours."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Ints
from algorithms.evaluation.clustering.findings import NOISE, Partition, Partitions
from algorithms.evaluation.clustering.matching import colours_of_all
from algorithms.evaluation.clustering.verdict import classes_known
from algorithms.evaluation.problem import Problem
from algorithms.evaluation.results import Result
from algorithms.explanations import Prototypes
from algorithms.maps.plane import MOST_POINTS, MapKind, thinned
from algorithms.maps.projections import make_map


def labels_of(result: Result) -> Ints:
    return np.asarray(result.outcome.arrays["labels"], dtype=np.intp)


def side_by_side(problem: Problem, results: Sequence[Result], kind: MapKind | None, seed: int) -> Partitions:
    shown = make_map(problem, kind, rows=_map_rows(results, seed), seed=seed)
    classes = problem.labels if classes_known(results) else None
    partitions = list(map(labels_of, results))
    runs = []
    for result, labels, colours in zip(results, partitions, colours_of_all(classes, partitions), strict=True):
        clusters, sizes = np.unique(labels[labels != NOISE], return_counts=True)
        noise, on_map = len(labels) - int(sizes.sum()), labels[shown.rows].tolist()
        runs.append(Partition(result.run_id, clusters.tolist(), sizes.tolist(), colours, noise, on_map))
    if classes is None:
        return Partitions(shown, runs, [], [])
    return Partitions(shown, runs, list(problem.classes), classes[shown.rows].tolist())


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
