"""Whether a table can be cut into so many clusters."""

from numbers import Integral

from sklearn.utils import check_scalar

from algorithms.arrays import Floats
from algorithms.clustering import phrases
from algorithms.messages import Refusal


def count_distinct(points: Floats, enough: int) -> int:
    """The number of distinct rows, counted no further than ``enough``."""
    seen: set[bytes] = set()
    for row in points:
        seen.add((row + 0.0).tobytes())  # Adding zero turns -0.0 into 0.0.
        if len(seen) == enough:
            break
    return len(seen)


def checked_count(n_clusters: int | None) -> int:
    if n_clusters is None:
        raise Refusal(phrases.NEEDS_COUNT(), "n_clusters")
    return int(check_scalar(n_clusters, "n_clusters", Integral, min_val=1))


def feasible_count(n_clusters: int | None, points: Floats) -> int:
    """``n_clusters``, or a refusal if the table has fewer distinct rows."""
    clusters = checked_count(n_clusters)
    if (distinct := count_distinct(points, clusters)) < clusters:
        raise Refusal(phrases.TOO_FEW_DISTINCT(count=distinct, clusters=clusters), "n_clusters")
    return clusters
