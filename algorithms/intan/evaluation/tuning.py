"""Fit a candidate on some rows, tuning it on those rows alone. A task says how to judge a setting."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from intan.arrays import Ints, first_best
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
    failures: dict[int, ValueError] = {}
    totals = np.zeros(len(grid))
    # Settings with the same selector go together, and share one preparation.
    selectors = [
        repr([value for name, value in each.items() if name.startswith(OF_SELECTOR)]) for each in grid
    ]
    with collected_notices():  # Those of settings that lose would only mislead.
        for training, test in splits:
            prepared_for = None
            for position in sorted(set(range(len(grid))) - failures.keys(), key=selectors.__getitem__):
                variant = candidate.with_values(grid[position])
                try:
                    if selectors[position] != prepared_for:
                        steps, X = fit_preparation(variant, data, training, seed)
                        held_out = transformed(steps, inputs(variant, data, test))
                        prepared_for = selectors[position]
                    method = fit_method(variant, data, training, seed, steps, X)
                    totals[position] += judge(method, held_out, training, test)
                except ValueError as error:
                    failures[position], totals[position] = error, -np.inf
    if len(failures) == len(grid):
        raise failures[0]
    if failures:
        failure = next(iter(failures.values()))
        notify(SETTINGS_SKIPPED(cause=failure.message if isinstance(failure, Refusal) else str(failure)))
    return grid[first_best(totals)]
