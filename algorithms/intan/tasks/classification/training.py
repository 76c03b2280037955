"""Fit a candidate on some rows, tuning it on those rows alone, and ask it about others."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.data import UNLABELLED, Data
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.tuning import Trained, trained
from intan.messages import Refusal, phrase
from intan.tasks.classification.calibration import Calibrator
from intan.tasks.classification.decision import Rule
from intan.tasks.classification.scoring import FROM_SCORES, Predictions
from intan.tasks.classification.splits import positive_class
from intan.tasks.classification.task import DEFAULT_MEASURE, MEASURES, OF_ONE_CLASS

NOT_FINITE = phrase("scores_not_finite", "{method} gave scores that are not finite numbers.")


def train(candidate: Candidate, data: Data, plan: Plan, rows: Ints, *, always_fill: bool = False) -> Trained:
    return trained(
        candidate, data, rows, plan.seed, partial(_judged, candidate, data, plan), always_fill=always_fill
    )


def predict_with_scores(
    method: Any, candidate: Candidate, X: Any, classes: int, *, ruled: bool = False
) -> tuple[Ints, Floats | None]:
    """Each prepared row's class and, if the method has any, its scores for all classes: chances if it can.

    Where the answers will be ``ruled`` by the scores, one of our methods is spared doing its work twice.
    """
    scores = _scores(method, candidate, X, classes)
    spared = ruled and candidate.in_catalogue and not candidate.entry.is_baseline
    return scores.argmax(axis=1) if spared and scores is not None else method.predict(X), scores


def priors_of(data: Data, rows: Ints) -> Floats:
    sizes = np.bincount(data.labels[rows][data.labels[rows] != UNLABELLED], minlength=len(data.classes))
    return sizes / sizes.sum()


def _scores(method: Any, candidate: Candidate, X: Any, classes: int) -> Floats | None:
    chances = "probabilities" in candidate.entry.capabilities
    if not chances and hasattr(method, "decision_function"):
        own = method.decision_function(X)
        own = np.column_stack([-own, own]) if own.ndim == 1 else own
    elif hasattr(method, "predict_proba"):
        own = method.predict_proba(X)
    else:
        return None
    if not np.isfinite(own).all():
        raise Refusal(NOT_FINITE(method=candidate.entry.title))
    scores = np.full((len(own), classes), min(own.min(), 0.0), dtype=np.float64)  # For a class with no rows.
    scores[:, method.classes_] = own
    return scores


def _judged(
    candidate: Candidate, data: Data, plan: Plan, method: Any, X: Any, training: Ints, test: Ints
) -> float:
    """As the measure's rule would answer, or tuning would rank cut-offs in place of settings."""
    # Sensitivity alone would be won by calling everything positive.
    key = DEFAULT_MEASURE if plan.measure in (None, *OF_ONE_CLASS) else str(plan.measure)
    classes, positive = len(data.classes), positive_class(data, plan)
    scores = _scores(method, candidate, X, classes) if key in FROM_SCORES or plan.decision != "own" else None
    found = Predictions(data.labels[test], method.predict(X), scores, classes, positive)
    if scores is not None and plan.decision != "own":
        priors, chances = priors_of(data, training), "probabilities" in candidate.entry.capabilities
        calibrator = Calibrator.learnt(
            found.truth, found.predicted, scores, priors, chances=chances, objects=len(test)
        )
        probabilities = calibrator.probabilities(found.predicted, scores)
        rule = Rule.of(None, key, data.classes, priors, positive)
        found = replace(found, predicted=rule.answers(probabilities, None), probabilities=probabilities)
    return MEASURES[key].sign * np.nan_to_num(found.measured(key)[0])
