"""Fit a candidate on some rows, tuning it on those rows alone, and ask it about others."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from intan.arrays import Floats, Ints, first_best
from intan.data import UNLABELLED, Data
from intan.evaluation import sweeps
from intan.evaluation.partitions import inner_splits
from intan.evaluation.pipeline import (
    fit_method,
    fit_pipeline,
    fit_preparation,
    inputs,
    transformed,
    usable_rows,
)
from intan.evaluation.plan import OF_SELECTOR, Candidate, Plan
from intan.messages import Refusal, phrase
from intan.notices import collected_notices, notify
from intan.tasks.classification.calibration import Calibrator
from intan.tasks.classification.decision import Rule
from intan.tasks.classification.scoring import FROM_SCORES, Predictions
from intan.tasks.classification.splits import positive_class
from intan.tasks.classification.task import DEFAULT_MEASURE, MEASURES, OF_ONE_CLASS

INNER_FOLDS = 3

NOT_FINITE = phrase("scores_not_finite", "{method} gave scores that are not finite numbers.")
NOT_TUNED = phrase(
    "not_tuned", "A class is too small to be split again for tuning, so the default settings were used."
)
SETTINGS_SKIPPED = phrase("tuning_skipped", "Tuning skipped the settings that could not be fitted: {cause}")


@dataclass(frozen=True)
class Trained:
    pipeline: Pipeline
    rows: Ints  # Those that it was fitted on.
    settings: dict[str, Any]  # What tuning chose.


def train(candidate: Candidate, data: Data, plan: Plan, rows: Ints, *, expect_gaps: bool = False) -> Trained:
    rows = usable_rows(candidate, data, rows)
    settings = _tuned(candidate, data, plan, rows) if candidate.tune else {}
    pipeline = fit_pipeline(candidate.with_values(settings), data, rows, plan.seed, expect_gaps=expect_gaps)
    return Trained(pipeline, rows, settings)


def said(method: Any, candidate: Candidate, X: Any, classes: int) -> tuple[Ints, Floats | None]:
    """Each prepared row's class and, if the method has any, its scores for all classes: chances if it can."""
    return method.predict(X), _scores(method, candidate, X, classes)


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


def _tuned(candidate: Candidate, data: Data, plan: Plan, rows: Ints) -> dict[str, Any]:
    """The first of the settings with the best mean score over inner folds, which heed groups and order."""
    grid = sweeps.tuning_grid(candidate)
    if not (splits := inner_splits(data, rows, INNER_FOLDS, plan.seed)):
        notify(NOT_TUNED())
        return {}
    search = _Search(candidate, data, plan, grid, failures={})
    totals = np.zeros(len(grid))
    with collected_notices():  # Those of settings that lose would only mislead.
        for training, test in splits:
            totals += search.scores(training, test)
    if len(search.failures) == len(grid):
        raise search.failures[0]
    if search.failures:
        failure = next(iter(search.failures.values()))
        notify(SETTINGS_SKIPPED(cause=failure.message if isinstance(failure, Refusal) else str(failure)))
    return grid[first_best(totals)]


@dataclass(frozen=True)
class _Search:
    candidate: Candidate
    data: Data
    plan: Plan
    grid: list[dict[str, Any]]
    failures: dict[int, ValueError]

    def scores(self, training: Ints, test: Ints) -> Floats:
        """Each setting's score on one split. Settings with the same selector share one preparation."""
        data, seed, classes = self.data, self.plan.seed, len(self.data.classes)
        # Sensitivity alone would be won by calling everything positive.
        key = DEFAULT_MEASURE if self.plan.measure in (None, *OF_ONE_CLASS) else str(self.plan.measure)
        positive = positive_class(data, self.plan)
        selectors = [
            repr([value for name, value in settings.items() if name.startswith(OF_SELECTOR)])
            for settings in self.grid
        ]
        found, prepared_for = np.full(len(self.grid), -np.inf), None
        for position in sorted(set(range(len(self.grid))) - self.failures.keys(), key=selectors.__getitem__):
            variant = self.candidate.with_values(self.grid[position])
            try:
                if selectors[position] != prepared_for:
                    steps, X = fit_preparation(variant, data, training, seed)
                    held_out, prepared_for = (
                        transformed(steps, inputs(variant, data, test)),
                        selectors[position],
                    )
                method = fit_method(variant, data, training, seed, steps, X)
                scored = key in FROM_SCORES or self.plan.decision != "own"
                scores = _scores(method, variant, held_out, classes) if scored else None
                predictions = Predictions(
                    data.labels[test], method.predict(held_out), scores, classes, positive
                )
                if scores is not None and self.plan.decision != "own":
                    predictions = self._decided(predictions, priors_of(data, training), key)
            except ValueError as error:
                self.failures[position] = error
            else:
                found[position] = MEASURES[key].sign * np.nan_to_num(predictions.measured(key)[0])
        return found

    def _decided(self, own: Predictions, priors: Floats, key: str) -> Predictions:
        """As the measure's rule would answer, or tuning would rank cut-offs in place of settings."""
        chances = "probabilities" in self.candidate.entry.capabilities
        calibrator = Calibrator.learnt(
            own.truth, own.predicted, own.scores, priors, chances=chances, objects=len(own.truth)
        )
        probabilities = calibrator.probabilities(own.predicted, own.scores)
        rule = Rule.of(None, key, self.data.classes, priors, own.positive)
        return replace(own, predicted=rule.answers(probabilities, None), probabilities=probabilities)
