"""Which differences between candidates are real, and how much of the leader's score is luck."""

from collections.abc import Sequence

import numpy as np

from intan.arrays import Floats
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Measure, Result, Score
from intan.statistics.corrected import SIGNIFICANT, SURE, Estimate, estimate, holm
from intan.statistics.resampled import scores_of_choosing
from intan.tasks.classification.cross_validation import out_of_fold
from intan.tasks.classification.findings import Judgement, Optimism, Pair
from intan.tasks.classification.scoring import FROM_SCORES
from intan.tasks.classification.task import MEASURES

ENOUGH_SPLITS = 25  # The default plan's. More add little power.
MOST_IN_TABLE = 20
DRAWS, FEWEST_DRAWS = 1000, 100
BOOTSTRAP_WORK = 1e8  # Cells of weights that may be gone through, about a third of a second.
COST_OF_RANKING = 10  # How much longer a measure takes that needs the objects in order.


def with_interval(resampling: Resampling, measure: Measure, fold_scores: Floats) -> Score:
    mean = float(fold_scores.mean())
    if resampling.pooled:
        return Score(mean)
    margin = float(
        np.nan_to_num(estimate(fold_scores, resampling.folds, resampling.least_spread(measure)).margin)
    )
    low, high = np.clip([mean - margin, mean + margin], measure.low, measure.high).tolist()
    return Score(mean, low, high)


def among(resampling: Resampling, ranked: Sequence[Result]) -> list[Pair]:
    """The leader against everyone and the leading methods against each other, adjusted for all pairs."""
    if len(ranked) < 2:
        return []
    first, second = np.triu_indices(len(ranked), 1)
    scores = np.array([_oriented(result, resampling.measure) for result in ranked])
    parts = [
        _estimate(resampling, resampling.measure, own - scores[at + 1 :])
        for at, own in enumerate(scores[:-1])
    ]
    found = Estimate(
        np.concatenate([part.mean for part in parts]),
        np.concatenate([part.error for part in parts]),
        parts[0].freedom,
    )
    adjusted = holm(found.p)
    return [
        _pair(resampling, ranked[first[at]], ranked[second[at]], resampling.measure, adjusted[at])
        for at in np.flatnonzero((first == 0) | (second < MOST_IN_TABLE))
    ]


def against_baseline(resampling: Resampling, ranked: Sequence[Result], baseline: Result) -> list[Pair]:
    measure = MEASURES[resampling.measure.signal_key]
    scores = np.array([_oriented(result, measure) for result in ranked])
    adjusted = holm(_estimate(resampling, measure, scores - _oriented(baseline, measure)).p)
    return [
        _pair(resampling, result, baseline, measure, p) for result, p in zip(ranked, adjusted, strict=True)
    ]


def needs_more_splits(resampling: Resampling, ranked: Sequence[Result], baseline: Result) -> bool:
    """Whether some method's lead over the baseline would be significant if it held over enough splits.

    With a few splits Student's t has such long tails that even perfect scores can fail it. So few scores
    also say little of their spread, which is therefore taken to be no less than a tossed coin's.
    """
    if resampling.fits >= ENOUGH_SPLITS:
        return False
    measure = MEASURES[resampling.measure.signal_key]
    leads = np.array([_oriented(result, measure) for result in ranked]) - _oriented(baseline, measure)
    spread = resampling.least_spread(measure) * max(1, 0.5 / np.sqrt(resampling.grain))
    foreseen = estimate(leads, resampling.folds, spread, ENOUGH_SPLITS)
    return bool(((holm(foreseen.p) < SIGNIFICANT) & (foreseen.mean > 0)).any())


def difference(resampling: Resampling, result: Result, leader: Result) -> Score:
    """The result's score minus the leader's, in the measure's own direction."""
    key = f"fold_{resampling.measure.key}"
    gaps = result.outcome.arrays[key] - leader.outcome.arrays[key]
    return (
        Score(float(gaps.mean()))
        if resampling.pooled
        else _score(_estimate(resampling, resampling.measure, gaps))
    )


def optimism(resampling: Resampling, ranked: Sequence[Result]) -> Optimism | None:
    """``None`` where there was no choice, the classes are too small, or the table is too large to need it."""
    measure, rows = resampling.measure, resampling.tested
    classes = len(resampling.data.classes)
    rankings = (classes if resampling.positive is None else 1) if measure.key in FROM_SCORES else 0
    cost = len(rows) * len(ranked) * (1 + classes // 20 + COST_OF_RANKING * rankings)
    if len(ranked) < 2 or cost * len(resampling.fold) * FEWEST_DRAWS > 2 * BOOTSTRAP_WORK:
        return None
    draws = int(np.clip(BOOTSTRAP_WORK / (cost * len(resampling.fold)), FEWEST_DRAWS, DRAWS))
    found = [out_of_fold(result.outcome) for result in ranked]

    def score(candidate: int, weights: Floats) -> Floats:
        repeats = (
            found[candidate].predictions(resampling, repeat, rows, weights)
            for repeat in range(len(resampling.fold))
        )
        return measure.sign * np.mean([answers.measured(measure.key) for answers in repeats], axis=0)

    labels = resampling.data.labels[rows]
    scores = measure.sign * scores_of_choosing(
        score, len(ranked), labels, resampling.units, draws, resampling.plan.seed
    )
    if len(scores) < FEWEST_DRAWS:
        return None
    low, high = np.percentile(scores, [2.5, 97.5]).tolist()
    apparent = measure.sign * float(_oriented(ranked[0], measure).mean())
    return Optimism(apparent, Score(float(scores.mean()), low, high))


def _oriented(result: Result, measure: Measure) -> Floats:
    return measure.sign * result.outcome.arrays[f"fold_{measure.key}"]


def _estimate(resampling: Resampling, measure: Measure, differences: Floats) -> Estimate:
    return estimate(differences, resampling.folds, resampling.least_spread(measure))


def _score(found: Estimate) -> Score:
    mean, margin = float(found.mean), float(found.margin)
    return Score(mean) if np.isnan(margin) else Score(mean, mean - margin, mean + margin)


def _pair(resampling: Resampling, first: Result, second: Result, measure: Measure, p: float) -> Pair:
    found = _estimate(resampling, measure, _oriented(first, measure) - _oriented(second, measure))
    if np.isnan(p):
        return Pair(first.run_id, second.run_id, _score(found), "cannot_tell", None, None, None, None)
    better, equivalent, worse = map(float, found.chances(resampling.plan.equivalence))
    judgement: Judgement = "cannot_tell"
    if equivalent >= SURE:
        judgement = "equivalent"
    elif p < SIGNIFICANT:
        judgement = "better" if found.mean > 0 else "worse"
    return Pair(first.run_id, second.run_id, _score(found), judgement, float(p), better, equivalent, worse)
