"""NatClass and FRiS-SDX: clusters that a few features define and that predict all the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.stats import norm, rankdata
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state, check_scalar

from intan.arrays import Floats, Ints, Seed
from intan.messages import Refusal, phrase
from intan.methods.clustering.base import count_distinct
from intan.methods.clustering.geometry import means, renumbered
from intan.methods.clustering.space import is_coarse
from intan.methods.explanations import ChosenFeatures, Explanation
from intan.methods.taxonomy.base import MEAN_SIMILARITY, PrototypeClusterer, plain_sample
from intan.methods.taxonomy.cells import greedy_stolps, refined_cells
from intan.methods.taxonomy.columns import CLEAR_VALLEY, column_valley
from intan.methods.taxonomy.nearest import nearest_two, similarity

SEARCH_ROWS = 1000
PARTNERS = 30  # How many features, the best ones alone, are tried in company.
LEAST_SCREENED = 3

COUNTS_TRIED = range(2, 9)

NO_SUBSET = phrase(
    "taxonomy_no_subset",
    "So few features cannot tell this many clusters apart. Allow more features or ask for fewer clusters.",
)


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


class SubspaceClusterer(PrototypeClusterer):
    """What the flat and the hierarchical forms share. Features are searched on at most 1,000 rows.

    Parameters
    ----------
    n_clusters : int or None, default=None
        ``None`` lets the mean rival similarity decide.
    max_features : int, default=3
        The most features that one division of the objects may look at.
    screen : bool, default=True
        First drop the features that correlate with no other, which keeps noise out.
    keep_bimodal : bool, default=True
        The screen spares a feature whose own values have a valley, unless it is a count or a flag.
    """

    _splitter: ClassVar[Splitter]

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_features: int = 3,
        screen: bool = True,
        keep_bimodal: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_features = max_features
        self.screen = screen
        self.keep_bimodal = keep_bimodal
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        check_scalar(self.max_features, "max_features", Integral, min_val=1)
        points, random = self._training_rows(X), check_random_state(self.random_state)
        rows = plain_sample(points, max(SEARCH_ROWS, 10 * (self.n_clusters or 0)), random)
        self.seed_ = int(random.randint(2**31 - 1))
        self.candidates_ = candidate_features(
            points[rows], screen=self.screen, keep_bimodal=self.keep_bimodal
        )
        prototypes, stolps = self._describe(points[rows])
        if len(stolps):
            self.stolp_indices_ = rows[stolps]
        self._adopt(points, prototypes, np.arange(len(prototypes)))
        return self

    def reconstruct(self, X: ArrayLike) -> Floats:
        """All features of each row as its cluster predicts them, judging by the chosen features only."""
        return self.prototypes_[self.predict(X)]

    def explain(self) -> list[Explanation]:
        chosen = ChosenFeatures(self.features_.tolist())
        return [chosen, self._stolps()] if hasattr(self, "stolp_indices_") else [chosen]

    def _best_split(self, points: Floats, count: int, least_size: int = 1) -> Split | None:
        def split(features: list[int]) -> Split:
            return type(self)._splitter(points, features, count, self.seed_)

        splits = tried_splits(points, self.candidates_, count, self.max_features, split)
        usable = [split for split in splits if np.bincount(split.labels).min() >= least_size]
        return max(usable, key=lambda split: (round(split.score, 12), -len(split.features)), default=None)

    def _describe(self, sample: Floats) -> tuple[Floats, Ints]:
        """Learn ``features_``; return the clusters' prototypes and, if those are objects, their rows."""
        raise NotImplementedError


class FlatSubspaceClusterer(SubspaceClusterer):
    """Divides the objects once, by one subset of features."""

    def explain(self) -> list[Explanation]:
        return [*super().explain(), *self._choice_of_count(self.scores_, MEAN_SIMILARITY())]

    def _describe(self, sample: Floats) -> tuple[Floats, Ints]:
        # Clusters of one or two objects are perfectly similar to their prototypes, and say nothing.
        counts = [self.n_clusters] if self.n_clusters else COUNTS_TRIED[: max(1, len(sample) // 4 - 1)]
        splits = [split for count in counts if (split := self._best_split(sample, count))]
        if not splits:
            raise Refusal(NO_SUBSET())
        self.scores_ = np.array([split.score for split in splits])
        best = splits[self.scores_.argmax()]
        self.features_ = np.array(best.features)
        return best.prototypes, best.stolps

    def _compete(self, points: Floats) -> tuple[Ints, Floats, Floats]:
        return nearest_two(points[:, self.features_], self.prototypes_[:, self.features_])


class NatClass(FlatSubspaceClusterer):
    """k-means in the few features, ``features_``, whose clusters are most compact in all the others."""

    _splitter = split_by_means


class FRiSSDX(FlatSubspaceClusterer):
    """FRiS-Cluster in the few features, ``features_``, whose stolps describe all features best."""

    _splitter = split_by_stolps
