"""Whether categories take part in a clustering.

Rows that differ in a category always have a gap between them, however small its weight. So a column such
as sex or region would multiply the number of clusters, and make groups of one cloud.
"""

from collections.abc import Iterable

from intan.data import Data
from intan.evaluation.plan import Candidate

FEWEST_NUMBERS = 2


def set_aside(data: Data, candidate: Candidate) -> list[int]:
    """The categorical features, unless the candidate asks for them or the table is mostly made of them."""
    numbers = data.X.shape[1] - len(data.levels)
    enough = numbers >= max(len(data.levels), FEWEST_NUMBERS)
    clusters = candidate.entry.task == "clustering"
    return sorted(data.levels) if clusters and enough and not candidate.categories else []


def as_clustered(data: Data, candidates: Iterable[Candidate]) -> Data:
    """Without the categories, if none of the candidates sees them."""
    if not all(set_aside(data, candidate) for candidate in candidates):
        return data
    kept = [at for at in range(data.X.shape[1]) if at not in data.levels]
    names = [data.feature_names[at] for at in kept]
    return Data(data.X[:, kept], names, y=data.y, classes=data.classes)
