"""scikit-learn's agglomerative, density, spectral and mixture clustering, with our refusals and charts."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from sklearn import cluster, mixture
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import AgglomerativeClustering, spectral_clustering
from sklearn.neighbors import kneighbors_graph
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from intan.arrays import Floats, Ints, Seed
from intan.messages import Refusal, phrase
from intan.methods.base import checked_new
from intan.methods.clustering.base import count_distinct, feasible_count
from intan.methods.clustering.geometry import radius, renumbered
from intan.methods.explanations import Curve, Explanation, Tree, TreeNode
from intan.methods.sampling import sample_rows
from intan.methods.threads import one_thread
from intan.notices import notify

LEAVES_SHOWN = 30

FEWER_ROWS_THAN_CLUSTER = phrase(
    "clustering.fewer_rows_than_cluster",
    "The smallest cluster is set to {size} rows, but the table has only {rows}. Lower it.",
)
ALL_NOISE = phrase(
    "clustering.all_noise", "No dense region stands apart from the rest, so every row was marked as noise."
)

GRAPH_IN_PIECES = phrase(
    "clustering.graph_in_pieces",
    "The graph of neighbours falls into {pieces} separate pieces, more than the {clusters} clusters asked "
    "for, so some were joined arbitrarily. Ask for more clusters or more neighbours.",
)

SEARCH_ROWS = 10_000
PATIENCE = 5

BIC_TITLE = phrase("clustering.bic_title", "Fit against complexity: the lowest point wins")
BIC = phrase("clustering.bic", "Bayesian information criterion")
CLUSTERS = phrase("clustering.axis_clusters", "Number of clusters")
AT_SEARCH_LIMIT = phrase(
    "clustering.at_search_limit",
    "The best mixture was the largest tried, with {limit} clusters. There may be more: raise the limit.",
)


class Agglomerative(ClusterMixin, BaseEstimator):
    """Start with a cluster per row and join the two closest until ``n_clusters`` are left. O(m²) memory.

    Parameters
    ----------
    n_clusters : int, default=3
    linkage : {"ward", "average", "complete", "single"}, default="ward"

    Attributes
    ----------
    children_ : ndarray of shape (n_samples - 1, 2)
        The two nodes of each merge. Rows come first; merge i makes node ``n_samples + i``.
    distances_ : ndarray of shape (n_samples - 1,)
    """

    def __init__(self, n_clusters: int = 3, *, linkage: str = "ward") -> None:
        self.n_clusters = n_clusters
        self.linkage = linkage

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        points = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        self.n_clusters_ = feasible_count(self.n_clusters, points)
        model = AgglomerativeClustering(
            self.n_clusters_, linkage=self.linkage, compute_full_tree=True, compute_distances=True
        ).fit(points)
        self.labels_, self.children_, self.distances_ = model.labels_, model.children_, model.distances_
        return self

    def explain(self) -> list[Explanation]:
        rows = len(self.labels_)
        sizes, labels = [1] * rows, self.labels_.tolist()
        for left, right in self.children_:
            sizes.append(sizes[left] + sizes[right])
            labels.append(labels[left])
        first_shown = len(sizes) - (min(rows, max(LEAVES_SHOWN, self.n_clusters_)) - 1)
        nodes: list[TreeNode] = []
        waiting = [(len(sizes) - 1, -1)]
        while waiting:
            node, parent = waiting.pop()
            if node < first_shown:
                nodes.append(TreeNode(parent, sizes[node], label=labels[node]))
            else:
                waiting += [(int(child), len(nodes)) for child in self.children_[node - rows][::-1]]
                nodes.append(TreeNode(parent, sizes[node], height=float(self.distances_[node - rows])))
        return [Tree(nodes)]


class HDBSCAN(ClusterMixin, BaseEstimator):
    """Keep the dense regions that last longest as the density level rises (Campello et al. 2013).

    Time is O(m²), memory O(m).

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        -1 marks noise.
    confidence_ : ndarray of shape (n_samples,)
        How firmly each row belongs to its cluster; 0 for noise.
    """

    def __init__(self, *, min_cluster_size: int = 5) -> None:
        self.min_cluster_size = min_cluster_size

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        points = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        if len(points) < self.min_cluster_size:
            refusal = FEWER_ROWS_THAN_CLUSTER(size=self.min_cluster_size, rows=len(points))
            raise Refusal(refusal, "min_cluster_size")
        model = cluster.HDBSCAN(min_cluster_size=self.min_cluster_size, copy=True).fit(points)
        self.labels_, self.confidence_ = model.labels_, model.probabilities_
        self.n_clusters_ = int(self.labels_.max()) + 1
        if self.n_clusters_ == 0:
            notify(ALL_NOISE())
        return self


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


class GaussianMixture(ClusterMixin, BaseEstimator):
    """Fit one Gaussian per cluster by expectation-maximisation; each row goes to its likeliest.

    Parameters
    ----------
    n_clusters : int or None, default=None
        ``None`` tries 1, 2, ... on at most 10,000 rows and takes the lowest BIC. The search ends at
        ``max_clusters``, or after five counts in a row that are no better.
    covariance_type : {"full", "tied", "diag", "spherical"}, default="full"
    n_init : int, default=3
        Starts of the final fit.

    Attributes
    ----------
    bic_ : list of float
        The criterion for 1, 2, ... clusters; empty when their number was given.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        covariance_type: str = "full",
        max_clusters: int = 40,
        n_init: int = 3,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.covariance_type = covariance_type
        self.max_clusters = max_clusters
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        points = validate_data(self, X, dtype=np.float64, ensure_min_samples=2)
        random = check_random_state(self.random_state)
        # The ridge on the covariances is absolute, so the table is brought to unit size.
        self.middle_, self.unit_ = points.mean(axis=0), radius(points) / np.sqrt(points.shape[1])
        points = (points - self.middle_) / self.unit_
        if self.n_clusters is None:
            self.bic_ = self._criteria(sample_rows(points, SEARCH_ROWS, random), random)
            clusters = int(np.argmin(self.bic_)) + 1
            if clusters == self.max_clusters:
                notify(AT_SEARCH_LIMIT(limit=clusters))
        else:
            self.bic_, clusters = [], feasible_count(self.n_clusters, points)
        self.mixture_ = self._mixture(clusters, self.n_init, random).fit(points)
        likeliest = self.mixture_.predict(points)
        self.components_, self.labels_ = np.unique(likeliest), renumbered(likeliest)
        self.n_clusters_ = len(self.components_)
        self.cluster_centers_ = self.mixture_.means_[self.components_] * self.unit_ + self.middle_
        return self

    def predict(self, X: ArrayLike) -> Ints:
        return self._memberships(X).argmax(axis=1)

    def confidence(self, X: ArrayLike) -> Floats:
        """The chance, under the fitted mixture, that each row came from its cluster."""
        return self._memberships(X).max(axis=1)

    def explain(self) -> list[Explanation]:
        if not self.bic_:
            return []
        counts = [float(count) for count in range(1, len(self.bic_) + 1)]
        chosen = self.mixture_.n_components
        return [Curve(BIC_TITLE(), CLUSTERS(), BIC(), counts, [*self.bic_], chosen)]

    def _memberships(self, X: ArrayLike) -> Floats:
        points = checked_new(self, X)
        return self.mixture_.predict_proba((points - self.middle_) / self.unit_)[:, self.components_]

    def _mixture(self, clusters: int, starts: int, random: np.random.RandomState) -> mixture.GaussianMixture:
        seed = random.randint(2**31 - 1)
        return mixture.GaussianMixture(
            clusters, covariance_type=self.covariance_type, n_init=starts, random_state=seed
        )

    def _criteria(self, points: Floats, random: np.random.RandomState) -> list[float]:
        criteria: list[float] = []
        for clusters in range(1, count_distinct(points, self.max_clusters) + 1):
            criteria.append(float(self._mixture(clusters, 1, random).fit(points).bic(points)))
            if len(criteria) - 1 - np.argmin(criteria) >= PATIENCE:
                break
        return criteria
