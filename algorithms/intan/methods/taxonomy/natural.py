"""NatClass and FRiS-SDX: clusters that a few features define and that predict all the others."""

from numbers import Integral
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state, check_scalar

from intan.arrays import Floats, Ints, Seed
from intan.messages import Refusal, phrase
from intan.methods.explanations import ChosenFeatures, Explanation
from intan.methods.taxonomy.base import MEAN_SIMILARITY, PrototypeClusterer, plain_sample
from intan.methods.taxonomy.nearest import nearest_two
from intan.methods.taxonomy.subspaces import (
    SEARCH_ROWS,
    Split,
    Splitter,
    candidate_features,
    split_by_means,
    split_by_stolps,
    tried_splits,
)

COUNTS_TRIED = range(2, 9)

NO_SUBSET = phrase(
    "taxonomy_no_subset",
    "So few features cannot tell this many clusters apart. Allow more features or ask for fewer clusters.",
)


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
