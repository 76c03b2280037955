"""Measures of one partition: against known classes, and from its own geometry."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.metrics.cluster import contingency_matrix

from intan.arrays import NOISE, Floats, Ints
from intan.data import UNLABELLED
from intan.evaluation.results import Score
from intan.messages import phrase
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
