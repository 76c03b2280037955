"""A number of clusters in a fraction of a second: the cut of Ward's tree with the best silhouette."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn import config_context
from sklearn.metrics import euclidean_distances, silhouette_score

from intan.arrays import Floats
from intan.methods.sampling import sample_rows

SAMPLE_SIZE = 1000
MOST_CLUSTERS = 40
ROWS_PER_CLUSTER = 5
CLEAR = 0.5  # A silhouette from which clusters are commonly taken to be real.
LEAST_FALL = 0.02  # After a true peak.


def quick_count(X: Floats, seed: int = 0) -> int:
    """At least 2. Like every silhouette it favours round clusters, and it never answers "no groups"."""
    cuts = cut_silhouettes(sample_rows(X, SAMPLE_SIZE, np.random.RandomState(seed)), MOST_CLUSTERS)
    best = max(cuts, key=cuts.__getitem__, default=2)
    if cuts and cuts[best] < CLEAR and cuts[best] - cuts[max(cuts)] < LEAST_FALL:
        # With categories, a weak silhouette creeps up for ever; its first peak says more than its end.
        return next(k for k in cuts if cuts[k] >= cuts.get(k + 1, -1))
    return best


def cut_silhouettes(X: Floats, limit: int) -> dict[int, float]:
    """By number of clusters, for as many as the rows can be cut into."""
    if len(X) < 3:
        return {}
    distances = euclidean_distances(X - X.mean(axis=0))
    tree = linkage(squareform(distances, checks=False), "ward")
    silhouettes = {}
    for k in range(2, min(limit, max(2, len(X) // ROWS_PER_CLUSTER)) + 1):
        labels = fcluster(tree, k, "maxclust")
        if labels.max() == k < len(X):
            with config_context(assume_finite=True, skip_parameter_validation=True):
                silhouettes[k] = round(float(silhouette_score(distances, labels, metric="precomputed")), 6)
    return silhouettes
