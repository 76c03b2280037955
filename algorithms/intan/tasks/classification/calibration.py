"""From a method's scores to probabilities that come true."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from intan.arrays import Floats, Ints

FLOOR = 0.04  # Shared among the classes and added to stated chances: no votes is not no chance.
NEARLY_EVEN = 0.02  # The squared unevenness of classes split 55 to 45.
FLATTEST = 0.02  # The least slope, per standard deviation of the scores. Above 0, it keeps their order.
SLOPE_SPREAD = 5.0
PLAIN_BIAS = 3.0  # Standard errors by which a class's count must be missed to show a bias among even classes.
MOST_CELLS = 400_000


@dataclass(frozen=True)
class Calibrator:
    """softmax(slope · evidence + offsets): Platt's scaling, for any number of classes.

    The evidence is the scores, or their logarithms if they are chances, or else a mark at the answer given.
    """

    chances: bool
    slope: float
    offsets: Floats  # Minus infinity for a class that training lacked.
    floor: float = 0.0

    @classmethod
    def trusting(cls, priors: Floats, *, chances: bool) -> Self:
        """With nothing to learn from: chances stand as stated, and scores are taken for log-likelihoods."""
        with np.errstate(divide="ignore"):
            return cls(chances, 1.0, np.log(np.sign(priors) if chances else priors))

    @classmethod
    def learnt(
        cls,
        truth: Ints,
        predicted: Ints,
        scores: Floats | None,
        priors: Floats,
        *,
        chances: bool,
        objects: int,
    ) -> Self:
        """From answers for held-out rows, which stand for so many independent ``objects``."""
        start = replace(cls.trusting(priors, chances=chances), floor=FLOOR / np.count_nonzero(priors))
        present = priors > 0
        rows = np.flatnonzero(present[truth])
        rows = np.random.default_rng(0).permutation(rows)[: max(MOST_CELLS // len(priors), 1)]
        evidence = start._evidence(predicted[rows], None if scores is None else scores[rows])[:, present]
        members = truth[rows, None] == np.flatnonzero(present)
        slope, found = _fitted(evidence, members, priors[present], min(objects, len(rows)))
        offsets = np.full(len(priors), -np.inf)
        offsets[present] = found
        return replace(start, slope=slope, offsets=offsets)

    def probabilities(self, predicted: Ints, scores: Floats | None) -> Floats:
        """For each row of what ``training.predict_with_scores`` gave."""
        return softmax(self.slope * self._evidence(predicted, scores) + self.offsets, axis=1)

    def _evidence(self, predicted: Ints, scores: Floats | None) -> Floats:
        if scores is None:
            return (predicted[:, None] == np.arange(len(self.offsets))).astype(np.float64)
        scores = scores.astype(np.float64)
        return np.log(np.maximum(scores + self.floor, np.finfo(float).tiny)) if self.chances else scores


def _fitted(evidence: Floats, members: Floats, priors: Floats, objects: int) -> tuple[float, Floats]:
    """The likeliest slope and offsets.

    A method leans to the larger classes, so the offsets are as free as the classes are uneven. Among even
    classes they stay equal, and the likeliest class is the method's own answer, unless it is plainly biased.
    """
    evidence = evidence - evidence.mean(axis=1, keepdims=True)
    uneven = np.log(priors) - np.log(priors).mean()
    counts = members.sum(axis=0)
    midpoint = (members.T @ evidence)[counts > 0].T @ (1 / counts[counts > 0]) / np.count_nonzero(counts)
    lean = uneven * (midpoint @ uneven) / (uneven @ uneven + NEARLY_EVEN)
    unit = float((evidence - lean).std()) or 1.0  # Methods score on very different scales.
    terms = (evidence - lean) / unit
    target = (members * objects + 2 * priors) / (objects + 2)  # A few right answers promise no certainty.
    weight = objects / len(terms)

    def likeliest(freedom: float) -> tuple[float, Floats]:
        spreads = np.r_[SLOPE_SPREAD, np.ones(len(priors))]

        def loss(point: Floats) -> tuple[float, Floats]:
            logs = log_softmax(point[0] * terms + uneven + freedom * point[1:], axis=1)
            excess = weight * (np.exp(logs) - target)
            gradient = np.r_[np.vdot(excess, terms), freedom * excess.sum(axis=0)] + point / spreads**2
            return -weight * np.vdot(target, logs) + ((point / spreads) ** 2).sum() / 2, gradient

        bounds = [(FLATTEST, None), *[(None, None)] * len(priors)]
        start = np.r_[1.0, np.zeros(len(priors))]
        point = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-7).x
        return float(point[0]), uneven + freedom * point[1:]

    slope, offsets = likeliest(float(uneven.std()))
    stated = softmax(slope * terms + offsets, axis=1)
    missed, variance = weight * (stated - target).sum(axis=0), weight * (stated * (1 - stated)).sum(axis=0)
    if (missed**2 > PLAIN_BIAS**2 * variance).any():
        slope, offsets = likeliest(1.0)
    return slope / unit, offsets - slope * lean / unit
