"""FRiS-Cluster: round clusters, each described by one of its own objects."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state, check_scalar

from intan.arrays import Seed
from intan.methods.explanations import Explanation
from intan.methods.taxonomy.base import MEAN_SIMILARITY, PrototypeClusterer, distinct_sample
from intan.methods.taxonomy.cells import greedy_stolps, refined_cells


class FRiSCluster(PrototypeClusterer):
    """Choose the objects, the stolps, to which the others are most similar; each makes one cluster.

    Stolps are added greedily and then moved within their cells, among at most 10,000 distinct rows.

    Parameters
    ----------
    n_clusters : int or None, default=None
        ``None`` takes the number, up to ``max_clusters``, with the highest mean rival similarity.

    Attributes
    ----------
    stolp_indices_ : ndarray of shape (n_clusters_,)
        The training row that stands for each cluster.

    Examples
    --------
    >>> sorted(FRiSCluster(2).fit([[0], [1], [2], [10], [11], [12]]).stolp_indices_.tolist())
    [1, 4]
    """

    def __init__(
        self, n_clusters: int | None = None, *, max_clusters: int = 40, random_state: Seed = 0
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_scalar(self.max_clusters, "max_clusters", Integral, min_val=2)
        points = self._training_rows(X)
        rows, _ = distinct_sample(
            points, check_random_state(self.random_state), at_least=self.n_clusters or 2
        )
        most = self.n_clusters or max(2, min(self.max_clusters, len(rows) // 4))
        sample = points[rows]
        order = greedy_stolps(sample, most)
        trials = [refined_cells(sample, order[:count]) for count in range(self.n_clusters or 2, most + 1)]
        self.scores_ = np.array([cells.quality() for cells in trials])
        self.stolp_indices_ = rows[trials[self.scores_.argmax()].stolps]
        self._adopt(points, points[self.stolp_indices_], np.arange(len(self.stolp_indices_)))
        return self

    def explain(self) -> list[Explanation]:
        return [self._stolps(), *self._choice_of_count(self.scores_, MEAN_SIMILARITY())]
