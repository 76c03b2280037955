"""Which differences between methods are real, and how much of the leader's score is luck."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from intan.arrays import Floats, Ints
from intan.evaluation.intervals import Sample, as_score
from intan.evaluation.resampling import IN_FULL, Resampling
from intan.evaluation.results import (
    Conclusion,
    Drawn,
    Judgement,
    Measure,
    Optimism,
    Pair,
    Pairwise,
    Result,
    Score,
    Verdict,
)
from intan.statistics.corrected import SIGNIFICANT, SURE, Estimate, estimate, holm
from intan.statistics.resampled import scores_of_choosing

ENOUGH_SPLITS = 25  # The default plan's. More add little power.
MOST_IN_TABLE = 20
DRAWS, FEWEST_DRAWS = 1000, 100
BOOTSTRAP_WORK = 1e8  # Cells of weights that may be gone through, about a third of a second.


@dataclass(frozen=True)
class Guessing:
    """A measure by which to test against guessing, and what guessing scores in it if that is known."""

    measure: Measure
    score: float | None = None
    error: float = 0.0  # The standard deviation of one fixed model's score on tested rows that are noise.


@dataclass(frozen=True)
class Standings:
    """The finished runs on one table. A method meets the first of ``guessing`` that it has a score in."""

    resampling: Resampling
    results: Sequence[Result]
    guessing: Sequence[Guessing] = ()  # By default, the plan's measure.

    @property
    def measure(self) -> Measure:
        return self.resampling.measure

    @cached_property
    def scored(self) -> list[Result]:
        """Best first. A run whose measure is undefined is outside all tests."""
        scored = [result for result in self.results if _has(result, self.measure)]
        return sorted(scored, key=lambda result: -round(_sample(self.measure, result).mean[0], 12))

    @property
    def ranked(self) -> list[Result]:
        return self.scored + [result for result in self.results if not _has(result, self.measure)]

    @cached_property
    def methods(self) -> list[Result]:
        return [result for result in self.scored if not result.candidate.entry.is_baseline]

    @cached_property
    def baseline(self) -> Result | None:
        return next((result for result in self.scored if result.candidate.entry.is_baseline), None)

    @property
    def negligible(self) -> float:
        """For a measure in the target's units, the plan gives it as a share of the baseline's error."""
        scale = abs(_sample(self.measure, self.baseline or self.scored[-1]).mean[0])
        return self.resampling.plan.equivalence * (float(scale) if self.measure.in_units else 1)

    @property
    def differences(self) -> dict[int, Score]:
        """Each score minus the leader's, in the measure's own direction."""
        return {
            each.run_id: as_score(self.lead(*(each, self.scored[0])[:: self.measure.sign]))
            for each in self.scored[1:]
        }

    def conclusion(self, verdict: Verdict, chance: float | None, findings: object) -> Conclusion:
        ranking, by_task = (
            [result.run_id for result in self.ranked],
            {str(self.resampling.plan.task): findings},
        )
        return Conclusion(verdict, self.measure.key, ranking, self.differences, chance, by_task)

    def spoken_of(self, verdict: Verdict) -> dict[str, Score]:
        """The scores of the recommended method, or else of the leader."""
        named = (each for each in self.methods if each.run_id == verdict.recommended)
        return next(named, self.methods[0]).outcome.summary.scores

    def lead(self, first: Result, second: Result) -> Estimate:
        both = _sample(self.measure, first, second)
        return (both[0] - both[1]).estimate(self.resampling, self.measure)

    @cached_property
    def pairwise(self) -> Pairwise | None:
        """``None`` where no test applies."""
        if not self.methods or (
            self.resampling.pooled and not _sample(self.measure, *self.methods).drawn.size
        ):
            return None
        against = self._against_guessing(self.baseline) if self.baseline else []
        data, signal = self.resampling.data, self.guess(self.methods[0]).measure.key
        drawn: Drawn = (
            "stretches" if data.order is not None else "objects" if data.groups is None else "groups"
        )
        return Pairwise(
            self._among(), against, signal, self.negligible, drawn if self.resampling.pooled else None
        )

    @cached_property
    def has_winner(self) -> bool:
        """That the leader beats them all is one claim that needs every pair to hold, so none is adjusted."""
        rivals = self._rivals
        p = self._adjusted[: len(rivals.mean)] if self.resampling.plan.as_released else rivals.p
        return bool(((p < SIGNIFICANT) & (rivals.chances(self.negligible)[1] < SURE)).all())

    @cached_property
    def in_the_running(self) -> list[Result]:
        """The leader and, unless it wins, all that it does not beat at a one-sided 5% / (methods − 1)."""
        if self.has_winner:
            return self.methods[:1]
        rivals, count = self._rivals, len(self.methods) - 1
        beaten = rivals.p < SIGNIFICANT * min(1, 2 / count)
        if self.resampling.plan.as_released:
            beaten = self._adjusted[:count] < SIGNIFICANT
        beaten &= rivals.chances(self.negligible)[1] < SURE
        return [each for each, out in zip(self.methods, [False, *beaten], strict=True) if not out]

    @cached_property
    def _every_pair(self) -> Estimate:
        """In the order of ``np.triu_indices``, so the leader's come first."""
        scores = _sample(self.measure, *self.methods)
        parts = [
            (scores[at] - scores[at + 1 :]).estimate(self.resampling, self.measure)
            for at in range(len(self.methods) - 1)
        ]
        return _joined(parts)

    @property
    def _rivals(self) -> Estimate:
        return self._every_pair[: len(self.methods) - 1]

    @cached_property
    def _adjusted(self) -> Floats:
        return holm(self._every_pair.p)

    def _among(self) -> list[Pair]:
        """The leader against everyone, by the verdict's rule, and the leading methods against each other."""
        first, second = np.triu_indices(len(self.methods), 1)
        running, pairs = {each.run_id for each in self.in_the_running}, []
        for at in np.flatnonzero((first == 0) | (second < MOST_IN_TABLE)):
            one, other, p = self.methods[first[at]], self.methods[second[at]], self._adjusted[at]
            real = other.run_id not in running if first[at] == 0 else p < SIGNIFICANT
            pairs.append(_pair(one, other, self._every_pair[at], p, self.negligible, real=real))
        return pairs

    def guess(self, result: Result) -> Guessing:
        own = Guessing(self.resampling.measures[self.measure.signal_key])
        if self.resampling.plan.as_released:
            return own
        both = [result, self.baseline or result]
        return next((each for each in self.guessing if all(_has(run, each.measure) for run in both)), own)

    def over_guessing(self, result: Result, splits: int | None = None) -> Estimate:
        """The lead over the baseline; with ``splits``, as it would stand if it held over so many.

        So few scores say little of their spread, which is then taken to be no less than a tossed coin's.
        """
        assert self.baseline is not None
        resampling, guess = self.resampling, self.guess(result)
        both = _sample(guess.measure, result, self.baseline)
        own, plain = both[0], both[1]
        # Pooled, a baseline falls below chance: leaving a row out tips the majority against that row.
        if guess.score is not None and plain.mean < (chance := guess.measure.sign * guess.score):
            plain = Sample(np.full_like(plain.folds, chance), np.full_like(plain.drawn, chance))
        if splits is None:
            found = (own - plain).estimate(resampling, guess.measure)
        else:
            spread = resampling.least_spread(guess.measure) * max(1, 0.5 / np.sqrt(resampling.grain))
            found = estimate((own - plain).folds, resampling.folds, spread, splits)
        luck = guess.error * (IN_FULL if splits else resampling.overlap_factor)
        return replace(found, error=np.fmax(found.error, luck or np.nan))

    def _against_guessing(self, baseline: Result) -> list[Pair]:
        leads = list(map(self.over_guessing, self.methods))
        pairs = []
        for result, lead, p in zip(self.methods, leads, holm(_joined(leads).p), strict=True):
            measure = self.guess(result).measure
            negligible = self.negligible if measure.in_units else self.resampling.plan.equivalence
            pair = _pair(result, baseline, lead, p, negligible, real=p < SIGNIFICANT)
            pairs.append(replace(pair, measure=measure.key))
        return pairs

    @property
    def needs_more_splits(self) -> bool:
        """With a few splits Student's t has such long tails that even perfect scores can fail it."""
        if self.resampling.pooled or self.resampling.fits >= ENOUGH_SPLITS:
            return False
        foreseen = _joined([self.over_guessing(result, ENOUGH_SPLITS) for result in self.methods])
        return bool(((holm(foreseen.p) < SIGNIFICANT) & (foreseen.mean > 0)).any())

    def optimism(
        self, measured: Callable[[Result, int, Floats], Floats], strata: Ints, cost: int = 1
    ) -> Optimism | None:
        """``None`` where there was no choice, a stratum is too small, or the table is too large to need it.

        ``measured(result, repeat, weights)`` gives a score for each row of weights (draws × tested rows), at
        ``cost`` times that of a mean. Every draw, and what it leaves out, holds all the rows' ``strata``.
        """
        resampling, methods, sign = self.resampling, self.methods, self.measure.sign
        repeats = len(resampling.fold)
        work = len(resampling.tested) * len(methods) * cost * repeats
        if len(methods) < 2 or work * FEWEST_DRAWS > 2 * BOOTSTRAP_WORK:
            return None

        def score(at: int, weights: Floats) -> Floats:
            return sign * np.mean([measured(methods[at], each, weights) for each in range(repeats)], axis=0)

        draws = int(np.clip(BOOTSTRAP_WORK / work, FEWEST_DRAWS, DRAWS))
        scores = sign * scores_of_choosing(
            score, len(methods), strata, resampling.drawn_units, draws, resampling.plan.seed
        )
        if len(scores) < FEWEST_DRAWS or np.isnan(scores).any():
            return None
        low, high = np.percentile(scores, [2.5, 97.5]).tolist()
        apparent = sign * float(_sample(self.measure, methods[0]).mean[0])
        return Optimism(apparent, Score(float(scores.mean()), low, high))


def _has(result: Result, measure: Measure) -> bool:
    return f"fold_{measure.key}" in result.outcome.arrays


def _sample(measure: Measure, *results: Result) -> Sample:
    return Sample.of(measure, *(result.outcome.arrays for result in results))


def _joined(parts: Sequence[Estimate]) -> Estimate:
    means, errors = np.hstack([[], *(each.mean for each in parts)]), [each.error for each in parts]
    return Estimate(means, np.hstack([[], *errors]), parts[0].freedom if parts else 1)


def _pair(first: Result, second: Result, lead: Estimate, p: float, negligible: float, *, real: bool) -> Pair:
    if np.isnan(p):
        return Pair(first.run_id, second.run_id, as_score(lead), "cannot_tell", None)
    better, equivalent, worse = map(float, lead.chances(negligible))
    judgement: Judgement = "cannot_tell"
    if equivalent >= SURE:
        judgement = "equivalent"
    elif real:
        judgement = "better" if lead.mean > 0 else "worse"
    return Pair(first.run_id, second.run_id, as_score(lead), judgement, float(p), better, equivalent, worse)
