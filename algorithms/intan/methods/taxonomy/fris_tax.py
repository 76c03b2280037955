"""FRiS-Tax: cover the data with stolps, then join the cells that no gap separates."""

from numbers import Integral, Real
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr
from sklearn.utils import check_random_state, check_scalar

from intan.arrays import Floats, Ints, Seed
from intan.messages import phrase
from intan.methods.clustering.geometry import radius
from intan.methods.explanations import Explanation
from intan.methods.taxonomy.base import PrototypeClusterer, distinct_sample
from intan.methods.taxonomy.borders import Borders, judge_borders
from intan.methods.taxonomy.links import Neighbourhood, link_neighbours
from intan.methods.taxonomy.merging import taxa_by_zones
from intan.methods.taxonomy.partitions import best_partitions, guarding_stolps, stolp_limit
from intan.notices import notify

LEAST_ROWS = 8
DETAIL = 5.8
BENEFIT_OF_DOUBT = 1.0
CLEAR_VALLEY = 2.2  # Nearly four standard deviations of the counting noise, as many cuts are tried.

NO_CLEAR_GAP = phrase(
    "taxonomy_no_clear_gap",
    "There is no clear gap between clusters: these may be slices of one cloud rather than real groups.",
)
COST = phrase("taxonomy_cost", "Cost of the borders (lower is better)")


class FRiSTax(PrototypeClusterer):
    """Find clusters of any shape, and their number, and describe them by a few objects, the stolps.

    The model is learnt from at most 10,000 distinct rows, so time grows with the table only in labelling
    it, and no table of all distances is made. The idea is Borisova and Zagoruiko's (2007).

    Parameters
    ----------
    n_clusters : int or None, default=None
        ``None`` finds the number, from 2 to ``max_clusters``.
    detail : float, default=5.8
        How much doubt about its borders one more cluster is worth. Try 3 for fewer and 9 for more.
    merge : {"density", "original"}, default="density"
        The original test judges a border by its closest pair of objects, and is much more fragile.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
    n_clusters_ : int
    stolp_indices_ : ndarray of shape (n_stolps,)
        The training rows kept as stolps; ``prototype_labels_`` gives their clusters.
    clear_gap_ : bool
        False, with a notice, if the clusters returned may well be slices of one cloud.

    Examples
    --------
    >>> from sklearn.datasets import make_circles
    >>> X, _ = make_circles(400, factor=0.4, noise=0.04, random_state=0)
    >>> FRiSTax(random_state=0).fit(X).n_clusters_
    2
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_clusters: int = 40,
        detail: float = DETAIL,
        merge: Literal["density", "original"] = "density",
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_clusters = max_clusters
        self.detail = detail
        self.merge = merge
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_scalar(self.max_clusters, "max_clusters", Integral, min_val=2)
        check_scalar(self.detail, "detail", Real, min_val=0)
        if self.merge not in ("density", "original"):
            raise ValueError(f"merge must be 'density' or 'original', not {self.merge!r}.")
        points, random = self._training_rows(X), check_random_state(self.random_state)
        rows, copies = distinct_sample(points, random, at_least=max(LEAST_ROWS, self.n_clusters or 0))
        around = link_neighbours(_working_copy(points[rows]), copies)
        most = self.n_clusters or min(self.max_clusters, stolp_limit(len(rows), self.max_clusters))
        search = self._by_density if self.merge == "density" else self._by_zones
        stolps, borders = search(around, range(self.n_clusters or 2, most + 1))
        self.stolp_indices_ = rows[stolps]
        self._adopt(points, points[self.stolp_indices_], borders.labels[stolps])
        self.clear_gap_ = has_clear_gap(borders, around)
        if not self.clear_gap_:
            notify(NO_CLEAR_GAP())
        return self

    def explain(self) -> list[Explanation]:
        return [self._stolps(), *self._choice_of_count(self.costs_, COST())]

    def _by_density(self, around: Neighbourhood, counts: range) -> tuple[Ints, Borders]:
        partitions = best_partitions(around, counts)
        self.costs_ = np.array([partition.cost for partition in partitions]) - self.detail * (
            np.array(counts) - 1
        )
        best = partitions[self.costs_.argmin()]
        stolps = guarding_stolps(around.points, best.borders.labels) if best.stolps is None else best.stolps
        return stolps, best.borders

    def _by_zones(self, around: Neighbourhood, counts: range) -> tuple[Ints, Borders]:
        self.costs_ = np.empty(0)
        most_stolps = max(
            min(self.max_clusters, stolp_limit(len(around.points), self.max_clusters)), counts[-1]
        )
        stolps, labels = taxa_by_zones(around.points, self.n_clusters, most_stolps)
        return stolps, judge_borders(labels, around)


def has_clear_gap(borders: Borders, around: Neighbourhood) -> bool:
    if around.points.shape[1] == 1:
        # On a line any chance break cuts all near links, so only a significant valley counts, or a gap
        # that even wide links do not span.
        return len(borders.pairs) < borders.count - 1 or bool(np.any(borders.significance > CLEAR_VALLEY))
    return borders.count > 1 and borders.doubt() < DETAIL * (borders.count - 1) + BENEFIT_OF_DOUBT


def _working_copy(points: Floats) -> Floats:
    """The same distances up to a factor, near the origin, and in no more coordinates than there are rows."""
    centred = points - np.median(points, axis=0)
    if len(points) < points.shape[1]:
        centred = qr(centred.T, mode="raw")[1].T
    return np.ascontiguousarray(centred / radius(centred))
