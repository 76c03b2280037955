"""Fuzzy c-means: every row belongs in part to every cluster."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist
from sklearn.utils import check_random_state, check_scalar, gen_batches

from intan.arrays import Floats, Seed
from intan.methods.base import checked_new
from intan.methods.clustering.base import CentreClusterer, feasible_count
from intan.methods.clustering.geometry import radius, seed_centres

MOST_ROUNDS = 300
STILL = 1e-5  # In radii of the table.
BLOCK_ROWS = 4096
FUZZINESSES = (2.0, 1.5, 1.25, 1.125, 1.0625)
COINCIDENT = 0.05  # Centres so near, in radii, have run together.


class FuzzyCMeans(CentreClusterer):
    """Alternate memberships that fall with distance and means weighted by them (Bezdek 1981).

    Parameters
    ----------
    n_clusters : int, default=3
    fuzziness : float or None, default=None
        Above 1. Near 1 it is k-means. ``None`` is 2, or less if the centres would run together, as they do
        among many features; ``fuzziness_`` tells which.
    n_init : int, default=3
    """

    def __init__(
        self, n_clusters: int = 3, *, fuzziness: float | None = None, n_init: int = 3, random_state: Seed = 0
    ) -> None:
        self.n_clusters = n_clusters
        self.fuzziness = fuzziness
        self.n_init = n_init
        self.random_state = random_state

    def memberships(self, X: ArrayLike) -> Floats:
        """Shape (n_samples, n_clusters_); each row sums to 1."""
        return memberships(cdist(checked_new(self, X), self.cluster_centers_, "sqeuclidean"), self.fuzziness_)

    def confidence(self, X: ArrayLike) -> Floats:
        """Each row's membership of its own cluster."""
        return self.memberships(X).max(axis=1)

    def _find_centres(self, points: Floats) -> Floats:
        if self.fuzziness is not None:
            check_scalar(self.fuzziness, "fuzziness", Real, min_val=1, include_boundaries="neither")
        clusters, random = feasible_count(self.n_clusters, points), check_random_state(self.random_state)
        starts = [seed_centres(points, clusters, random) for _ in range(self.n_init)]
        for fuzziness in (self.fuzziness,) if self.fuzziness else FUZZINESSES:
            self.fuzziness_ = fuzziness
            _, centres = min((self._settle(points, start) for start in starts), key=lambda pair: pair[0])
            if (pdist(centres) > COINCIDENT * radius(points)).all():
                break
        return centres

    def _settle(self, points: Floats, centres: Floats) -> tuple[float, Floats]:
        tolerance = STILL * radius(points)
        for _ in range(MOST_ROUNDS):
            sums, totals, objective = np.zeros_like(centres), np.zeros((len(centres), 1)), 0.0
            for block in gen_batches(len(points), BLOCK_ROWS):
                squared = cdist(points[block], centres, "sqeuclidean")
                weights = memberships(squared, self.fuzziness_) ** self.fuzziness_
                sums += weights.T @ points[block]
                totals[:, 0] += weights.sum(axis=0)
                objective += float(np.vdot(weights, squared))
            before, centres = centres, np.divide(sums, totals, out=centres.copy(), where=totals > 0)
            if np.abs(centres - before).max() <= tolerance:
                break
        return objective, centres


def memberships(squared_distances: Floats, fuzziness: float) -> Floats:
    # Ratios to the least distance lie in [0, 1], so no power overflows; a row on a centre is wholly its.
    least = squared_distances.min(axis=1, keepdims=True)
    ratios = np.divide(
        least, squared_distances, out=np.ones_like(squared_distances), where=squared_distances > 0
    )
    shares = ratios ** (1 / (fuzziness - 1))
    return shares / shares.sum(axis=1, keepdims=True)
