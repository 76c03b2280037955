"""ISODATA: k-means that dissolves, splits and merges its clusters as it goes."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist
from sklearn.utils import check_random_state

from intan.arrays import Floats, Seed
from intan.methods.clustering.base import CentreClusterer, count_distinct, feasible_count
from intan.methods.clustering.geometry import inertia, means, nearest, radius, renumbered, seed_centres
from intan.methods.clustering.kmeans import lloyd
from intan.methods.clustering.quick import quick_count

STARTING_CLUSTERS = 5
SLACK = 1.25  # By which a measured limit lets clusters be wider or closer than in the trial.


class Isodata(CentreClusterer):
    """Between runs of k-means, dissolve small clusters, split a wide one or merge two close ones.

    Limits are in typical deviations of a feature, the root of the mean variance (Ball and Hall 1965).
    One that is ``None`` is measured on a trial partition into as many clusters as ``quick_count`` sees.

    Parameters
    ----------
    n_clusters : int or None, default=None
        The number to start from and never to exceed. With ``None`` the limits alone decide.
    min_size : int, default=5
        Smaller clusters are dissolved, and none is split into smaller ones.
    max_deviation : float or None, default=None
        A cluster is split along a feature that deviates more within it.
    min_distance : float or None, default=None
        Closer centres are merged. Not used when ``n_clusters`` is given, where splits make up the number.
    max_iter : int, default=50
        The most splits and merges.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        min_size: int = 5,
        max_deviation: float | None = None,
        min_distance: float | None = None,
        max_iter: int = 50,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.min_size = min_size
        self.max_deviation = max_deviation
        self.min_distance = min_distance
        self.max_iter = max_iter
        self.random_state = random_state

    def _find_centres(self, points: Floats) -> Floats:
        random = check_random_state(self.random_state)
        if self.n_clusters is None:
            start, widest, closest = self._start_and_limits(points, random)
        else:
            start = seed_centres(points, feasible_count(self.n_clusters, points), random)
        clusters = len(start)
        # A small table cannot fill its clusters to the usual size.
        min_size = min(self.min_size, max(1, len(points) // (2 * clusters)))
        for rounds in range(self.max_iter + 1):
            self.n_iter_ = rounds + 1
            centres = without_small(points, lloyd(points, start), min_size)
            if self.n_clusters is None:
                changed = merged(points, centres, closest)
                if changed is None:
                    changed = split(points, centres, widest, min_size)
            else:
                changed = split(points, centres, 0, min_size) if len(centres) < clusters else None
            if changed is None:
                break
            start = changed
        return centres

    def _start_and_limits(self, points: Floats, random: np.random.RandomState) -> tuple[Floats, float, float]:
        unit = radius(points) / np.sqrt(points.shape[1])
        if self.max_deviation is not None and self.min_distance is not None:
            start = seed_centres(points, count_distinct(points, STARTING_CLUSTERS), random)
            return start, self.max_deviation * unit, self.min_distance * unit
        count = count_distinct(points, quick_count(points))
        trials = (lloyd(points, seed_centres(points, count, random)) for _ in range(3))
        labels = renumbered(nearest(points, min(trials, key=partial(inertia, points)))[0])
        start = means(points, labels)
        widest = SLACK * np.sqrt(means((points - start[labels]) ** 2, labels).max())
        closest = pdist(start).min(initial=np.inf) / SLACK
        return (
            start,
            widest if self.max_deviation is None else self.max_deviation * unit,
            closest if self.min_distance is None else self.min_distance * unit,
        )


def without_small(points: Floats, centres: Floats, min_size: int) -> Floats:
    labels, _ = nearest(points, centres)
    kept = centres[np.bincount(labels, minlength=len(centres)) >= min_size]
    return means(points, nearest(points, kept)[0])


def merged(points: Floats, centres: Floats, limit: float) -> Floats | None:
    """The centres with the closest two joined, if they are closer than ``limit``."""
    apart = cdist(centres, centres)
    np.fill_diagonal(apart, np.inf)
    if not apart.min() < limit:
        return None
    kept, lost = np.unravel_index(apart.argmin(), apart.shape)
    labels, _ = nearest(points, centres)
    return means(points, np.where(labels == lost, kept, labels))


def split(points: Floats, centres: Floats, limit: float, min_size: int) -> Floats | None:
    """The centres with the widest cluster cut in two, if a feature deviates by more than ``limit`` in it."""
    labels = renumbered(nearest(points, centres)[0])
    centres = means(points, labels)
    deviations = np.sqrt(means((points - centres[labels]) ** 2, labels))
    deviations[np.bincount(labels) < 2 * min_size] = 0
    if deviations.max() <= limit:
        return None
    widest, feature = np.unravel_index(deviations.argmax(), deviations.shape)
    centres = np.vstack([centres, centres[widest]])
    centres[[int(widest), -1], feature] += deviations.max() * np.array([-1, 1])
    return centres
