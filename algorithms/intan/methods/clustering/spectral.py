"""scikit-learn's spectral clustering on a graph of nearest neighbours."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import spectral_clustering
from sklearn.neighbors import kneighbors_graph
from sklearn.utils.validation import validate_data

from intan.arrays import Floats, Ints, Seed
from intan.messages import phrase
from intan.methods.clustering.checks import feasible_count
from intan.methods.clustering.geometry import renumbered
from intan.methods.threads import one_thread
from intan.notices import notify

GRAPH_IN_PIECES = phrase(
    "clustering.graph_in_pieces",
    "The graph of neighbours falls into {pieces} separate pieces, more than the {clusters} clusters asked "
    "for, so some were joined arbitrarily. Ask for more clusters or more neighbours.",
)


class Spectral(ClusterMixin, BaseEstimator):
    """Link each row to its neighbours and cut the graph where few links cross (Shi and Malik 2000).

    Equal rows count once, so they stay together. ``n_neighbors`` includes the row itself, and is lowered to
    the mean size of a cluster on a small table.
    """

    def __init__(self, n_clusters: int = 3, *, n_neighbors: int = 10, random_state: Seed = 0) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        points = validate_data(self, X, dtype=np.float64)
        clusters = feasible_count(self.n_clusters, points)
        distinct, origins = np.unique(points, axis=0, return_inverse=True)
        labels = np.arange(clusters) if clusters == len(distinct) else self._cut(distinct, clusters)
        self.labels_ = renumbered(labels)[origins]
        self.n_clusters_ = int(self.labels_.max()) + 1
        return self

    def _cut(self, points: Floats, clusters: int) -> Ints:
        neighbours = min(self.n_neighbors, max(2, len(points) // clusters))
        with one_thread():
            graph = kneighbors_graph(points - points.mean(axis=0), neighbours, include_self=True)
        if (pieces := connected_components(graph)[0]) > clusters:
            notify(GRAPH_IN_PIECES(pieces=pieces, clusters=clusters))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Graph is not fully connected")  # Harmless up to k pieces.
            return spectral_clustering(
                (graph + graph.T) / 2, n_clusters=clusters, random_state=self.random_state
            )
