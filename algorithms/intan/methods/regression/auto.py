"""Auto and early-stopped boosting for numbers: which members a table gets."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from sklearn.utils import check_random_state

from intan.arrays import Floats, Seed
from intan.messages import Phrase, phrase
from intan.methods.blend import classifier as usual
from intan.methods.blend.boosting import BoostedTrees
from intan.methods.blend.stacking import Blend, Member, TrainingSet, blended
from intan.methods.blend.trees import ExtraTrees, Trees
from intan.methods.explanations import Explanation
from intan.methods.regression.base import Regressor
from intan.methods.regression.members import (
    GaussianProcess,
    InLogarithms,
    KernelRidge,
    Lasso,
    Ridge,
    SquaredLoss,
)
from intan.methods.training import InnerSplits, within

KERNEL_ROWS = 2000
MOST_SCALES = 40
SLOW_CELLS = 200_000  # Up to here, boosting can afford small steps.
SKEWED = 1.0

UNSKEWED_RIDGE = phrase("member_unskewed_ridge", "Ridge regression on unskewed features")
LASSO = phrase("member_lasso", "Lasso")
SHALLOW = phrase("member_shallow_boosted", "Boosted shallow trees")
PROCESS = phrase("member_process", "Gaussian process")
LOG_RIDGE = phrase("member_log_ridge", "Ridge regression of logarithms")
LOG_PROCESS = phrase("member_log_process", "Gaussian process of logarithms")


@dataclass(frozen=True)
class Blended:
    blend: Blend

    def predict(self, points: Floats) -> Floats:
        return self.blend.scores(points)[:, 0]

    def explain(self) -> list[Explanation]:
        return self.blend.explain()


class _Blending(Regressor):
    random_state: Seed

    def _members(self, training: TrainingSet) -> list[Member]:
        raise NotImplementedError

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Blended:
        seed = int(check_random_state(self.random_state).randint(2**31))
        strata = np.zeros(len(points), np.intp)
        if len(rows := usual.affordable_rows(points, strata, seed)) < len(points):
            points, scores, strata, splits = points[rows], scores[rows], strata[rows], within(splits, rows)
        training = TrainingSet(
            points, scores[:, None], np.ones(len(points)), strata, splits, SquaredLoss(), seed
        )
        return Blended(blended(training, self._members(training)))


class AutoRegressor(_Blending):
    """Blend trees, kernels and lines by how well they predict held-out rows together.

    The table's shape decides which members are tried. For a skewed target without negative values, some are
    also fitted to its logarithm. It scales the features itself.
    """

    def __init__(self, *, random_state: Seed = 0) -> None:
        self.random_state = random_state

    def _members(self, training: TrainingSet) -> list[Member]:
        rows, columns = training.X.shape
        wide = columns > max(rows, 100)
        members: list[Member] = [
            Ridge(usual.EVEN_RIDGE, "standard", 100_000),
            Ridge(UNSKEWED_RIDGE, most_rows=100_000),
            ExtraTrees(usual.EXTRA_TREES, most_rows=40_000, thinning=1 if columns <= 30 else 2),
            KernelRidge(usual.CURVED_RIDGE, most_rows=KERNEL_ROWS),
            _boosted(training, SHALLOW, 3),
        ]
        if columns > 5:
            members.append(Lasso(LASSO, "standard", 20_000))
        if rows > usual.FEW_ROWS and not wide:
            deep = _boosted(training, usual.BOOSTED, 6 if rows < 20_000 else 8)
            slow = rows * columns < SLOW_CELLS
            members.append(replace(deep, rate=deep.rate / 2, rounds=700, thorough=True) if slow else deep)
        logged: list[Member] = [Ridge(LOG_RIDGE, most_rows=100_000)]
        if columns <= min(MOST_SCALES, rows / 3):
            members.append(GaussianProcess(PROCESS, "short_tailed", KERNEL_ROWS))
            logged.append(GaussianProcess(LOG_PROCESS, most_rows=KERNEL_ROWS))
        lowest = self.scale_.values(training.targets.min()) / self.scale_.spread
        if lowest > -1e-12 and np.mean(training.targets**3) > SKEWED:
            members += [
                InLogarithms(each.title, each.view, each.most_rows, member=each, plain=self.scale_)
                for each in logged
            ]
        return members


class BoostingRegressor(_Blending):
    """Gradient boosting with as many trees, up to ``max_iter``, as lower the error on held-out rows."""

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        learning_rate: float | None = None,
        max_iter: int = 500,
        log_target: bool = False,
        random_state: Seed = 0,
    ) -> None:
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.log_target = log_target
        self.random_state = random_state

    def _members(self, training: TrainingSet) -> list[Member]:
        trees = _boosted(training, usual.BOOSTED, self.max_depth or usual.usual_depth(len(training.X)))
        return [replace(trees, rate=self.learning_rate or trees.rate, rounds=self.max_iter)]

    @property
    def n_iter_(self) -> int:
        return len(cast(Trees, self.model_.blend.votes[0].voter).roots)


def _boosted(training: TrainingSet, title: Phrase, depth: int) -> BoostedTrees:
    rate = 0.1 if len(training.X) < usual.MANY_ROWS else 0.15
    return BoostedTrees(title, most_rows=usual.MOST_ROWS, depth=depth, rate=rate, rounds=400)
