"""Regression's computing: split, fit each fold, aggregate, conclude."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from intan.arrays import Floats
from intan.evaluation.pairwise import Guessing, Standings
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Conclusion, Figure, Result, Verdict
from intan.evaluation.verdict import BEATS_GUESSING, verdict
from intan.messages import phrase
from intan.tasks.regression.fitting import aggregate, fit_final, fit_fold, score_external, score_folds
from intan.tasks.regression.model import fit_model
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


def conclude(resampling: Resampling, results: Sequence[Result]) -> Conclusion:
    guessing = Guessing(MEASURES["r2"], 0.0, min(LUCK / _objects(resampling), MOST_LUCK))
    standings = Standings(resampling, results, [guessing])
    measure = resampling.measure
    rows = resampling.tested

    def measured(result: Result, repeat: int, weights: Floats) -> Floats:
        predicted = result.outcome.arrays["predicted"][repeat, rows]
        return Predictions.of(resampling.data.targets, predicted, rows, weights).measured(measure.key)

    optimism = standings.optimism(measured, resampling.data.labels[rows], cost=2)
    baseline = standings.baseline.outcome.summary.scores[measure.key].mean if standings.baseline else None
    return Conclusion(
        verdict=_in_units(standings, verdict(standings)),
        measure=measure.key,
        ranking=[result.run_id for result in standings.ranked],
        differences=standings.differences,
        chance=baseline if measure.guessing is None else measure.guessing,
        findings={"regression": Findings(standings.pairwise, optimism)},
    )


def _objects(resampling: Resampling) -> float:
    """How many independent objects the tested rows are worth, by how alike the target is in a unit."""
    values, units = resampling.data.targets[resampling.tested], resampling.drawn_units
    scores, sizes = (values - values.mean()) / spread_of(values), np.bincount(units)
    return len(values) / max(float((np.bincount(units, scores) ** 2).sum() / sizes.sum()), 1)


def _in_units(standings: Standings, found: Verdict) -> Verdict:
    if not standings.methods:
        return found
    named = (each for each in standings.methods if each.run_id == found.recommended)
    scores = next(named, standings.methods[0]).outcome.summary.scores
    target = standings.resampling.data.target_name
    opening, *rest = found.sentences
    if opening.code == BEATS_GUESSING.code and standings.baseline:
        errors = (each["mae"].mean for each in (scores, standings.baseline.outcome.summary.scores))
        error, plain = (float(f"{each:.3g}") for each in errors)
        opening = BEATS_THE_MEAN(**opening.params, target=target, error=error, plain=plain)
    headline = [Figure(key, title(target=target), scores[key]) for key, title in HEADLINE.items()]
    return replace(
        found, sentences=[opening, *rest], headline=[each for each in headline if each.score.low is not None]
    )
