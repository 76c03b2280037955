"""Auto and early-stopped boosting: which members a table gets, and the blend as a classifier."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_consistent_length, check_random_state

from intan.arrays import Floats, Ints, Seed
from intan.messages import Phrase, phrase
from intan.methods.base import ProbabilisticClassifier
from intan.methods.blend.boosting import BoostedTrees
from intan.methods.blend.class_members import (
    MOST_NEWTON_WEIGHTS,
    Logistic,
    Quadratic,
    Rival,
    SupportVectors,
    VotingTrees,
)
from intan.methods.blend.log_loss import LogLoss, as_outputs, by_class
from intan.methods.blend.stacking import Member, TrainingSet, Voter, blended
from intan.methods.blend.trees import Trees
from intan.methods.explanations import Explanation
from intan.methods.fris.auto import members as fris
from intan.methods.selection.search import SCREENED
from intan.methods.training import InnerSplits, labelled_rows, training_sample, usable_splits, within
from intan.notices import notify

MOST_ROWS = 300_000
MOST_CELLS = 20_000_000
FEW_ROWS = 200  # Up to here a FRiS search is quick, and finds what trees have too few rows for.
MANY_ROWS = 3000
KERNEL_ROWS = 2500

ON_SAMPLE = phrase("blend_on_sample", "To save time and memory it learnt from a sample of {limit} rows.")
BOOSTED = phrase("member_boosted", "Boosted trees")
EXTRA_TREES = phrase("member_extra_trees", "Extra trees")
BROAD_SVM = phrase("member_broad_svm", "SVM with a broad kernel")
NARROW_SVM = phrase("member_narrow_svm", "SVM with a narrow kernel")
LOGISTIC = phrase("member_logistic", "Logistic regression")
UNSKEWED_LOGISTIC = phrase("member_unskewed_logistic", "Logistic regression on unskewed features")
QUADRATIC = phrase("member_quadratic", "Quadratic discriminant")
EVEN_RIDGE = phrase("member_even_ridge", "Ridge regression")
WEIGHTED_RIDGE = phrase("member_weighted_ridge", "Ridge regression on weighted features")
CURVED_RIDGE = phrase("member_curved_ridge", "Kernel ridge regression")
COMMITTEE = phrase("member_committee", "FRiS-Committee")
SUBSPACE = phrase("member_subspace", "FRiS-Subspace")


def affordable_rows(points: Floats, strata: Ints, seed: int) -> Ints:
    limit = min(MOST_ROWS, max(MOST_CELLS // points.shape[1], MANY_ROWS))
    if len(points) > limit:
        notify(ON_SAMPLE(limit=limit))
    return training_sample(strata, limit, seed)


def usual_depth(rows: int) -> int:
    return 4 if rows < MANY_ROWS else 6 if rows < 50_000 else 8


class _Blending(ProbabilisticClassifier):
    random_state: Seed

    def _members(self, training: TrainingSet) -> list[Member]:
        raise NotImplementedError

    def fit(
        self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, splits: InnerSplits | None = None
    ) -> Self:
        """``splits`` lists the inner training and held-out rows. By default they keep ``groups`` whole."""
        points, self.classes_, codes = labelled_rows(self, X, y)
        check_consistent_length(codes, groups)
        seed = int(check_random_state(self.random_state).randint(2**31))
        splits, sizes = usable_splits(splits, codes, seed, groups), np.bincount(codes)
        objects = len(codes) if groups is None else len(np.unique(groups))
        independence = np.sqrt(objects / len(codes))  # A group is worth between one object and all its rows.
        if len(rows := affordable_rows(points, codes, seed)) < len(codes):
            points, codes = points[rows], codes[rows]
            splits = usable_splits(within(splits, rows), codes, seed)
        # Halfway to equal classes: a rare one is heard, and its few rows do not rule.
        weights = np.bincount(codes)[codes] ** -0.5
        members = np.eye(len(sizes))[codes]
        targets = members[:, 1:] if len(sizes) == 2 else members
        training = TrainingSet(
            points, targets, weights / weights.mean(), codes, splits, LogLoss(), seed, independence
        )
        self.blend_ = blended(training, self._members(training))
        self.shift_ = as_outputs(np.log(sizes / (weights @ members)))  # Back to the classes' real shares.
        return self

    def _scores(self, points: Floats) -> Floats:
        return by_class(LogLoss().expected(self.blend_.scores(points) + self.shift_))

    def explain(self) -> list[Explanation]:
        return self.blend_.explain()


class AutoClassifier(_Blending):
    """Blend trees, kernels, linear and FRiS members by how well they predict held-out rows together.

    The table's shape decides which members are tried, and on how many rows. The probabilities are calibrated
    on the held-out rows, for classes as common as in training. It scales the features itself.

    Attributes
    ----------
    blend_ : Blend
        ``blend_.tried`` lists each member's share.
    """

    def __init__(self, *, random_state: Seed = 0) -> None:
        self.random_state = random_state

    def _members(self, training: TrainingSet) -> list[Member]:
        (rows, columns), outputs = training.X.shape, training.targets.shape[1]
        wide, seed = columns > max(rows, 100), training.seed

        def rival(title: Phrase, train: Callable[..., Sequence[Voter]], **settings: Any) -> Member:
            return Rival(title, "short_tailed", MANY_ROWS, train=partial(train, **settings))

        members = [
            rival(EVEN_RIDGE, fris.even_ridge),
            rival(CURVED_RIDGE, fris.curved_ridges, landmarks=300, seed=seed),
            VotingTrees(EXTRA_TREES, most_rows=min(max(500_000 // outputs, MANY_ROWS), 20_000)),
        ]
        if rows <= FEW_ROWS or wide:
            members += [
                rival(WEIGHTED_RIDGE, fris.weighted_ridge),
                rival(COMMITTEE, fris.committee, search_rows=FEW_ROWS, seed=seed),
            ]
        if rows <= FEW_ROWS or wide or np.count_nonzero(training.views.flag_spread == 0) > rows / 5:
            searched = 90 if 50 < columns <= SCREENED else FEW_ROWS  # Trying all pairs of so many is slow.
            members.append(rival(SUBSPACE, fris.subspace, search_rows=searched, seed=seed))
        if rows > FEW_ROWS or not wide:
            members.append(_boosted(training))
        if not wide:
            members.append(Logistic(UNSKEWED_LOGISTIC, most_rows=50_000, strengths=(0.03, 1)))
            if columns * outputs <= MOST_NEWTON_WEIGHTS:
                members.append(Logistic(LOGISTIC, "standard", 50_000, strengths=(10, 10_000)))
            if columns <= 100:
                members.append(Quadratic(QUADRATIC, most_rows=50_000))
        if not wide and rows <= 10 * KERNEL_ROWS and outputs <= 30:
            members.append(SupportVectors(BROAD_SVM, most_rows=KERNEL_ROWS, sharpness=0.6, strengths=(1, 16)))
            if columns <= 100:
                members.append(SupportVectors(NARROW_SVM, most_rows=KERNEL_ROWS, sharpness=3, strengths=(4,)))
        return members


class BoostingClassifier(_Blending):
    """Gradient boosting with as many trees as lower the loss on held-out rows, and calibrated on those.

    Parameters
    ----------
    max_depth, learning_rate : optional
        By default they grow with the number of rows, from 4 and 0.1.
    max_iter : int, default=500
        The most trees.
    """

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        learning_rate: float | None = None,
        max_iter: int = 500,
        random_state: Seed = 0,
    ) -> None:
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.random_state = random_state

    def _members(self, training: TrainingSet) -> list[Member]:
        usual = _boosted(training)
        depth, rate = self.max_depth or usual.depth, self.learning_rate or usual.rate
        return [replace(usual, depth=depth, rate=rate, rounds=self.max_iter)]

    @property
    def n_iter_(self) -> int:
        return len(cast(Trees, self.blend_.votes[0].voter).roots)


def _boosted(training: TrainingSet) -> BoostedTrees:
    rows, outputs = training.targets.shape
    rate = (0.1 if rows < MANY_ROWS else 0.15) * (1 if outputs == 1 else 1.5)
    hurry = 1 if rows * outputs < 100_000 and training.X.shape[1] <= 200 else 2
    rate, rounds = rate * hurry**0.5, 200 // hurry
    most_rows = 3 * MOST_ROWS // (outputs + 2)
    return BoostedTrees(BOOSTED, most_rows=most_rows, depth=usual_depth(rows), rate=rate, rounds=rounds)
