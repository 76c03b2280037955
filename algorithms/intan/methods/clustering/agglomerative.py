"""scikit-learn's agglomerative clustering, with the top of its dendrogram."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import AgglomerativeClustering
from sklearn.utils.validation import validate_data

from intan.methods.clustering.checks import feasible_count
from intan.methods.explanations import Explanation, Tree, TreeNode

LEAVES_SHOWN = 30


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
