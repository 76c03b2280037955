"""The search for a few features whose clusters predict the other features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import norm, rankdata
from sklearn.cluster import KMeans

from intan.arrays import Floats, Ints
from intan.methods.clustering.base import count_distinct
from intan.methods.clustering.geometry import means, renumbered
from intan.methods.clustering.space import is_coarse
from intan.methods.taxonomy.cells import greedy_stolps, refined_cells
from intan.methods.taxonomy.columns import CLEAR_VALLEY, column_valley
from intan.methods.taxonomy.nearest import similarity

SEARCH_ROWS = 1000
PARTNERS = 30  # How many features, the best ones alone, are tried in company.
LEAST_SCREENED = 3


@dataclass(frozen=True)
class Split:
    """Clusters found in a few features, with their prototypes in all features."""

    features: list[int]
    labels: Ints
    prototypes: Floats
    stolps: Ints  # Empty where the prototypes are means.
    score: float


Splitter = Callable[[Floats, list[int], int, int], Split]  # Objects, features, number of clusters, seed.


def split_by_means(points: Floats, features: list[int], count: int, seed: int) -> Split:
    """NatClass: k-means in ``features``, judged in the other features, if there are any."""
    labels = renumbered(KMeans(count, n_init=3, random_state=seed).fit_predict(points[:, features]))
    centres = means(points, labels)
    judges = np.setdiff1d(np.arange(points.shape[1]), features) if points.shape[1] > 1 else [0]
    score = mean_similarity(points[:, judges], centres[:, judges], labels) if len(judges) else -1.0
    return Split(features, labels, centres, np.empty(0, dtype=np.intp), score)


def split_by_stolps(points: Floats, features: list[int], count: int, seed: int) -> Split:
    """FRiS-SDX: FRiS-Cluster in ``features``, judged in all features."""
    part = np.ascontiguousarray(points[:, features])
    cells = refined_cells(part, greedy_stolps(part, count))
    stolps = points[cells.stolps]
    return Split(features, cells.cell, stolps, cells.stolps, mean_similarity(points, stolps, cells.cell))


def mean_similarity(points: Floats, prototypes: Floats, labels: Ints) -> float:
    """The objects' mean F with the prototypes assigned to them, against the nearest other ones."""
    distances, assigned = cdist(points, prototypes), (np.arange(len(points)), labels)
    own = distances[assigned]
    distances[assigned] = np.inf
    return float(similarity(own, distances.min(axis=1)).mean())


def candidate_features(points: Floats, *, screen: bool, keep_bimodal: bool = True) -> list[int]:
    """The features that vary and, if ``screen`` is set, go with some other more closely than by chance."""
    varying = np.flatnonzero(np.ptp(points, axis=0) > 0)
    if not screen or len(varying) <= LEAST_SCREENED:
        return varying.tolist() or [0]
    correlations = np.abs(np.corrcoef(rankdata(points[:, varying], axis=0), rowvar=False))
    np.fill_diagonal(correlations, 0)
    chance = norm.isf(0.05 / (len(varying) * (len(varying) - 1))) / np.sqrt(len(points) - 1)
    kept = correlations.max(axis=1) >= chance
    if kept.sum() < LEAST_SCREENED:
        return varying.tolist()
    if keep_bimodal:
        kept |= [
            column_valley(column) > CLEAR_VALLEY + 0.2 * np.log(len(varying))
            and not is_coarse(np.unique(column, return_counts=True)[1], len(column))
            for column in points.T[varying]
        ]
    return varying[kept].tolist()


def tried_splits(
    points: Floats, pool: Sequence[int], count: int, most_features: int, split: Callable[[list[int]], Split]
) -> list[Split]:
    """AdDel: add two features, drop one, and so on. Subsets with too few distinct rows give no split."""
    splits: dict[frozenset[int], Split] = {}
    scores: dict[frozenset[int], float] = {}

    def score(features: list[int]) -> float:
        if (key := frozenset(features)) not in scores:
            distinct = count_distinct(points[:, features], count)
            if distinct == count:
                splits[key] = split(features)
            # A subset with too few distinct rows ranks below any F, yet may grow into a usable one.
            scores[key] = splits[key].score if key in splits else -1 - 1 / distinct
        return scores[key]

    partners = sorted(pool, key=lambda feature: -score([feature]))[: max(PARTNERS, most_features)]
    held: list[int] = []
    additions = 0
    while True:
        held = max(([*held, feature] for feature in partners if feature not in held), key=score)
        additions += 1
        if len(held) >= min(most_features, len(partners)):
            break
        if additions % 2 == 0:
            held = max(([kept for kept in held if kept != dropped] for dropped in held), key=score)
    return list(splits.values())
