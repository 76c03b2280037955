"""How far one score, or a difference of two, may be off, whatever the measure.

An outcome's ``fold_<measure>`` holds a score for each split, which the corrected t takes. Where all
predictions make one score, ``drawn_<measure>`` holds it for each bootstrap draw; every run meets the same.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import gammaincinv, ndtr, ndtri, stdtrit

from intan.arrays import Floats
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Arrays, Measure, Outcome, Score
from intan.statistics.bootstrap import draws_for, weightings
from intan.statistics.corrected import NO_SPREAD, Estimate, estimate

ENOUGH_FOR_PERCENTILES = 500


@dataclass(frozen=True)
class Sample:
    """One or more runs' scores, higher being better, with the splits or the draws along the last axis."""

    folds: Floats
    drawn: Floats

    @classmethod
    def of(cls, measure: Measure, *runs: Arrays) -> Self:
        folds = np.array([arrays[f"fold_{measure.key}"] for arrays in runs])
        drawn = [arrays.get(f"drawn_{measure.key}") for arrays in runs]
        known = np.empty((len(runs), 0)) if any(each is None for each in drawn) else np.array(drawn, float)
        return cls(measure.sign * folds, measure.sign * known)

    @property
    def mean(self) -> Floats:
        return self.folds.mean(axis=-1)

    def __getitem__(self, runs: int | slice) -> "Sample":
        return Sample(self.folds[runs], self.drawn[runs])

    def __sub__(self, other: "Sample") -> "Sample":
        paired = self.drawn.size and other.drawn.size
        folds = self.folds - other.folds
        return Sample(folds, self.drawn - other.drawn if paired else folds[..., :0])

    def estimate(self, resampling: Resampling, measure: Measure) -> Estimate:
        least = resampling.least_spread(measure)
        if not resampling.pooled:
            return estimate(self.folds, resampling.folds, least)
        freedom = int(resampling.drawn_units.max())
        spread = np.ma.masked_invalid(self.drawn).std(axis=-1) if self.drawn.size and freedom else np.nan
        # A bootstrap of few units understates their spread, as a variance with the divisor n does.
        error = np.ma.filled(spread, np.nan) * np.sqrt(1 + 1 / max(freedom, 1)) + 0 * self.mean
        error = np.maximum(error, least / resampling.folds)
        return Estimate(self.mean, np.where(error < NO_SPREAD, np.nan, error), max(freedom, 1))


def as_score(found: Estimate) -> Score:
    mean, margin = float(found.mean), float(found.margin)
    return Score(mean) if np.isnan(margin) else Score(mean, mean - margin, mean + margin)


def with_interval(resampling: Resampling, measure: Measure, fold_scores: Floats) -> Score:
    """A pooled score gets its interval from ``bootstrapped``."""
    mean = float(fold_scores.mean())
    if resampling.pooled:
        return Score(mean)
    found = estimate(fold_scores, resampling.folds, resampling.least_spread(measure))
    margin = float(np.nan_to_num(found.margin))
    return _within(measure, mean, mean - margin, mean + margin)


def bootstrapped(
    resampling: Resampling, outcome: Outcome, measured: Callable[[Floats], Callable[[str], Floats]]
) -> Outcome:
    """With intervals for the scores of pooled predictions.

    ``measured(weights)(key)`` gives a score for each row of weights (draws × tested rows), or NaN.
    """
    units, scores = resampling.drawn_units, dict(outcome.summary.scores)
    if not resampling.pooled or resampling.plan.as_released or not units.any():
        return outcome
    batches: dict[str, list[Floats]] = {key: [] for key, score in scores.items() if score.mean is not None}
    draws = draws_for(len(units) * max(1, len(resampling.data.classes) // 2))
    for score_by in map(measured, weightings(units, draws, resampling.plan.seed)):
        for key, found in batches.items():
            found.append(score_by(key))
    arrays = dict(outcome.arrays)
    for key, found in batches.items():
        drawn = np.concatenate(found)
        arrays[f"drawn_{key}"] = drawn
        mean = float(arrays[f"fold_{key}"][0])
        scores[key] = _from_draws(resampling.measures[key], mean, drawn[np.isfinite(drawn)], units.max())
    return replace(outcome, arrays=arrays).with_summary(scores=scores)


def _from_draws(measure: Measure, mean: float, drawn: Floats, freedom: int) -> Score:
    """Percentiles, moved outwards for few units as Student's t is from the normal (Hesterberg)."""
    if len(drawn) < 2:
        return Score(mean)
    reach = stdtrit(freedom, 0.975) * np.sqrt(1 + 1 / freedom)
    if len(drawn) < ENOUGH_FOR_PERCENTILES:  # Only a large table has so few, and its scores are normal.
        return _within(measure, mean, mean - reach * drawn.std(), mean + reach * drawn.std())
    low, high = np.quantile(drawn, ndtr([-reach, reach])).tolist()
    return _within(measure, mean, min(low, mean), max(high, mean))


def widened(score: Score, low: float, high: float) -> Score:
    """A score that has an interval, with one that reaches at least so far."""
    if score.low is None or score.high is None:
        return score
    return replace(score, low=min(score.low, float(low)), high=max(score.high, float(high)))


def wilson(share: float, objects: float) -> Floats:
    """The 95% interval of a share of so many independent objects."""
    pull = ndtri(0.975) ** 2 / objects
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return np.clip((share + pull / 2 + np.array([-reach, reach])) / (1 + pull), 0, 1)


def satterthwaite(mean: float, relative_variance: float) -> Floats:
    """The 95% interval of a mean of skewed, positive losses, taken for a multiple of a chi-square."""
    shape = 1 / np.clip(relative_variance, NO_SPREAD, 1)
    return mean * shape / gammaincinv(shape, [0.975, 0.025])


def fisher(unexplained: float, relative_variance: float) -> Floats:
    """The 95% interval of R², given 1 − R². Its spread shrinks towards 0, which Fisher's z allows for."""
    low, high = 1 - satterthwaite(unexplained, relative_variance)[::-1]
    if NO_SPREAD < unexplained < 1:
        r = np.sqrt(1 - unexplained)
        z = np.arctanh(r) - ndtri(0.975) * np.sqrt(relative_variance) / (2 * r)
        low = max(low, np.tanh(z) * abs(np.tanh(z)))
    return np.array([low, high])


def _within(measure: Measure, mean: float, low: float, high: float) -> Score:
    return Score(mean, *np.clip([low, high], measure.low, measure.high).tolist())
