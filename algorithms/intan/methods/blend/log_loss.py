"""The log loss, for a blend. Two classes have one output, the log odds of the second; more have one each."""

import numpy as np
from scipy.special import expit

from intan.arrays import Floats

NEWTON_STEPS = 8
LEAST_SLOPE = 0.01  # Per standard deviation of the scores.
SLOPE_PULL = 0.05
DAMPING = 0.1


def as_outputs(by_class: Floats) -> Floats:
    """From one score for each class, in the last axis."""
    return by_class[..., 1:] - by_class[..., :1] if by_class.shape[-1] == 2 else by_class


def by_class(expected: Floats) -> Floats:
    return np.concatenate([1 - expected, expected], axis=-1) if expected.shape[-1] == 1 else expected


def _total(values: Floats) -> Floats:
    return values @ np.ones(values.shape[-1])  # Many times quicker than a sum along a short axis.


def _powers(scores: Floats) -> tuple[Floats, Floats]:
    centred = (scores - _total(scores)[..., None] / scores.shape[-1]).clip(-500, 500)
    return centred, np.exp(centred)


class LogLoss:
    def expected(self, scores: Floats) -> Floats:
        if scores.shape[-1] == 1:
            return expit(scores)
        powers = _powers(scores)[1]
        return powers / _total(powers)[..., None]

    def curvatures(self, expected: Floats) -> Floats:
        return expected * (1 - expected)

    def losses(self, scores: Floats, targets: Floats) -> Floats:
        if scores.shape[-1] == 1:
            return (np.logaddexp(0, scores) - targets * scores)[..., 0]
        centred, powers = _powers(scores)
        return np.log(_total(powers)) - _total(targets * centred)

    def constant(self, targets: Floats, weights: Floats) -> Floats:
        return as_outputs(np.log(weights @ by_class(targets)))

    def softened(self, targets: Floats, objects: float) -> Floats:
        """So that a few right answers never promise certainty."""
        return (targets * objects + 2 / max(targets.shape[1], 2)) / (objects + 2)

    def calibration(self, scores: Floats, targets: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Newton's method, for all variants at once."""
        variants, _, outputs = scores.shape
        means = weights @ scores / weights.sum()
        terms = scores - means[:, None]
        if outputs > 1:
            terms -= _total(terms)[..., None] / outputs
        spreads = np.sqrt((terms**2).mean(axis=(1, 2))) + 1e-6
        terms /= spreads[:, None, None]
        slopes, offsets = np.zeros(variants), np.tile(self.constant(targets, weights), (variants, 1))
        hessian, diagonal = np.empty((variants, outputs + 1, outputs + 1)), np.arange(1, outputs + 1)
        for _ in range(NEWTON_STEPS):
            chances = self.expected(slopes[:, None, None] * terms + offsets[:, None])
            turned = chances * (terms - _total(chances * terms)[..., None])
            hessian[:, 0, 0] = _total(turned * terms) @ weights + SLOPE_PULL
            hessian[:, 0, 1:] = hessian[:, 1:, 0] = weights @ turned
            hessian[:, 1:, 1:] = -(chances * weights[:, None]).swapaxes(1, 2) @ chances
            hessian[:, diagonal, diagonal] += weights @ chances + DAMPING
            misses = targets - chances
            pulls = np.column_stack(
                [_total(misses * terms) @ weights + SLOPE_PULL * (1 - slopes), weights @ misses]
            )
            step = np.linalg.solve(hessian, pulls[..., None])[..., 0]
            step /= np.maximum(np.abs(step[:, :1]) / (1 + slopes[:, None]), 1)  # A full one may overshoot.
            slopes, offsets = np.maximum(slopes + step[:, 0], LEAST_SLOPE), offsets + step[:, 1:]
        slopes /= spreads
        return slopes, offsets - slopes[:, None] * means

    def chance_difference(self, total: float, objects: float) -> float:
        return float(np.sqrt(total + 1))
