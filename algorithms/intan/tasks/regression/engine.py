"""Regression's computing: split, fit each fold, aggregate, conclude."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.evaluation.explain import explanations
from intan.evaluation.folds import apart_from_final, fitted_fold, score_so_far, summed_up
from intan.evaluation.intervals import bootstrapped, fisher, satterthwaite, widened, with_interval
from intan.evaluation.pairwise import Guessing, Standings
from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Arrays, Conclusion, Figure, Outcome, Result, Summary, Verdict
from intan.evaluation.tuning import Trained
from intan.evaluation.verdict import BEATS_GUESSING, verdict
from intan.messages import Refusal, phrase
from intan.notices import Progress, collected_notices, unwatched
from intan.tasks.regression.model import NOT_FINITE, fit_model, predict_values, train
from intan.tasks.regression.scoring import Predictions, spread_of
from intan.tasks.regression.splits import split
from intan.tasks.regression.task import MEASURES, Findings

__all__ = [
    "aggregate",
    "conclude",
    "fit_final",
    "fit_fold",
    "fit_model",
    "score_external",
    "score_folds",
    "split",
]

FARTHEST = 1e50  # In spreads of the target. The statistics take squares of squares.
# On noise, R² is at best a squared correlation: about 1 / objects, with a long tail.
LUCK, MOST_LUCK = 3.0, 0.15

BEATS_THE_MEAN = phrase(
    "verdict_beats_the_mean",
    "{leader} is clearly better than guessing, with {measure} {score} (95% interval {low} to {high}): "
    "it misses {target:q} by {error} on average, where the mean misses by {plain}.",
)
HEADLINE = {
    "r2": phrase("headline_r2", "R²: share of the variance of {target:q} explained"),
    "mae": phrase("headline_mae", "Mean error, in the units of {target:q}"),
    "rmse": phrase("headline_rmse", "Root mean square error, in the units of {target:q}"),
}


def fit_fold(
    resampling: Resampling, candidate: Candidate, number: int, progress: Progress = unwatched
) -> Outcome:
    def answer(fitted: Trained, X: Any) -> Arrays:
        method = fitted.pipeline[-1]
        arrays = {"predicted": predict_values(method, candidate, X)}
        if number < resampling.folds and hasattr(method, "objects_behind"):
            rows, shares = method.objects_behind(X)
            return arrays | {"behind": fitted.rows[rows], "shares": shares}
        return arrays

    fit = partial(train, candidate, resampling.data, resampling.plan)
    return fitted_fold(resampling, candidate, number, fit, answer, progress)


def fit_final(resampling: Resampling, candidate: Candidate) -> Outcome:
    with collected_notices() as notices:
        whole = train(candidate, resampling.data, resampling.plan, resampling.final_rows)
        explained = explanations(whole.pipeline, resampling.data, whole.rows)
    return Outcome(Summary({}, notices), {}, explained)


def aggregate(resampling: Resampling, candidate: Candidate, folds: Sequence[Outcome]) -> Outcome:
    folds, final = apart_from_final(resampling, folds, lambda: fit_final(resampling, candidate))
    data, predicted = resampling.data, np.full(resampling.fold.shape, np.nan)
    behind: dict[str, Any] = {}
    for (repeat, test), fold in zip(resampling.test_sets, folds, strict=True):
        predicted[repeat, test] = fold.arrays["predicted"]
        for name in fold.arrays.keys() & {"behind", "shares"}:
            part = fold.arrays[name]
            if name not in behind:
                behind[name] = np.zeros((len(data.X), part.shape[1]), part.dtype)
            behind[name][test] = part
    scored = score_external(resampling, candidate, predicted)
    return summed_up(resampling, candidate, folds, replace(scored, arrays={**scored.arrays, **behind}), final)


def score_external(resampling: Resampling, candidate: Candidate, given: Floats) -> Outcome:
    """Score out-of-fold predictions, whether they were made here or elsewhere."""
    truth, tested = resampling.data.targets, resampling.tested
    if not (np.abs(given[:, tested] - truth[tested]) / FARTHEST < spread_of(truth)).all():
        raise Refusal(NOT_FINITE(method=candidate.entry.title))
    blocks = [Predictions.of(truth, given[repeat, rows], rows) for repeat, rows in resampling.blocks]
    by_fold = {key: np.concatenate([block.measured(key) for block in blocks]) for key in MEASURES}
    scores = {key: with_interval(resampling, MEASURES[key], each) for key, each in by_fold.items()}
    outcome = Outcome(Summary(scores), {"predicted": given} | {f"fold_{key}": by_fold[key] for key in scores})
    outcome = bootstrapped(resampling, outcome, lambda weights: replace(blocks[0], weights=weights).measured)
    if resampling.plan.as_released:
        return outcome
    least = _sampling_intervals(Predictions.of(truth, given[:, tested], tested), resampling.drawn_units)
    scores = {key: widened(score, *least[key]) for key, score in outcome.summary.scores.items()}
    return replace(outcome, summary=Summary(scores))


def _sampling_intervals(found: Predictions, units: Ints) -> dict[str, Floats]:
    """From the spread of the objects' own losses, which folds that are balanced over the target conceal.

    The variance is doubled: tested rows also train, and a table seldom holds its share of the largest misses.
    """
    misses = np.abs(found.predicted - found.truth) / found.unit
    absolute, squared = misses.mean(axis=0), (misses**2).mean(axis=0)
    deviations = ((found.truth - found.truth.mean()) / found.unit) ** 2

    def ratio(losses: Floats, scales: Floats) -> tuple[float, float]:
        """With its relative variance."""
        pulls = np.bincount(units, losses / (losses.sum() or 1) - scales / scales.sum())
        return losses.sum() / scales.sum(), 2 * float(pulls @ pulls)

    even = np.ones(len(units))
    return {
        "r2": fisher(*ratio(squared, deviations if np.ptp(found.truth) else even)),
        "rmse": np.sqrt(satterthwaite(*ratio(squared, even))) * found.unit,
        "mae": satterthwaite(*ratio(absolute, even)) * found.unit,
    }


def score_folds(resampling: Resampling, folds: Mapping[int, Outcome]) -> float | None:
    def score(rows: Ints, arrays: Arrays) -> float:
        found = Predictions.of(resampling.data.targets, arrays["predicted"], rows)
        return found.measured(resampling.measure.key)[0]

    return score_so_far(resampling, folds, score)


def conclude(resampling: Resampling, results: Sequence[Result]) -> Conclusion:
    guessing = Guessing(MEASURES["r2"], 0.0, min(LUCK / _objects(resampling), MOST_LUCK))
    standings = Standings(resampling, results, [guessing])
    measure, rows = resampling.measure, resampling.tested

    def measured(result: Result, repeat: int, weights: Floats) -> Floats:
        predicted = result.outcome.arrays["predicted"][repeat, rows]
        return Predictions.of(resampling.data.targets, predicted, rows, weights).measured(measure.key)

    optimism = standings.optimism(measured, resampling.data.labels[rows], cost=2)
    baseline = standings.baseline.outcome.summary.scores[measure.key].mean if standings.baseline else None
    chance = baseline if measure.guessing is None else measure.guessing
    findings = Findings(standings.pairwise, optimism)
    return standings.conclusion(_in_units(standings, verdict(standings)), chance, findings)


def _objects(resampling: Resampling) -> float:
    """How many independent objects the tested rows are worth, by how alike the target is in a unit."""
    values, units = resampling.data.targets[resampling.tested], resampling.drawn_units
    scores, sizes = (values - values.mean()) / spread_of(values), np.bincount(units)
    return len(values) / max(float((np.bincount(units, scores) ** 2).sum() / sizes.sum()), 1)


def _in_units(standings: Standings, found: Verdict) -> Verdict:
    if not standings.methods:
        return found
    scores, target = standings.spoken_of(found), standings.resampling.data.target_name
    opening, *rest = found.sentences
    if opening.code == BEATS_GUESSING.code and standings.baseline:
        errors = (each["mae"].mean for each in (scores, standings.baseline.outcome.summary.scores))
        error, plain = (float(f"{each:.3g}") for each in errors)
        opening = BEATS_THE_MEAN(**opening.params, target=target, error=error, plain=plain)
    headline = [Figure(key, title(target=target), scores[key]) for key, title in HEADLINE.items()]
    return replace(
        found, sentences=[opening, *rest], headline=[each for each in headline if each.score.low is not None]
    )
