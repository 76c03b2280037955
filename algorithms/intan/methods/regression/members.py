"""The squared loss, and the members that a blend has only for numbers."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

from intan.arrays import Floats, Ints
from intan.methods.blend.stacking import Member, TrainingSet, Voter
from intan.methods.regression.base import TargetScale
from intan.methods.regression.linear import Lines, net_path, net_penalties, ridge_path

SLOPES = (0.01, 1.5)
SLOPE_PULL = 0.1  # Towards 1, as from a tenth of an object.
NUGGETS = (0.003, 0.03, 0.3, 3.0)
SCALE_ROWS = 350
SCALE_STEPS = 20
FEW_ROWS = 150


class SquaredLoss:
    def expected(self, scores: Floats) -> Floats:
        return scores

    def curvatures(self, expected: Floats) -> Floats:
        return np.ones_like(expected)

    def losses(self, scores: Floats, targets: Floats) -> Floats:
        return (scores - targets)[..., 0] ** 2 / 2

    def constant(self, targets: Floats, weights: Floats) -> Floats:
        return weights @ targets / weights.sum()

    def softened(self, targets: Floats, objects: float) -> Floats:
        return targets

    def calibration(self, scores: Floats, targets: Floats, weights: Floats) -> tuple[Floats, Floats]:
        means, level = weights @ scores / weights.sum(), self.constant(targets, weights)
        terms, centred = (scores - means[:, None])[..., 0], (targets - level)[:, 0]
        pull = SLOPE_PULL * (terms - centred) ** 2 @ weights / weights.sum() + 1e-12
        slopes = (((terms * centred) @ weights + pull) / (terms**2 @ weights + pull)).clip(*SLOPES)
        return slopes, level - slopes[:, None] * means

    def chance_difference(self, total: float, objects: float) -> float:
        return float(0.7 * total / np.sqrt(objects) + 1e-9)


@dataclass
class Ridge(Member):
    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        return Lines.along(ridge_path, training.seen(self.view)[rows], training.targets[rows, 0])


@dataclass
class Lasso(Member):
    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        points, scores = training.seen(self.view), training.targets[:, 0]
        path = partial(net_path, penalties=net_penalties(points, scores, 0.9)[:16], l1_ratio=0.9)
        return Lines.along(path, points[rows], scores[rows])


@dataclass(frozen=True)
class Kernels:
    points: Floats  # Scaled.
    scales: Floats
    weights: Floats  # Variants × points.
    mean: float

    def scores(self, points: Floats) -> Floats:
        return (self.weights @ _matern(_distances(self.points, points * self.scales)) + self.mean)[..., None]

    def importances(self, variant: int) -> Floats:
        return self.scales if np.ptp(self.scales) else np.zeros_like(self.scales)


@dataclass
class KernelRidge(Member):
    """With Matérn's 3/2 kernel, for several amounts of noise."""

    def _settings(self, training: TrainingSet, rows: Ints) -> tuple[Floats, Floats]:
        """The features' scales, and the variants' ratios of noise to signal."""
        width = training.X.shape[1]
        return np.full(width, 0.7 / np.sqrt(width)), np.array(NUGGETS)

    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        scales, nuggets = self._settings(training, rows)
        points, scores = training.seen(self.view)[rows] * scales, training.targets[rows, 0]
        kernel = _matern(_distances(points, points))
        weights = [cho_solve(_factor(kernel, nugget), scores - scores.mean()) for nugget in nuggets]
        return Kernels(points, scales, np.array(weights), float(scores.mean()))


@dataclass
class GaussianProcess(KernelRidge):
    """Each feature has its own scale, learnt by the marginal likelihood of a sample."""

    learnt: Floats | None = None

    def _settings(self, training: TrainingSet, rows: Ints) -> tuple[Floats, Floats]:
        # With few rows, scales that had seen the held-out ones would flatter this member.
        if self.learnt is None or len(rows) <= FEW_ROWS:
            sample = training.sample(rows, SCALE_ROWS)
            self.learnt = _likeliest(training.seen(self.view)[sample], training.targets[sample, 0])
        return self.learnt[:-1], self.learnt[-1] * np.array([0.4, 1.5])


def _distances(first: Floats, second: Floats) -> Floats:
    squares = first @ (-2 * second.T)
    squares += (first**2).sum(axis=1)[:, None]
    squares += (second**2).sum(axis=1)
    return np.sqrt(np.abs(squares, out=squares), out=squares)


def _matern(distances: Floats) -> Floats:
    return (1 + distances) * np.exp(-distances)


def _factor(kernel: Floats, nugget: float) -> tuple[Floats, bool]:
    noisy = kernel.copy()
    noisy.flat[:: len(kernel) + 1] += nugget
    return cho_factor(noisy.T, overwrite_a=True, check_finite=False)


def _likeliest(points: Floats, scores: Floats) -> Floats:
    """The scales, then the nugget. The signal's variance is solved for, and a weak prior holds the rest."""
    (count, width), scores = points.shape, scores - scores.mean()
    start = np.log(np.r_[np.full(width, 1 / np.sqrt(width)), 0.1])

    def cost(logs: Floats) -> tuple[float, Floats]:
        scaled, nugget = points * np.exp(logs[:-1]), np.exp(logs[-1])
        distances = _distances(scaled, scaled)
        fading = np.exp(-distances)
        factor = _factor((1 + distances) * fading, nugget)
        inverse = cho_solve(factor, np.eye(count), check_finite=False)
        weights = inverse @ scores
        fit = scores @ weights + 1e-9
        pulls = inverse - np.outer(weights, weights * count / fit)
        by_nugget = nugget * pulls.trace() / 2
        pulls *= fading
        by_scale = (scaled * (pulls @ scaled)).sum(axis=0) - pulls.sum(axis=1) @ scaled**2
        apart = logs - start
        value = count * np.log(fit) / 2 + np.log(factor[0].diagonal()).sum() + apart @ apart / 6
        return value / count, (np.r_[by_scale, by_nugget] + apart / 3) / count

    bounds = [(-7, 3)] * width + [(-13, 3)]
    options = {"maxfun": SCALE_STEPS, "ftol": 1e-4}
    return np.exp(minimize(cost, start, jac=True, bounds=bounds, method="L-BFGS-B", options=options).x)


@dataclass(frozen=True)
class FromLogarithms:
    voter: Voter
    logarithms: TargetScale
    plain: TargetScale

    def scores(self, points: Floats) -> Floats:
        return self.plain.scores(self.logarithms.values(self.voter.scores(points)))

    def importances(self, variant: int) -> Floats:
        return self.voter.importances(variant)


@dataclass(kw_only=True)
class InLogarithms(Member):
    """Another member, fitted to the target's logarithm and judged in its own units."""

    member: Member
    plain: TargetScale
    logged: TrainingSet | None = None

    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        values = self.plain.values(training.targets)
        values[values < 1e-12 * self.plain.spread] = 0  # What standardising has left of zeros.
        logarithms = TargetScale.of(values[:, 0], log=True)
        self.logged = self.logged or replace(training, targets=logarithms.scores(values))
        return FromLogarithms(self.member.fit(self.logged, rows), logarithms, self.plain)
