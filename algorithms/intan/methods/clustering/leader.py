"""The leader method: one pass, in which a row far from all leaders becomes one."""

import numpy as np
from numba import njit

from intan.arrays import Floats, Ints
from intan.messages import Refusal, phrase
from intan.methods.clustering.base import CentreClusterer, count_distinct, feasible_count
from intan.methods.clustering.geometry import radius, squared_distance
from intan.methods.clustering.quick import quick_count
from intan.methods.explanations import Explanation, Prototypes

MOST_LEADERS = 1000
HALVINGS = 50

TOO_MANY_LEADERS = phrase(
    "clustering.too_many_leaders",
    "This reach makes more than {limit} clusters. Raise it, or give their number.",
)


class Leader(CentreClusterer):
    """A row out of reach of all earlier leaders is a leader; rows then join the nearest (Hartigan 1975).

    The result depends on the order of the rows. A pass takes O(m k d) time.

    Parameters
    ----------
    n_clusters : int or None, default=None
        If given, the reach is found by bisection: one that makes this many leaders, or else fewer.
    reach : float or None, default=None
        In radii of the table. ``None`` takes one that makes as many leaders as ``quick_count`` sees clusters.

    Examples
    --------
    >>> Leader().fit([[0], [1], [10], [11]]).leader_indices_
    array([0, 2])
    """

    def __init__(self, n_clusters: int | None = None, *, reach: float | None = None) -> None:
        self.n_clusters = n_clusters
        self.reach = reach

    def explain(self) -> list[Explanation]:
        return [
            Prototypes(self.leader_indices_.tolist(), list(range(self.n_clusters_)), self.labels_.tolist())
        ]

    def _find_centres(self, points: Floats) -> Floats:
        if self.n_clusters is not None:
            self.leader_indices_ = leaders_by_count(points, feasible_count(self.n_clusters, points))
        elif self.reach is None:
            self.leader_indices_ = leaders_by_count(points, count_distinct(points, quick_count(points)))
        else:
            self.leader_indices_ = find_leaders(points, self.reach * radius(points), MOST_LEADERS)
            if len(self.leader_indices_) > MOST_LEADERS:
                raise Refusal(TOO_MANY_LEADERS(limit=MOST_LEADERS), "reach")
        return points[self.leader_indices_]


def leaders_by_count(points: Floats, clusters: int) -> Ints:
    best, short, long = np.zeros(1, dtype=np.intp), 0.0, float(np.linalg.norm(np.ptp(points, axis=0)))
    for _ in range(HALVINGS):
        if len(best) == clusters:
            break
        reach = (short + long) / 2
        leaders = find_leaders(points, reach, clusters)
        if len(leaders) > clusters:
            short = reach
        else:
            long, best = reach, max(best, leaders, key=len)
    return best


@njit(cache=True)
def find_leaders(points: Floats, reach: float, most: int) -> Ints:
    """The leaders' rows. The pass stops as soon as there are more than ``most``."""
    leaders, found = np.empty(most + 1, dtype=np.intp), 0
    for row in range(len(points)):
        for leader in leaders[:found]:
            if squared_distance(points[row], points[leader]) <= reach**2:
                break
        else:
            leaders[found] = row
            found += 1
            if found > most:
                break
    return leaders[:found]
