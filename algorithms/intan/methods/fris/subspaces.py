"""Classifiers that search for small sets of features, and answer by stolps or neighbours in them."""

from collections.abc import Sequence
from numbers import Integral
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_scalar

from intan.arrays import Floats, Ints, Seed
from intan.methods.distances import Distance
from intan.methods.explanations import ChosenFeatures, Explanation
from intan.methods.fris.base import (
    MOST_STOLP_ROWS,
    RivalClassifier,
    StolpClassifier,
    class_distances,
    stolp_candidates,
)
from intan.methods.fris.stolp import StolpSpace
from intan.methods.selection.search import MOST_SEARCH_ROWS, SCREENED, Search, Subset, ranking, search_rows
from intan.methods.similarity import class_similarities
from intan.methods.training import labelled_rows


class FRiSAgent(StolpClassifier):
    """Choose features by AdDel, building stolps for every candidate set, then classify by the stolps.

    The criterion is the mean similarity of objects to their stolps, with the stolps themselves counting 0.
    The 100 best features by Fisher's criterion enter the search.

    Parameters
    ----------
    min_features, max_features : int, default=1 and 10
        The answer is the best set seen within these sizes. The maximum prevails if they conflict.
    max_rows : int, default=1000
        The search uses a sample of this size, drawn by ``random_state``, with a notice.

    Attributes
    ----------
    features_ : ndarray
        The chosen columns, in the order they were added.
    criterion_ : float
        Their score.
    stolp_indices_ : ndarray of shape (n_stolps,)
        The training rows kept as stolps.
    """

    _criterion: ClassVar[str] = "stolp_similarity"
    _granules: ClassVar[bool] = False

    def __init__(
        self,
        *,
        min_features: int = 1,
        max_features: int = 10,
        max_rows: int = MOST_SEARCH_ROWS,
        random_state: Seed = 0,
    ) -> None:
        self.min_features = min_features
        self.max_features = max_features
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, self.classes_, codes = labelled_rows(self, X, y)
        search = Search(
            criterion=self._criterion,
            k=1,
            min_features=self.min_features,
            max_features=self.max_features,
            granules=self._granules,
        )
        ranked = ranking(points, codes, "fisher")[:SCREENED]
        chosen = search.run(*search_rows(points, codes, self.max_rows, self.random_state), ranked)
        self.features_, self.criterion_ = np.array(chosen.features), chosen.score
        rows = stolp_candidates(codes, max(self.max_rows, MOST_STOLP_ROWS), self.random_state)
        space = StolpSpace(self._distance(), self._view(points), codes, rows)
        self._keep_stolps(points, codes, space.rows[space.stolps(0.0)])
        return self

    def explain(self) -> list[Explanation]:
        return [ChosenFeatures(self.features_.tolist()), *super().explain()]

    def _view(self, points: Floats) -> Floats:
        return points[:, self.features_]


class FRiSGrad(FRiSAgent):
    """Choose features by GRAD, for the greatest FRiS-compactness, then classify by stolps.

    Parameters and attributes are those of ``FRiSAgent``.
    """

    _criterion = "compactness"
    _granules = True


class SubsetClassifier(RivalClassifier):
    """Averages, over some sets of features, the similarity to the ``k`` nearest objects of each class."""

    k: int

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, self.classes_, self.codes_ = labelled_rows(self, X, y)
        subsets = self._search(points, self.codes_)
        self.subsets_ = [np.array(subset.features) for subset in subsets]
        self.features_, self.criterion_ = np.concatenate(self.subsets_), subsets[0].score
        self.members_ = [points[:, features] for features in self.subsets_]
        return self

    def explain(self) -> list[Explanation]:
        return [ChosenFeatures(self.features_.tolist())]

    def _search(self, points: Floats, codes: Ints) -> list[Subset]:
        raise NotImplementedError

    def _scores(self, points: Floats) -> Floats:
        return mean_similarities(points, self.subsets_, self.members_, self.codes_, self.k)


class FRiSSubspace(SubsetClassifier):
    """Find the one small set of features in which the classes lie apart, whatever their shape.

    Screening and GRAD both use the mean rival similarity Fs, so clumps and interactions are found.

    Parameters
    ----------
    k : int, default=3
        Neighbours in each class, for the criterion and for the answer.
    min_features, max_features : int, default=2 and 10
        The answer is the best set seen within these sizes. The maximum prevails if they conflict.
    max_rows : int, default=1000
        The search uses a sample of this size, drawn by ``random_state``, with a notice.

    Attributes
    ----------
    features_ : ndarray
        The chosen columns, in the order they were added.
    criterion_ : float
        Their Fs.
    """

    def __init__(
        self,
        *,
        k: int = 3,
        min_features: int = 2,
        max_features: int = 10,
        max_rows: int = MOST_SEARCH_ROWS,
        random_state: Seed = 0,
    ) -> None:
        self.k = k
        self.min_features = min_features
        self.max_features = max_features
        self.max_rows = max_rows
        self.random_state = random_state

    def _search(self, points: Floats, codes: Ints) -> list[Subset]:
        search = Search(
            criterion="fs",
            k=self.k,
            min_features=self.min_features,
            max_features=self.max_features,
            granules=True,
        )
        points, codes = search_rows(points, codes, self.max_rows, self.random_state)
        return [search.run(points, codes, ranking(points, codes, "fs", self.k)[:SCREENED])]


class FRiSCommittee(SubsetClassifier):
    """Several members each find a few features that no earlier member took, and their answers are averaged.

    Each runs AdDel by Fs among the 100 best remaining features by Fisher's criterion. Rank scaling suits it.

    Parameters
    ----------
    n_members : int, default=5
        Fewer are made if the features run out.
    n_features : int, default=5
        Features for each member.
    k : int, default=7
        Neighbours in each class, for the criterion and for the answer.
    max_rows, random_state
        As in ``FRiSSubspace``.

    Attributes
    ----------
    subsets_ : list of ndarray
        Each member's columns; ``features_`` joins them.
    criterion_ : float
        The first member's Fs.
    """

    def __init__(
        self,
        *,
        n_members: int = 5,
        n_features: int = 5,
        k: int = 7,
        max_rows: int = MOST_SEARCH_ROWS,
        random_state: Seed = 0,
    ) -> None:
        self.n_members = n_members
        self.n_features = n_features
        self.k = k
        self.max_rows = max_rows
        self.random_state = random_state

    def _search(self, points: Floats, codes: Ints) -> list[Subset]:
        check_scalar(self.n_members, "n_members", Integral, min_val=1)
        ranked = ranking(points, codes, "fisher")
        points, codes = search_rows(points, codes, self.max_rows, self.random_state)
        return committee_subsets(points, codes, ranked, self.n_members, self.n_features, self.k)


def committee_subsets(
    points: Floats, codes: Ints, ranked: Ints, members: int, size: int, k: int
) -> list[Subset]:
    search = Search(criterion="fs", k=k, min_features=size, max_features=size)
    subsets: list[Subset] = []
    while len(subsets) < members and len(ranked):
        subsets.append(search.run(points, codes, ranked[:SCREENED]))
        ranked = ranked[~np.isin(ranked, subsets[-1].features)]
    return subsets


def mean_similarities(
    points: Floats, subsets: Sequence[Ints], members: Sequence[Floats], codes: Ints, k: int
) -> Floats:
    """Each point's similarity with each class, averaged over feature sets and the training rows in them."""
    distances = (
        class_distances(Distance(), points[:, features], known, codes, k)
        for features, known in zip(subsets, members, strict=True)
    )
    return np.mean([class_similarities(each) for each in distances], axis=0)
