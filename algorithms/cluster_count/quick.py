"""A number of clusters in a fraction of a second: the cut of Ward's tree with the best silhouette."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn import config_context
from sklearn.metrics import euclidean_distances, silhouette_score

from algorithms.arrays import Floats
from algorithms.clustering.geometry import sample_rows

SAMPLE_SIZE = 1000
MOST_CLUSTERS = 40
ROWS_PER_CLUSTER = 5


def quick_count(X: Floats, seed: int = 0) -> int:
    """At least 2. Like every silhouette it favours round clusters, and it never answers "no groups"."""
    return best_cut(sample_rows(X, SAMPLE_SIZE, np.random.RandomState(seed)), MOST_CLUSTERS)[0]


def best_cut(X: Floats, limit: int) -> tuple[int, float]:
    """The number of clusters and its silhouette, which is 0 where the rows cannot be cut."""
    distances = euclidean_distances(X - X.mean(axis=0))
    tree = linkage(squareform(distances, checks=False), "ward")
    silhouettes = {}
    for k in range(2, min(limit, max(2, len(X) // ROWS_PER_CLUSTER)) + 1):
        labels = fcluster(tree, k, "maxclust")
        if labels.max() == k < len(X):
            with config_context(assume_finite=True, skip_parameter_validation=True):
                silhouettes[k] = float(silhouette_score(distances, labels, metric="precomputed"))
    return max(silhouettes.items(), key=lambda cut: round(cut[1], 6), default=(2, 0.0))
