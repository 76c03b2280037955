"""Indices that cluster other tables too: uniform ones for the gap, subsamples for stability."""

import numpy as np
from sklearn.metrics import pair_confusion_matrix
from sklearn.neighbors import NearestNeighbors

from intan.arrays import Ints
from intan.methods.cluster_count.indices import Values, highest, vote
from intan.methods.cluster_count.report import Vote
from intan.methods.cluster_count.trials import Trials
from intan.methods.threads import one_thread
from intan.tasks.clustering.stability import draw_subsamples, pairwise_agreements

REFERENCES = 20
SUBSAMPLES = 5
NEIGHBOURS = 10
NEAR_ONE = 0.95


def gap(trials: Trials, limit: int, random: np.random.Generator) -> Vote:
    """Tibshirani's gap. Each number of clusters costs twenty clusterings, so the curve ends at its choice."""
    X = trials.X
    tables = [random.uniform(X.min(axis=0), X.max(axis=0), X.shape) for _ in range(REFERENCES)]
    references = [Trials(table, trials.clusterer) for table in tables]
    values: dict[int, float] = {}
    for k in range(1, limit + 2):
        logs = np.log([reference.inertia(k) for reference in references])
        values[k] = float(logs.mean() - np.log(trials.inertia(k)))
        if k > 1 and values[k - 1] >= values[k] - logs.std() * np.sqrt(1 + 1 / REFERENCES):
            return vote("gap", values, k - 1)
    return vote("gap", values, None)


def stability_votes(trials: Trials, limit: int, random: np.random.Generator) -> list[Vote]:
    """Ben-Hur's and Levine and Domany's, from the same clusterings of subsamples."""
    subsamples = draw_subsamples(np.arange(len(trials.X)), SUBSAMPLES, random)
    parts = [Trials(trials.X[rows], trials.clusterer) for rows in subsamples]
    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(trials.X) - 1)).fit(trials.X)
    with one_thread():
        neighbours = search.kneighbors(return_distance=False)
    ben_hur: dict[int, float | None] = {}
    levine_domany: dict[int, float | None] = {}
    for k in range(2, limit + 1):
        partitions = [part.labels(k) for part in parts]
        similarities = pairwise_agreements(subsamples, partitions, jaccard)
        ben_hur[k] = float(np.mean(similarities)) if similarities else None
        shares = [
            neighbours_kept(neighbours, trials.labels(k), rows, labels)
            for rows, labels in zip(subsamples, partitions, strict=True)
        ]
        levine_domany[k] = float(np.mean(shares)) if similarities else None
    steady = [k for k, value in ben_hur.items() if value is not None and value >= NEAR_ONE]
    return [
        vote("ben_hur", ben_hur, max(steady, default=None)),
        vote("levine_domany", levine_domany, _last_highest_peak(levine_domany)),
    ]


def jaccard(first: Ints, second: Ints) -> float:
    """Of the pairs of rows that either partition puts together, the share that both do."""
    (_, only_second), (only_first, both) = pair_confusion_matrix(first, second)
    either = both + only_first + only_second
    return float(both / either) if either else 1.0


def neighbours_kept(neighbours: Ints, whole: Ints, rows: Ints, part: Ints) -> float:
    """Of the neighbours in ``rows`` that share a cluster in ``whole``, the share that do in ``part`` too."""
    labels = np.full(len(whole), -1)
    labels[rows] = part
    counted = (whole[:, None] == whole[neighbours]) & (labels[:, None] >= 0) & (labels[neighbours] >= 0)
    return float((labels[:, None] == labels[neighbours])[counted].mean()) if counted.any() else 1.0


def _last_highest_peak(values: Values) -> int | None:
    """Joining whole groups parts no neighbours either, so among equal peaks the last is the finest."""
    return highest({k: round(value, 3) for k, value in reversed(list(values.items())) if value is not None})
