"""Fit a candidate on some rows, tuning it on those rows alone, and ask it about others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from algorithms.arrays import Floats, Ints
from algorithms.evaluation import grids
from algorithms.evaluation.classification import phrases
from algorithms.evaluation.classification.design import positive_class
from algorithms.evaluation.classification.measure_phrases import DEFAULT_MEASURE, OF_ONE_CLASS
from algorithms.evaluation.classification.scoring import FROM_SCORES, Answers
from algorithms.evaluation.classification.splits import deal
from algorithms.evaluation.measures import MEASURES
from algorithms.evaluation.pipeline import (
    fit_method,
    fit_pipeline,
    fit_preparation,
    inputs,
    transformed,
    usable_rows,
)
from algorithms.evaluation.plan import OF_SELECTOR, Candidate, Plan
from algorithms.evaluation.problem import UNLABELLED, Problem
from algorithms.messages import Refusal
from algorithms.notices import collected_notices, notify
from algorithms.ties import first_best

INNER_FOLDS = 3


@dataclass(frozen=True)
class Trained:
    pipeline: Pipeline
    rows: Ints  # Those that it was fitted on.
    settings: dict[str, Any]  # What tuning chose.


def train(
    candidate: Candidate, problem: Problem, plan: Plan, rows: Ints, *, expect_gaps: bool = False
) -> Trained:
    rows = usable_rows(candidate, problem, rows)
    settings = _tuned(candidate, problem, plan, rows) if candidate.tune else {}
    pipeline = fit_pipeline(
        candidate.with_values(settings), problem, rows, plan.seed, expect_gaps=expect_gaps
    )
    return Trained(pipeline, rows, settings)


def answer(pipeline: Pipeline, candidate: Candidate, X: Any, classes: int) -> tuple[Ints, Floats | None]:
    """Each row's class and, if the method has any, its scores for all classes: probabilities where it can."""
    X = transformed(pipeline.steps[:-1], X)
    return pipeline[-1].predict(X), _scores(pipeline[-1], candidate, X, classes)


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
        raise Refusal(phrases.NOT_FINITE(method=candidate.entry.title))
    scores = np.full((len(own), classes), min(own.min(), 0.0), dtype=np.float64)  # For a class with no rows.
    scores[:, method.classes_] = own
    return scores


def _tuned(candidate: Candidate, problem: Problem, plan: Plan, rows: Ints) -> dict[str, Any]:
    """The first of the settings with the best mean score over inner folds, which keep groups whole."""
    grid = grids.combinations(candidate, grids.search_space(candidate))
    known = rows[problem.labels[rows] != UNLABELLED]
    groups = None if problem.groups is None else problem.groups[known]
    dealt = deal(problem.labels[known], groups, INNER_FOLDS, 1, plan.seed)
    if dealt is None:
        notify(phrases.NOT_TUNED())
        return {}
    search = _Search(candidate, problem, plan, grid, failures={})
    totals = np.zeros(len(grid))
    with collected_notices():  # Those of settings that lose would only mislead.
        for number in range(dealt.max() + 1):
            test = known[dealt[0] == number]
            totals += search.scores(rows[~problem.akin_to(test)[rows]], test)
    if len(search.failures) == len(grid):
        raise search.failures[0]
    if search.failures:
        failure = next(iter(search.failures.values()))
        notify(
            phrases.SETTINGS_SKIPPED(cause=failure.message if isinstance(failure, Refusal) else str(failure))
        )
    return grid[first_best(totals)]


@dataclass(frozen=True)
class _Search:
    candidate: Candidate
    problem: Problem
    plan: Plan
    grid: list[dict[str, Any]]
    failures: dict[int, ValueError]

    def scores(self, training: Ints, test: Ints) -> Floats:
        """Each setting's score on one split. Settings with the same selector share one preparation."""
        problem, seed, classes = self.problem, self.plan.seed, len(self.problem.classes)
        # Sensitivity alone would be won by calling everything positive.
        key = DEFAULT_MEASURE if self.plan.measure in (None, *OF_ONE_CLASS) else str(self.plan.measure)
        positive = positive_class(problem, self.plan)
        selectors = [
            repr([value for name, value in settings.items() if name.startswith(OF_SELECTOR)])
            for settings in self.grid
        ]
        found, prepared_for = np.full(len(self.grid), -np.inf), None
        for position in sorted(set(range(len(self.grid))) - self.failures.keys(), key=selectors.__getitem__):
            variant = self.candidate.with_values(self.grid[position])
            try:
                if selectors[position] != prepared_for:
                    steps, X = fit_preparation(variant, problem, training, seed)
                    held_out, prepared_for = (
                        transformed(steps, inputs(variant, problem, test)),
                        selectors[position],
                    )
                method = fit_method(variant, problem, training, seed, steps, X)
                scores = _scores(method, variant, held_out, classes) if key in FROM_SCORES else None
                answers = Answers(problem.labels[test], method.predict(held_out), scores, classes, positive)
            except ValueError as error:
                self.failures[position] = error
            else:
                found[position] = MEASURES[key].sign * np.nan_to_num(answers.measured(key)[0])
        return found
