"""Several partitions on one map, in matched colours."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from intan.arrays import NOISE, Ints
from intan.data import Data
from intan.evaluation.maps import make_map
from intan.evaluation.results import Result
from intan.methods.explanations import Prototypes
from intan.methods.maps import MOST_POINTS, MapKind, thinned
from intan.tasks.clustering.findings import Partition, Partitions
from intan.tasks.clustering.fitting import as_clustered
from intan.tasks.clustering.matching import matched_colours
from intan.tasks.clustering.verdict import classes_known


def labels_of(result: Result) -> Ints:
    return np.asarray(result.outcome.arrays["labels"], dtype=np.intp)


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
    clusters, sizes = np.unique(labels[labels != NOISE], return_counts=True)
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
