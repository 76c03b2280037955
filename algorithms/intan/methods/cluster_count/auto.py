"""The groups that a table really holds or, if it holds none, segments of it."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin
from sklearn.metrics.pairwise import euclidean_distances, nan_euclidean_distances
from sklearn.utils import check_random_state, gen_batches

from intan.arrays import NOISE, Floats, Ints, mean_and_spread
from intan.methods.base import AllowsNaN, checked, checked_new
from intan.methods.cluster_count.groups import find_groups
from intan.methods.clustering.latent import LatentClasses
from intan.methods.taxonomy.nearest import similarity

MOST_SEGMENTS = 5
VOTERS = 5
BEYOND = 2  # A new row is an outlier if so many times as far from all others as the loneliest usual one.


class GroupsOrSegments(ClusterMixin, AllowsNaN):
    """Give the groups that ``find_groups`` bears out, or else up to five latent classes. Outliers get -1.

    Parameters
    ----------
    n_clusters : int or None, default=None
        A number other than that of the groups gives so many latent classes.
    categorical : sequence of int, default=()
        The columns that hold level numbers.

    Attributes
    ----------
    n_groups_ : int
        1 if the table has no groups, or is too small to tell.

    Examples
    --------
    >>> cloud = np.random.default_rng(0).normal(size=(200, 2))
    >>> GroupsOrSegments().fit(np.vstack([cloud, cloud + 8])).predict([[0, 0], [90, 0]]).clip(max=0)
    array([ 0, -1])
    """

    def __init__(
        self, n_clusters: int | None = None, *, categorical: Sequence[int] = (), random_state: int | None = 0
    ) -> None:
        self.n_clusters = n_clusters
        self.categorical = categorical
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        table = checked(self, X)
        groups = find_groups(table, self.categorical, check_random_state(self.random_state))
        self.n_groups_ = groups.count if groups else 1
        self.space_ = groups.space if groups else None
        usual = np.ones(len(table), dtype=bool)
        if groups:
            usual[groups.outliers] = False
            points = groups.space.place(table[groups.rows])
            self.mean_, self.spread_ = mean_and_spread(points[groups.labels != NOISE])
            self.known_, self.known_labels_ = (points - self.mean_) / self.spread_, groups.labels
            self.telling_ = groups.telling
            apart = _distances(self.known_[groups.labels != NOISE], self.known_)
            self.reach_ = BEYOND * max(float(np.partition(apart, 1, axis=1)[:, 1].max()), 1.5)
        self.segments_ = None
        if self.n_groups_ == 1 or self.n_clusters not in (None, self.n_groups_):
            self.segments_ = LatentClasses(
                self.n_clusters,
                max_clusters=MOST_SEGMENTS,
                categorical=self.categorical,
                random_state=self.random_state,
            ).fit(table[usual])
        self.n_clusters_ = self.segments_.n_clusters_ if self.segments_ else self.n_groups_
        self.labels_ = self._answers(table)[0]
        return self

    def predict(self, X: ArrayLike) -> Ints:
        return self._answers(checked_new(self, X))[0]

    def confidence(self, X: ArrayLike) -> Floats:
        """Rival similarity with the own group against the next, or a segment's chance; 0 for an outlier."""
        return self._answers(checked_new(self, X))[1]

    def _answers(self, table: Floats) -> tuple[Ints, Floats]:
        labels, sure = np.empty(len(table), dtype=np.intp), np.empty(len(table))
        if self.segments_:
            labels, sure = self.segments_.predict(table), self.segments_.confidence(table)
        if self.space_ is None:
            return labels, sure
        for batch in gen_batches(len(table), 1000):
            points = (self.space_.place(table[batch]) - self.mean_) / self.spread_
            if not self.segments_:
                labels[batch], sure[batch] = self._nearest_group(points)
            apart = _distances(points, self.known_)
            far = (apart.min(axis=1) > self.reach_) | (self.known_labels_[apart.argmin(axis=1)] == NOISE)
            far &= ~np.isnan(points).all(axis=1)
            labels[batch][far], sure[batch][far] = NOISE, 0.0
        return labels, sure

    def _nearest_group(self, points: Floats) -> tuple[Ints, Floats]:
        """By the mean distance to its few nearest rows."""
        apart = _distances(points[:, self.telling_], self.known_[:, self.telling_])
        members = (apart[:, self.known_labels_ == label] for label in range(self.n_groups_))
        to_groups = np.column_stack(
            [np.partition(each, VOTERS - 1)[:, :VOTERS].mean(axis=1) for each in members]
        )
        return to_groups.argmin(axis=1), similarity(*np.sort(to_groups)[:, :2].T)


def _distances(points: Floats, known: Floats) -> Floats:
    """Over the columns that both rows have."""
    if np.isnan(points).any() or np.isnan(known).any():
        return np.nan_to_num(nan_euclidean_distances(points, known), nan=1e9)
    return euclidean_distances(points, known)
