"""Whether a table can be cut into so many clusters."""

from numbers import Integral

from sklearn.utils import check_scalar

from intan.arrays import Floats
from intan.messages import Refusal, counted, phrase

TOO_FEW_DISTINCT = counted(
    "clustering.too_few_distinct",
    "The table has only {count} distinct row, too few for {clusters} clusters. Choose features that vary.",
    "The table has only {count} distinct rows, too few for {clusters} clusters. Ask for fewer clusters.",
)
NEEDS_COUNT = phrase(
    "clustering.needs_count", "This method cannot find the number of clusters itself. Say how many to make."
)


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
        raise Refusal(NEEDS_COUNT(), "n_clusters")
    return int(check_scalar(n_clusters, "n_clusters", Integral, min_val=1))


def feasible_count(n_clusters: int | None, points: Floats) -> int:
    """``n_clusters``, or a refusal if the table has fewer distinct rows."""
    clusters = checked_count(n_clusters)
    if (distinct := count_distinct(points, clusters)) < clusters:
        raise Refusal(TOO_FEW_DISTINCT(count=distinct, clusters=clusters), "n_clusters")
    return clusters
