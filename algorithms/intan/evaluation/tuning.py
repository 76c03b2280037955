"""Fit a candidate on some rows, tuning it on those rows alone. A task says how to judge a setting."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from intan.arrays import Floats, Ints, first_best
from intan.data import Data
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
from intan.evaluation.plan import OF_SELECTOR, Candidate
from intan.messages import Refusal, phrase
from intan.notices import collected_notices, notify

# From a fitted method, the prepared test rows, and the training and test rows, to a score. Higher is better.
Judge = Callable[[Any, Any, Ints, Ints], float]

INNER_FOLDS = 3

NOT_TUNED = phrase(
    "not_tuned", "A class is too small to be split again for tuning, so the default settings were used."
)
TOO_FEW_TO_TUNE = phrase(
    "too_few_to_tune",
    "The objects are too few to be split again for tuning, so the default settings were used.",
)
SETTINGS_SKIPPED = phrase("tuning_skipped", "Tuning skipped the settings that could not be fitted: {cause}")


@dataclass(frozen=True)
class Trained:
    pipeline: Pipeline
    rows: Ints  # Those that it was fitted on.
    settings: dict[str, Any]  # What tuning chose.


def trained(
    candidate: Candidate, data: Data, rows: Ints, seed: int, judge: Judge, *, always_fill: bool = False
) -> Trained:
    rows = usable_rows(candidate, data, rows)
    settings = _tuned(candidate, data, rows, seed, judge) if candidate.tune else {}
    pipeline = fit_pipeline(candidate.with_values(settings), data, rows, seed, always_fill=always_fill)
    return Trained(pipeline, rows, settings)


def _tuned(candidate: Candidate, data: Data, rows: Ints, seed: int, judge: Judge) -> dict[str, Any]:
    """The first of the settings with the best mean score over inner folds, which heed groups and order."""
    grid = sweeps.tuning_grid(candidate)
    if not (splits := inner_splits(data, rows, INNER_FOLDS, seed)):
        notify(NOT_TUNED() if data.classes else TOO_FEW_TO_TUNE())
        return {}
    search = _Search(candidate, data, seed, judge, grid, failures={})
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
    seed: int
    judge: Judge
    grid: list[dict[str, Any]]
    failures: dict[int, ValueError]

    def scores(self, training: Ints, test: Ints) -> Floats:
        """Each setting's score on one split. Settings with the same selector share one preparation."""
        selectors = [
            repr([value for name, value in settings.items() if name.startswith(OF_SELECTOR)])
            for settings in self.grid
        ]
        found, prepared_for = np.full(len(self.grid), -np.inf), None
        for position in sorted(set(range(len(self.grid))) - self.failures.keys(), key=selectors.__getitem__):
            variant = self.candidate.with_values(self.grid[position])
            try:
                if selectors[position] != prepared_for:
                    steps, X = fit_preparation(variant, self.data, training, self.seed)
                    held_out = transformed(steps, inputs(variant, self.data, test))
                    prepared_for = selectors[position]
                method = fit_method(variant, self.data, training, self.seed, steps, X)
                found[position] = self.judge(method, held_out, training, test)
            except ValueError as error:
                self.failures[position] = error
        return found
