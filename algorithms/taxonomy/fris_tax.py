"""FRiS-Tax: cover the data with stolps, then join the cells that no gap separates."""

import math
from numbers import Integral, Real
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state, check_scalar

from algorithms.arrays import Seed
from algorithms.explanations import Curve, Explanation
from algorithms.notices import notify
from algorithms.taxonomy import phrases
from algorithms.taxonomy.base import PrototypeClusterer, distinct_sample
from algorithms.taxonomy.cells import greedy_stolps, refined_cells
from algorithms.taxonomy.links import link_neighbours
from algorithms.taxonomy.merging import merge_cells
from algorithms.taxonomy.zones import taxa_by_zones


class FRiSTax(PrototypeClusterer):
    """Find clusters of any shape, and their number, and describe them by a few objects, the stolps."""

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_clusters: int = 40,
        detail: float = 0.03,
        merge: Literal["density", "original"] = "density",
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.detail = detail
        self.merge = merge
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_scalar(self.max_clusters, "max_clusters", Integral, min_val=2)
        check_scalar(self.detail, "detail", Real, min_val=0)
        points = self._training_rows(X)
        rows, _ = distinct_sample(points, self.n_clusters, check_random_state(self.random_state), at_least=8)
        sample, size, k = points[rows], len(rows), self.n_clusters
        limit = max(min(size // 4, max(min(int(3 * size**0.5), 130), 3 * (k or self.max_clusters))), k or 2)
        order, links = greedy_stolps(sample, limit), link_neighbours(sample)
        counts = sorted({max(2, round(limit * 0.8**i)) for i in range(40)} | {k or 2})
        cells = {count: refined_cells(sample, order[:count]) for count in counts}
        trees = {count: merge_cells(cells[count].cell, links) for count in counts}

        def best(taxa: int) -> int:
            return min((c for c in sorted(trees) if c >= taxa), key=lambda c: round(trees[c].cut[taxa], 12))

        tried = range(2, min(self.max_clusters, limit) + 1)
        self.costs_ = np.array([trees[best(n)].border[n] - self.detail * n for n in tried])
        found = int(self.costs_.argmin()) + 2
        quality = {n: refined_cells(sample, order[:n]).quality() for n in tried}
        peak = max(tried, key=quality.__getitem__)
        beyond = refined_cells(sample, order[: min(limit, math.ceil(1.5 * peak))]).quality()
        round_clusters = peak > found and quality[peak] >= 0.5 and quality[peak] - beyond >= 0.1
        self.clear_gap_ = bool(round_clusters or self.costs_.min() <= -0.03)
        if not self.clear_gap_:
            notify(phrases.NO_CLEAR_GAP())
        k = k or (peak if round_clusters else found)
        cells[k] = refined_cells(sample, order[:k])
        trees[k] = merge_cells(cells[k].cell, links)
        stolps, taxa = cells[best(k)].stolps, trees[best(k)].taxa(k)
        if self.merge == "original":
            stolps, taxa = taxa_by_zones(sample, self.n_clusters, min(limit, max(40, k)))
        self.stolp_indices_ = rows[stolps]
        self._adopt(points, sample[stolps], taxa)
        return self

    def explain(self) -> list[Explanation]:
        counts = [float(count) for count in range(2, len(self.costs_) + 2)]
        titles = phrases.CHOICE_OF_COUNT(), phrases.COUNT(), phrases.COST()
        return [self._stolps(), Curve(*titles, counts, self.costs_.tolist(), self.n_clusters_)]
