"""Fit a candidate on one split, and score all the splits' predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.explain import explanations
from intan.evaluation.folds import apart_from_final, fitted_fold, summed_up
from intan.evaluation.intervals import bootstrapped, satterthwaite, widened, with_interval
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Arrays, Outcome, Summary
from intan.evaluation.tuning import Trained, trained
from intan.messages import Refusal, phrase
from intan.notices import Progress, collected_notices, unwatched
from intan.tasks.regression.scoring import Predictions, spread_of
from intan.tasks.regression.task import MEASURES, REGRESSION

FARTHEST = 1e50  # In spreads of the target. The statistics take squares of squares.

NOT_FINITE = phrase("values_not_finite", "{method} did not give one finite number for each row.")


def train(candidate: Candidate, data: Data, plan: Plan, rows: Ints, *, always_fill: bool = False) -> Trained:
    measure = REGRESSION.measure(plan.measure)

    def judge(method: Any, X: Any, training: Ints, test: Ints) -> float:
        found = Predictions.of(data.targets, said(method, candidate, X), test)
        return measure.sign * found.measured(measure.key)[0] / (found.unit if measure.in_units else 1)

    return trained(candidate, data, rows, plan.seed, judge, always_fill=always_fill)


def said(method: Any, candidate: Candidate, X: Any) -> Floats:
    values = np.asarray(method.predict(X), dtype=np.float64).ravel()
    if len(values) != len(X) or not np.isfinite(values).all():
        raise Refusal(NOT_FINITE(method=candidate.entry.title))
    return values


def fit_fold(
    resampling: Resampling, candidate: Candidate, number: int, progress: Progress = unwatched
) -> Outcome:
    def answer(fitted: Trained, X: Any) -> Arrays:
        method = fitted.pipeline[-1]
        arrays = {"predicted": said(method, candidate, X)}
        if number < resampling.folds and hasattr(method, "objects_behind"):
            rows, shares = method.objects_behind(X)
            return arrays | {"behind": fitted.rows[rows], "shares": shares}
        return arrays

    fit = partial(train, candidate, resampling.data, resampling.plan)
    outcome = fitted_fold(resampling, candidate, number, fit, answer)
    progress(1, 1)
    return outcome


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
    return summed_up(
        resampling, candidate, folds, Outcome(scored.summary, {**scored.arrays, **behind}), final
    )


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

    def of_ratio(losses: Floats, scales: Floats) -> Floats:
        pulls = np.bincount(units, losses / (losses.sum() or 1) - scales / scales.sum())
        return satterthwaite(losses.sum() / scales.sum(), 2 * float(pulls @ pulls))

    even = np.ones(len(units))
    return {
        "r2": 1 - of_ratio(squared, deviations if np.ptp(found.truth) else even)[::-1],
        "rmse": np.sqrt(of_ratio(squared, even)) * found.unit,
        "mae": of_ratio(absolute, even) * found.unit,
    }


def score_folds(resampling: Resampling, folds: Mapping[int, Outcome]) -> float | None:
    def score(numbers: Sequence[int]) -> float:
        rows = np.concatenate([resampling.test_sets[number][1] for number in numbers])
        predicted = np.concatenate([folds[number].arrays["predicted"] for number in numbers])
        return Predictions.of(resampling.data.targets, predicted, rows).measured(resampling.measure.key)[0]

    return float(score(list(folds)) if resampling.pooled else np.mean([score([number]) for number in folds]))
