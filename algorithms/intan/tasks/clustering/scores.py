"""A partition's scores, and how firmly each row belongs to its cluster."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.metrics import pairwise_distances_chunked
from sklearn.metrics.cluster import contingency_matrix

from intan.arrays import NOISE, Floats, Ints
from intan.data import UNLABELLED
from intan.evaluation.results import Score
from intan.messages import Message, phrase
from intan.methods.maps import thinned
from intan.methods.similarity import rival_similarity
from intan.statistics.agreement import agreement, cluster_count, noise_as_singletons

EXTERNAL = ("ari", "ami", "matched_accuracy", "homogeneity")

NEEDS_TWO_CLASSES = phrase("clustering_needs_two_classes", "Fewer than two classes are known.")
NEEDS_TWO_CLUSTERS = phrase("clustering_needs_two_clusters", "There are fewer than two clusters.")
NO_SPREAD = phrase("clustering_no_spread", "Within each cluster, all rows are equal.")

INTERNAL = {
    "silhouette": metrics.silhouette_score,
    "calinski_harabasz": metrics.calinski_harabasz_score,
    "davies_bouldin": metrics.davies_bouldin_score,
}
REFERENCE_ROWS = 1000
BLOCK_MEGABYTES = 32


def external_scores(classes: Ints, labels: Ints) -> dict[str, Score]:
    """Rows of unknown class are left out; rows taken for noise count as errors."""
    known = classes != UNLABELLED
    classes, labels = classes[known], labels[known]
    if len(np.unique(classes)) < 2:
        return dict.fromkeys(EXTERNAL, Score(None, undefined=NEEDS_TWO_CLASSES()))
    clustered = labels != NOISE
    counts = contingency_matrix(classes[clustered], labels[clustered])
    values = (
        agreement(classes, labels),
        metrics.adjusted_mutual_info_score(classes, noise_as_singletons(labels)),
        counts[linear_sum_assignment(counts, maximize=True)].sum() / len(classes),
        counts.max(axis=0, initial=0).sum() / len(classes),
    )
    return {name: Score(float(value)) for name, value in zip(EXTERNAL, values, strict=True)}


def internal_scores(X: Floats, labels: Ints) -> dict[str, Score]:
    """Of the clustered rows only."""
    X, labels = X[labels != NOISE], labels[labels != NOISE]
    if cluster_count(labels) < 2:
        return dict.fromkeys(INTERNAL, Score(None, undefined=NEEDS_TWO_CLUSTERS()))
    no_spread = Score(None, undefined=NO_SPREAD())
    if cluster_count(labels) == len(labels):
        return dict.fromkeys(INTERNAL, no_spread)
    scores = {name: Score(float(index(X, labels))) for name, index in INTERNAL.items()}
    _, first, position = np.unique(labels, return_index=True, return_inverse=True)
    if np.array_equal(X, X[first[position]]):  # The ratio divides by zero, for which scikit-learn gives 1.
        scores["calinski_harabasz"] = no_spread
    return scores


def stability_scores(agreements: Sequence[float] | Message) -> dict[str, Score]:
    """The pairs overlap, so their spread is shown by the worst of them and not by an interval."""
    if isinstance(agreements, Message):
        return dict.fromkeys(("stability", "worst_stability"), Score(None, undefined=agreements))
    return {"stability": Score(float(np.mean(agreements))), "worst_stability": Score(min(agreements))}


def confidence(method: Any, X: Floats, labels: Ints) -> Floats:
    """The method's own confidence if it has one, otherwise ``neighbour_confidence``. NaN for noise."""
    if hasattr(method, "confidence"):
        values = method.confidence(X)
    elif hasattr(method, "confidence_"):  # A method that cannot assign new rows may still judge its own.
        values = method.confidence_
    else:
        values = neighbour_confidence(X, labels)
    return np.where(labels == NOISE, np.nan, values)


def neighbour_confidence(X: Floats, labels: Ints) -> Floats:
    """Rival similarity with the nearest cluster-mate against the nearest row of another cluster, from 0 to 1.

    It suits clusters of any shape. Neighbours come from a sample, so time is linear in the rows.
    """
    if cluster_count(labels) < 2:
        return np.ones(len(X))
    clustered = np.flatnonzero(labels != NOISE)
    references = clustered[thinned(labels[clustered], REFERENCE_ROWS)]

    def similarities(distances: Floats, start: int) -> Floats:
        rows = np.arange(start, start + len(distances))[:, None]
        mates = labels[rows] == labels[references]
        rival = distances.min(axis=1, where=~mates, initial=np.inf)
        own = distances.min(axis=1, where=mates & (rows != references), initial=np.inf)
        return rival_similarity(np.minimum(own, rival), rival)

    centred = X - X.mean(axis=0)
    blocks = pairwise_distances_chunked(
        centred, centred[references], reduce_func=similarities, working_memory=BLOCK_MEGABYTES
    )
    return np.concatenate(list(blocks))
