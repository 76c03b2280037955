"""Feature selectors that go before any classifier."""

from collections.abc import Sequence
from numbers import Integral
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_is_fitted

from intan.arrays import Floats, Ints, Mask, Seed
from intan.methods.explanations import ChosenFeatures, Explanation
from intan.methods.half_planes import criteria as half_planes
from intan.methods.selection.search import (
    MOST_SEARCH_ROWS,
    SCREENED,
    Search,
    Subset,
    best_first,
    ranking,
    search_rows,
    single_scores,
)
from intan.methods.training import labelled_rows

MOST_RANKED = 50
_HALF_PLANE_CRITERIA = {
    "interval": half_planes.interval,
    "density": lambda X, first: 1 - half_planes.density(X, first),
}


class Selector(SelectorMixin, BaseEstimator):
    """Keeps ``features_``, which always include the columns ``keep``; ``criterion_`` is their score."""

    keep: Sequence[int] | None
    feature_of: Sequence[int] | None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, _, codes = labelled_rows(self, X, y)
        keep = [] if self.keep is None else list(dict.fromkeys(self.keep))
        for column in keep:
            check_scalar(column, "keep", Integral, min_val=0, max_val=points.shape[1] - 1)
        chosen = self._choose(points, codes, keep)
        self.features_, self.criterion_ = np.array(chosen.features), chosen.score
        return self

    def explain(self) -> list[Explanation]:
        return [ChosenFeatures(self.features_.tolist())]

    def _choose(self, points: Floats, codes: Ints, keep: list[int]) -> Subset:
        raise NotImplementedError

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.features_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class SingleFeatureSelector(Selector):
    """Keeps the features with the best ``scores_``; ``criterion_`` is the mean of theirs."""

    n_features: int | None

    def explain(self) -> list[Explanation]:
        return [ChosenFeatures(self.features_.tolist(), self.scores_[self.features_].tolist())]

    def _choose(self, points: Floats, codes: Ints, keep: list[int]) -> Subset:
        if self.n_features is not None:
            check_scalar(self.n_features, "n_features", Integral, min_val=1)
        feature_of = np.arange(points.shape[1]) if self.feature_of is None else np.array(self.feature_of)
        wanted = self.n_features or min(MOST_RANKED, (len(np.unique(feature_of)) + 1) // 2)
        self.scores_ = self._scores(points, codes)
        ranked = np.array(list(dict.fromkeys(keep + best_first(points, self.scores_).tolist())))
        leading = list(dict.fromkeys(feature_of[ranked].tolist()))[: max(wanted, len(set(feature_of[keep])))]
        features = ranked[np.isin(feature_of[ranked], leading)].tolist()
        features.sort(key=lambda feature: -self.scores_[feature])
        return Subset(features, float(self.scores_[features].mean()))

    def _scores(self, points: Floats, codes: Ints) -> Floats:
        raise NotImplementedError


class AnovaSelector(SingleFeatureSelector):
    """Keep the features whose class means differ most, by the F statistic of one-way ANOVA.

    Time is O(m·N). Features are judged singly, so interactions such as XOR go unseen.

    Parameters
    ----------
    n_features : int, optional
        How many to keep; by default half of them, and at most 50. Ties go to the earlier column.
    keep : sequence of int, optional
        Columns kept whatever their score. They count towards ``n_features``.
    feature_of : sequence of int, optional
        The feature behind each column. A category's indicators count as one, and are kept together.

    Examples
    --------
    >>> AnovaSelector(n_features=1).fit([[1, 0], [2, 1], [2, 8], [1, 9]], [0, 0, 1, 1]).get_support()
    array([False,  True])
    """

    def __init__(
        self,
        *,
        n_features: int | None = None,
        keep: Sequence[int] | None = None,
        feature_of: Sequence[int] | None = None,
    ) -> None:
        self.n_features = n_features
        self.keep = keep
        self.feature_of = feature_of

    def _scores(self, points: Floats, codes: Ints) -> Floats:
        classes = codes.max() + 1
        return single_scores(points, codes, "fisher") * max(len(codes) - classes, 1) / (classes - 1)


class RankSelector(SingleFeatureSelector):
    """Keep the features that score best alone, by any criterion.

    Parameters
    ----------
    criterion : str, default="fs"
        One of ``intan.methods.selection.criteria``, or "interval" or "density", whose score is 1 − density.
    k : int, default=3
        Neighbours in each class, for "fs".
    max_rows : int, default=1000
        Criteria that compare all pairs of objects use a sample of this size, drawn by ``random_state``.
    n_features, keep, feature_of
        As in ``AnovaSelector``.
    """

    def __init__(
        self,
        *,
        criterion: str = "fs",
        k: int = 3,
        n_features: int | None = None,
        keep: Sequence[int] | None = None,
        feature_of: Sequence[int] | None = None,
        max_rows: int = MOST_SEARCH_ROWS,
        random_state: Seed = 0,
    ) -> None:
        self.criterion = criterion
        self.k = k
        self.n_features = n_features
        self.keep = keep
        self.feature_of = feature_of
        self.max_rows = max_rows
        self.random_state = random_state

    def _scores(self, points: Floats, codes: Ints) -> Floats:
        check_scalar(self.k, "k", Integral, min_val=1)
        if self.criterion in _HALF_PLANE_CRITERIA:
            return half_planes.over_class_pairs(_HALF_PLANE_CRITERIA[self.criterion], points, codes)
        if self.criterion != "fisher":
            points, codes = search_rows(points, codes, self.max_rows, self.random_state)
        return single_scores(points, codes, self.criterion, self.k)


class AdDelSelector(Selector):
    """Search for features that work well together: add the best three, drop the worst one, and repeat.

    A step costs O(m²·k) for each candidate, whatever the size of the set.

    Parameters
    ----------
    criterion : str, default="fs"
        One of ``intan.methods.selection.criteria``; ``k`` is the number of neighbours for "fs".
    min_features, max_features : int, default=2 and 10
        The answer is the best set seen within these sizes. The maximum prevails if they conflict.
    screen : {"fs", "fisher"}, default="fs"
        Ranks the features singly; the best ``n_screened`` enter the search.
    feature_of : sequence of int, optional
        The feature behind each column, so that a category's indicators count as one.
    keep, max_rows, random_state
        As in ``RankSelector``.

    Attributes
    ----------
    features_ : ndarray
        The chosen columns, in the order they were added.
    criterion_ : float
        Their score.
    """

    _granules: ClassVar[bool] = False

    def __init__(
        self,
        *,
        criterion: str = "fs",
        k: int = 3,
        min_features: int = 2,
        max_features: int = 10,
        screen: str = "fs",
        n_screened: int = SCREENED,
        keep: Sequence[int] | None = None,
        feature_of: Sequence[int] | None = None,
        max_rows: int = MOST_SEARCH_ROWS,
        random_state: Seed = 0,
    ) -> None:
        self.criterion = criterion
        self.k = k
        self.min_features = min_features
        self.max_features = max_features
        self.screen = screen
        self.n_screened = n_screened
        self.keep = keep
        self.feature_of = feature_of
        self.max_rows = max_rows
        self.random_state = random_state

    def _choose(self, points: Floats, codes: Ints, keep: list[int]) -> Subset:
        check_scalar(self.n_screened, "n_screened", Integral, min_val=1)
        search = Search(
            criterion=self.criterion,
            k=self.k,
            min_features=self.min_features,
            max_features=self.max_features,
            granules=self._granules,
        )
        points, codes = search_rows(points, codes, self.max_rows, self.random_state)
        ranked = ranking(points, codes, self.screen, self.k)
        return search.run(
            points, codes, ranked[: max(self.n_screened, self.max_features)], keep, self.feature_of
        )


class GradSelector(AdDelSelector):
    """AdDel that may also add a granule, a good pair or triple, in one step.

    It finds features that matter only jointly, if they rank among the best 30 alone.
    Parameters and attributes are those of ``AdDelSelector``.
    """

    _granules = True
