"""Classification's computing: split, fit each fold, aggregate, conclude.

A run's arrays, beside those of ``evaluation.folds``, are:

``predicted``       repeats × rows, the class given while the row was held out, or -1
``scores``          repeats × rows × classes, as the method gave them; absent if it has no scores
``probabilities``   likewise, calibrated inside each fold; absent under the method's own rule.
                    With many classes and rows, these two hold the first repeat only
``reliability``     repeats × rows, the calibrated chance that ``predicted`` is right
``fold_<measure>``  one score per split, or a single pooled one
``drawn_<measure>`` a pooled score on each bootstrap draw
``inferred``        rows; the class given to those that had none, by a method that learns from them
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints, Singles
from intan.data import UNLABELLED
from intan.evaluation.explain import explanations
from intan.evaluation.folds import apart_from_final, summed_up
from intan.evaluation.intervals import with_interval
from intan.evaluation.maps import with_maps
from intan.evaluation.pairwise import MOST_IN_TABLE, Standings
from intan.evaluation.pipeline import inputs
from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Conclusion, Outcome, Result, Score, Summary
from intan.evaluation.verdict import verdict
from intan.messages import phrase
from intan.notices import collected_notices
from intan.own_algorithms.given_scores import are_probabilities
from intan.tasks.classification import comparison, diagnostics
from intan.tasks.classification.cross_validation import BY_CLASS, OutOfFold, fit_fold, score_folds
from intan.tasks.classification.findings import Findings, Validation
from intan.tasks.classification.model import fit_model
from intan.tasks.classification.scoring import FROM_SCORES, OF_PROBABILITIES
from intan.tasks.classification.splits import split
from intan.tasks.classification.task import MEASURES, OF_ONE_CLASS
from intan.tasks.classification.training import priors_of, train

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


SAME_ON_ANY_TABLE = ("balanced_accuracy", "mcc", "roc_auc")  # For one answer to all, so there is no doubt.
MANY_CLASSES, MANY_CELLS = 10, 1_000_000

NO_PROBABILITIES = phrase("no_probabilities", "The method gives no probabilities.")
NO_SCORES = phrase("no_scores", "The method gives only a class, with no score to rank objects by.")
NO_SCORES_GIVEN = phrase(
    "results_no_scores", "The file gave no scores. For ROC AUC and the like, add the columns {names:q}."
)
FIRST_REPEAT_ONLY = phrase("results_first_repeat_only", "The file gave scores for the first repeat only.")
CLASS_NOT_TESTED = phrase("class_not_tested", "The test rows lack a class that this measure needs.")


def aggregate(resampling: Resampling, candidate: Candidate, folds: Sequence[Outcome]) -> Outcome:
    infers = len(_rows_to_infer(resampling, candidate)) > 0
    folds, final = apart_from_final(
        resampling, folds, lambda: fit_final(resampling, candidate), needed=infers
    )
    probabilities = "probabilities" in candidate.entry.capabilities
    outcome = outcome_of(resampling, OutOfFold.of(resampling, folds), probabilities=probabilities)
    scores = outcome.summary.scores
    for key in SAME_ON_ANY_TABLE if candidate.entry.is_baseline and not resampling.pooled else ():
        if scores[key].low is not None and not np.ptp(outcome.arrays[f"fold_{key}"]):
            scores[key] = Score(scores[key].mean, scores[key].mean, scores[key].mean)
    return summed_up(resampling, candidate, folds, outcome, final)


def fit_final(resampling: Resampling, candidate: Candidate) -> Outcome:
    data, arrays = resampling.data, {}
    with collected_notices() as notices:
        whole = train(candidate, data, resampling.plan, resampling.final_rows)
        explained = with_maps(explanations(whole.pipeline, data, whole.rows), data, resampling.plan.seed)
        if len(unlabelled := _rows_to_infer(resampling, candidate)):
            arrays["inferred"] = np.full(len(data.X), UNLABELLED)
            arrays["inferred"][unlabelled] = whole.pipeline.predict(inputs(candidate, data, unlabelled))
    return Outcome(Summary({}, notices), arrays, explained)


def _rows_to_infer(resampling: Resampling, candidate: Candidate) -> Ints:
    infers = "unlabelled" in candidate.entry.capabilities
    return np.flatnonzero((resampling.data.labels == UNLABELLED) & infers)


def score_external(resampling: Resampling, candidate: Candidate, given: Ints, **by_class: Floats) -> Outcome:
    found = OutOfFold(given, **by_class)
    chances = found.scores is not None and are_probabilities(found.scores, resampling.fold)
    outcome = outcome_of(resampling, found, probabilities=chances)
    hint = NO_SCORES_GIVEN(names=[f"probability: {name}" for name in resampling.data.classes[:50]])
    return outcome if by_class else Outcome(Summary(outcome.summary.scores, [hint]), outcome.arrays)


def outcome_of(resampling: Resampling, found: OutOfFold, *, probabilities: bool) -> Outcome:
    """Score out-of-fold predictions, whether they were made here or elsewhere."""
    measures = [
        each for each in MEASURES.values() if resampling.positive is not None or each.key not in OF_ONE_CLASS
    ]
    by_fold = found.fold_scores(resampling, *(measure.key for measure in measures))
    arrays: dict[str, Any] = {"predicted": found.predicted}
    scores = {}
    for measure in measures:
        if measure.key in OF_PROBABILITIES and not probabilities and found.probabilities is None:
            scores[measure.key] = Score(None, undefined=NO_PROBABILITIES())
        elif measure.key in {*FROM_SCORES} - {*OF_PROBABILITIES} and found.scores is None:
            scores[measure.key] = Score(None, undefined=NO_SCORES())
        elif np.isnan(by_fold[measure.key]).any():
            partial = found.scores is not None and len(found.scores) < len(found.predicted)
            cause = FIRST_REPEAT_ONLY if partial and measure.key in FROM_SCORES else CLASS_NOT_TESTED
            scores[measure.key] = Score(None, undefined=cause())
        else:
            scores[measure.key] = with_interval(resampling, measure, by_fold[measure.key])
            arrays[f"fold_{measure.key}"] = by_fold[measure.key]
    arrays["reliability"] = _reliability(resampling, found, chances=probabilities)
    for name, values in zip(BY_CLASS, (found.scores, found.probabilities), strict=True):
        if values is not None:
            large = values.shape[2] >= MANY_CLASSES and values.size > MANY_CELLS
            arrays[name] = values[:1].astype(np.float32) if large else values
    return comparison.with_intervals(resampling, found, Outcome(Summary(scores), arrays))


def _reliability(resampling: Resampling, found: OutOfFold, *, chances: bool) -> Singles:
    """Where no fold calibrated the answers, they are calibrated together. No score depends on this."""
    data, rows = resampling.data, resampling.tested
    if found.probabilities is None:
        calibrator = found.held_out(resampling).calibrator(data, priors_of(data, rows), chances=chances)
    reliability = np.zeros(resampling.fold.shape, dtype=np.float32)
    for repeat in range(len(reliability)):
        answers = found.predictions(resampling, repeat, rows)
        stated = answers.probabilities
        if stated is None:
            stated = calibrator.probabilities(answers.predicted, answers.scores)
        reliability[repeat, rows] = stated[np.arange(len(rows)), answers.predicted]
    return reliability


def conclude(resampling: Resampling, results: Sequence[Result]) -> Conclusion:
    standings = Standings(resampling, results, comparison.guessing(resampling))
    shown = [each for each in standings.ranked if not each.candidate.entry.is_baseline][:MOST_IN_TABLE]
    findings = Findings(
        validation=_validation(resampling),
        pairwise=standings.pairwise,
        optimism=comparison.optimism(standings),
        curves=[found for result in shown if (found := diagnostics.curves(resampling, result))],
        calibration=[bins for result in shown if (bins := diagnostics.calibration(resampling, result))],
        confusion=[diagnostics.confusion(resampling, result) for result in shown],
        hard_objects=diagnostics.hard_objects(resampling, shown),
        features=[choice for result in shown if (choice := diagnostics.feature_choice(resampling, result))],
    )
    return standings.conclusion(
        comparison.with_headline(standings, verdict(standings)), _chance(resampling), findings
    )


def _validation(resampling: Resampling) -> Validation:
    return Validation(
        folds=resampling.folds,
        repeats=len(resampling.fold),
        tested_rows=len(resampling.tested),
        groups=None if resampling.data.groups is None else int(resampling.units.max()) + 1,
        classes=list(resampling.data.classes),
        positive=resampling.positive,
    )


def _chance(resampling: Resampling) -> float | None:
    """What guessing scores, knowing only the sizes of the classes."""
    truth = resampling.data.labels[resampling.tested]
    shares = np.unique(truth, return_counts=True)[1] / len(truth)
    by_measure = {
        "balanced_accuracy": 1 / len(shares),
        "accuracy": shares.max(),
        "macro_f1": 1 / len(shares),
        "mcc": 0,
        "roc_auc": 0.5,
        "average_precision": shares.mean()
        if resampling.positive is None
        else np.mean(truth == resampling.positive),
        "log_loss": -(shares * np.log(shares)).sum(),
        "brier": (1 - shares @ shares) / (2 if len(resampling.data.classes) == 2 else 1),
    }
    return float(by_measure[resampling.measure.key]) if resampling.measure.key in by_measure else None
