"""The members that tell classes apart, besides boosted trees. The strata are its classes."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier

from intan.arrays import Floats, Ints
from intan.methods.blend.log_loss import as_outputs, by_class
from intan.methods.blend.stacking import Member, TrainingSet, Voter
from intan.methods.blend.trees import ExtraTrees
from intan.methods.fris.auto.members import LinearVoter

MOST_NEWTON_WEIGHTS = 300
FEW_CLASSES = 9
VOTE_FLOOR = 0.04  # Shared among the classes: no votes is not no chance.
MARGIN_LOG_ODDS = 2.5  # Log odds at a margin of 1.
TAIL_FREEDOM = 8


@dataclass(kw_only=True)
class Logistic(Member):
    strengths: Sequence[float]  # scikit-learn's C, rising.

    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        X, codes, weights = training.seen(self.view)[rows], training.strata[rows], training.weights[rows]
        solver = (
            "newton-cholesky" if X.shape[1] * training.targets.shape[1] <= MOST_NEWTON_WEIGHTS else "lbfgs"
        )
        model = LogisticRegression(solver=solver, max_iter=30, warm_start=True)
        coefficients, offsets = [], []
        for strength in self.strengths:
            with warnings.catch_warnings(action="ignore"):  # A rough fit is judged like any other.
                model.set_params(C=strength).fit(X, codes, sample_weight=weights)
            coefficients.append(model.coef_.copy())
            offsets.append(model.intercept_.copy())
        return LinearVoter(np.array(coefficients), np.array(offsets))


@dataclass(frozen=True)
class OneVsOneSVM:
    """A kernel machine for each pair of classes. A class scores the log chance of beating all others."""

    support: Floats
    gamma: float
    coefficients: Floats  # Variants × support rows × pairs.
    offsets: Floats
    pairs: Ints  # Pairs × 2. A margin favours the first class or, if there is one pair, the second.

    def scores(self, Z: Floats) -> Floats:
        margins = _kernel(Z, self.support, self.gamma) @ self.coefficients + self.offsets[:, None]
        if len(self.pairs) == 1:
            return margins
        first, second = np.eye(self.pairs.max() + 1)[self.pairs.T]
        odds = np.exp(MARGIN_LOG_ODDS * margins.clip(-20, 20))
        return -np.log1p((1 / odds) @ first + odds @ second)

    def importances(self, variant: int) -> Floats:
        return np.zeros(self.support.shape[1])


def pair_weights(machine: SVC, pairs: Ints) -> Floats:
    """Support vectors × pairs. libsvm lists a vector's weight against each other class, in their order."""
    sides, dual = (
        np.repeat(np.arange(len(machine.classes_)), machine.n_support_)[:, None],
        machine.dual_coef_.T,
    )
    first, second = pairs.T
    return dual[:, second - 1] * (sides == first) + dual[:, first] * (sides == second)


def _kernel(first: Floats, second: Floats, gamma: float) -> Floats:
    exponents = first @ (2 * gamma * second.T)
    exponents -= gamma * (first**2).sum(axis=1)[:, None]
    exponents -= gamma * (second**2).sum(axis=1)
    return np.exp(exponents, out=exponents)


@dataclass(kw_only=True)
class SupportVectors(Member):
    sharpness: float  # 1 is scikit-learn's gamma="scale".
    strengths: Sequence[float]

    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        X, codes = training.seen(self.view)[rows], training.strata[rows]
        gamma = self.sharpness / (X.var(axis=0).sum() or 1)
        kernel, pairs = _kernel(X, X, gamma), np.array(list(combinations(range(codes.max() + 1), 2)))
        coefficients, offsets = np.zeros((len(self.strengths), len(rows), len(pairs))), []
        for own, strength in zip(coefficients, self.strengths, strict=True):
            machine = SVC(C=strength, kernel="precomputed", tol=0.01)
            machine.fit(kernel, codes, sample_weight=training.weights[rows])
            offsets.append(machine.intercept_)
            own[machine.support_] = pair_weights(machine, pairs)
        used = coefficients.any(axis=(0, 2))
        return OneVsOneSVM(X[used], gamma, coefficients[:, used], np.array(offsets), pairs)


@dataclass(frozen=True)
class StudentDensities:
    """Each class's log density under Student's t, whose long tails let no outlier decide alone."""

    centres: Floats
    whitenings: Floats

    def scores(self, Z: Floats) -> Floats:
        densities = zip(self.centres, self.whitenings, strict=True)
        squares = np.column_stack(
            [(((Z - centre) @ whitening) ** 2).sum(axis=1) for centre, whitening in densities]
        )
        heights = np.log(self.whitenings.diagonal(axis1=1, axis2=2)).sum(axis=1)
        return as_outputs(heights - (Z.shape[1] + TAIL_FREEDOM) / 2 * np.log1p(squares / TAIL_FREEDOM))[None]

    def importances(self, variant: int) -> Floats:
        return self.centres.std(axis=0)


class Quadratic(Member):
    """The fewer rows a class has, the more its shape is drawn to the common one."""

    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        X, codes = training.seen(self.view)[rows], training.strata[rows]
        classes, width = [X[codes == code] for code in range(codes.max() + 1)], X.shape[1]
        shapes = np.array([np.atleast_2d(np.cov(each.T, bias=True)) for each in classes])
        drawn = (width / (width + np.bincount(codes)))[:, None, None]
        shapes += drawn * (shapes.mean(axis=0) - shapes) + (0.003 + 0.3 * width / len(X)) * np.eye(width)
        whitenings = [
            solve_triangular(root, np.eye(width), lower=True).T for root in np.linalg.cholesky(shapes)
        ]
        return StudentDensities(np.array([each.mean(axis=0) for each in classes]), np.array(whitenings))


@dataclass(frozen=True)
class LogVotes:
    trees: Voter

    def scores(self, Z: Floats) -> Floats:
        votes = by_class(self.trees.scores(Z))
        return as_outputs(np.log(votes + VOTE_FLOOR / votes.shape[-1]))

    def importances(self, variant: int) -> Floats:
        return self.trees.importances(variant)


class VotingTrees(ExtraTrees):
    def _learner(self, training: TrainingSet) -> tuple[type, NDArray[Any]]:
        """Gini's index cuts as the indicators' squared error does, and is quicker when classes are many."""
        many = training.targets.shape[1] > FEW_CLASSES
        return (ExtraTreeClassifier, training.strata) if many else super()._learner(training)

    def _grown(self, training: TrainingSet, rows: Ints, count: int) -> Voter:
        return LogVotes(super()._grown(training, rows, count))


@dataclass(frozen=True)
class Variants:
    """Voters with a score for each class, as the variants of one."""

    voters: Sequence[Voter]
    owners: list[tuple[int, int]]  # Each variant's voter, and its number there.

    def scores(self, Z: Floats) -> Floats:
        return as_outputs(np.concatenate([voter.scores(Z) for voter in self.voters]))

    def importances(self, variant: int) -> Floats:
        voter, own = self.owners[variant]
        return self.voters[voter].importances(own)


@dataclass(kw_only=True)
class Rival(Member):
    """A member of FRiS-Auto."""

    train: Callable[[Floats, Ints], Sequence[Voter]]

    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        Z = training.seen(self.view)[rows]
        voters = self.train(Z, training.strata[rows])
        return Variants(
            voters, [(at, own) for at, each in enumerate(voters) for own in range(len(each.scores(Z[:1])))]
        )
