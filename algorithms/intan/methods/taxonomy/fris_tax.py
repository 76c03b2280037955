"""FRiS-Tax: cover the data with stolps, then join the cells that no valley separates."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr
from sklearn.utils import check_random_state, check_scalar

from intan.arrays import Floats, Ints, Seed
from intan.messages import phrase
from intan.methods.clustering.geometry import radius
from intan.methods.explanations import ChosenFeatures, Explanation
from intan.methods.taxonomy.base import PrototypeClusterer, distinct_rows, distinct_sample
from intan.methods.taxonomy.borders import Borders, judge_borders
from intan.methods.taxonomy.columns import telling_columns
from intan.methods.taxonomy.gaussians import Gaussians
from intan.methods.taxonomy.links import Neighbourhood, link_neighbours
from intan.methods.taxonomy.merging import taxa_by_zones
from intan.methods.taxonomy.nearest import nearest_and_rival
from intan.methods.taxonomy.partitions import (
    best_partitions,
    divides_further,
    partitions_by_links,
    stolp_limit,
)
from intan.notices import notify

LEAST_ROWS = 8
DETAIL = 5.5
BENEFIT_OF_DOUBT = 1.0
CLEAR_VALLEY = 2.2  # Nearly four standard deviations of the counting noise, as many cuts are tried.

NOT_SEPARATED = phrase(
    "taxonomy_no_clear_gap",
    "No clear valley parts the clusters: these may be slices of one cloud rather than real groups.",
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
    detail : float, default=5.5
        How much doubt about its borders one more cluster is worth. Try 3 for fewer and 9 for more.
    merge : {"density", "links", "original"}, default="density"
        "links" is quicker: it tries no Gaussian clouds and keeps every column.
        The original test judges a border by its closest pair of objects, and is much more fragile.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
    n_clusters_ : int
    stolp_indices_ : ndarray of shape (n_stolps,)
        The training rows kept as stolps; ``prototype_labels_`` gives their clusters.
    features_ : ndarray
        The columns in which distances are measured: all, unless some only blur the clusters.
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
        merge: Literal["density", "links", "original"] = "density",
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
        if self.merge not in ("density", "links", "original"):
            raise ValueError(f"merge must be 'density', 'links' or 'original', not {self.merge!r}.")
        points, random = self._training_rows(X), check_random_state(self.random_state)
        rows, copies = distinct_sample(points, random, at_least=max(LEAST_ROWS, self.n_clusters or 0))
        most = self.n_clusters or min(self.max_clusters, stolp_limit(len(rows), self.max_clusters))
        counts = range(self.n_clusters or 2, most + 1)
        if self.merge == "density":
            taxa = find_taxa(points[rows], copies, counts, self.detail)
        elif self.merge == "links":
            taxa = _by_links(points[rows], copies, counts, self.detail)
        else:
            most_stolps = max(min(self.max_clusters, stolp_limit(len(rows), self.max_clusters)), most)
            taxa = _by_zones(points[rows], copies, self.n_clusters, most_stolps)
        self.features_, self.costs_, self.stolp_indices_ = taxa.columns, taxa.costs, rows[taxa.stolps]
        self._adopt(points, points[self.stolp_indices_], taxa.borders.labels[taxa.stolps])
        self.clear_gap_ = are_separated(taxa.borders, taxa.around)
        if not self.clear_gap_:
            notify(NOT_SEPARATED())
        return self

    def explain(self) -> list[Explanation]:
        chosen = (
            [ChosenFeatures(self.features_.tolist())] if len(self.features_) < self.n_features_in_ else []
        )
        return [*chosen, self._stolps(), *self._choice_of_count(self.costs_, COST())]

    def _compete(self, points: Floats) -> tuple[Ints, Floats, Floats]:
        if len(self.features_) == self.n_features_in_:
            return super()._compete(points)
        points, prototypes = (each.take(self.features_, axis=1) for each in (points, self.prototypes_))
        return nearest_and_rival(points, prototypes, self.prototype_labels_)


@dataclass(frozen=True)
class Taxa:
    columns: Ints  # Those in which distances are measured.
    around: Neighbourhood
    borders: Borders
    stolps: Ints
    costs: Floats  # Of each number of taxa that was tried.


def find_taxa(points: Floats, copies: Ints, counts: range, detail: float = DETAIL) -> Taxa:
    """In all columns or only the telling ones, whichever costs less. Rows are distinct and shuffled."""
    views, telling = [np.arange(points.shape[1])], telling_columns(points)
    if len(telling) < points.shape[1] and len(distinct_rows(points[:, telling])[0]) == len(points):
        views.append(telling)
    found = (_in_columns(points, columns, copies, counts, detail) for columns in views)
    return min(found, key=lambda taxa: taxa.costs.min())


def _in_columns(points: Floats, columns: Ints, copies: Ints, counts: range, detail: float) -> Taxa:
    around = link_neighbours(_working_copy(points[:, columns]), copies)
    clouds = Gaussians(around.points)
    partitions, likeliest = best_partitions(around, clouds, counts)
    costs = np.array([partition.cost for partition in partitions]) - detail * (np.array(counts) - 1)
    best = partitions[costs.argmin()]
    if detail >= DETAIL and divides_further(likeliest.borders, best.borders, clouds):
        best = likeliest
    return Taxa(columns, around, best.borders, best.described(around.points), costs)


def _by_links(points: Floats, copies: Ints, counts: range, detail: float) -> Taxa:
    around = link_neighbours(_working_copy(points), copies)
    partitions = partitions_by_links(around, counts)
    costs = np.array([partition.cost for partition in partitions]) - detail * (np.array(counts) - 1)
    best = partitions[costs.argmin()]
    return Taxa(np.arange(points.shape[1]), around, best.borders, best.described(around.points), costs)


def _by_zones(points: Floats, copies: Ints, n_clusters: int | None, most_stolps: int) -> Taxa:
    around = link_neighbours(_working_copy(points), copies)
    stolps, labels = taxa_by_zones(around.points, n_clusters, most_stolps)
    return Taxa(np.arange(points.shape[1]), around, judge_borders(labels, around), stolps, np.empty(0))


def are_separated(borders: Borders, around: Neighbourhood) -> bool:
    if around.points.shape[1] == 1:
        # On a line any chance break cuts all near links, so only a significant valley counts, or a break
        # that even wide links do not span.
        return len(borders.pairs) < borders.count - 1 or bool(np.any(borders.significance > CLEAR_VALLEY))
    return borders.count > 1 and borders.doubt() < DETAIL * (borders.count - 1) + BENEFIT_OF_DOUBT


def _working_copy(points: Floats) -> Floats:
    """The same distances up to a factor, near the origin, and in no more coordinates than there are rows."""
    centred = points - np.median(points, axis=0)
    if len(points) < points.shape[1]:
        centred = qr(centred.T, mode="raw")[1].T
    return np.ascontiguousarray(centred / radius(centred))
