"""A run's score while some of its folds are still being fitted."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Outcome
from intan.tasks.classification.cross_validation import BY_CLASS
from intan.tasks.classification.scoring import Predictions


def score_folds(resampling: Resampling, folds: Mapping[int, Outcome]) -> float | None:
    labels = resampling.data.labels

    def score(numbers: Sequence[int]) -> float:
        truth = np.concatenate([labels[resampling.test_sets[number][1]] for number in numbers])
        if resampling.pooled and np.setdiff1d(labels[resampling.tested], truth).size:
            return np.nan  # Rows are often sorted by class, and one class alone would mislead.
        said: dict[str, Any] = {
            name: np.concatenate([folds[number].arrays[name] for number in numbers])
            for name in ("predicted", *BY_CLASS)
            if name in folds[numbers[0]].arrays
        }
        classes, positive = len(resampling.data.classes), resampling.positive
        found = Predictions(
            truth, classes=classes, positive=positive, scores=said.pop("scores", None), **said
        )
        return found.measured(resampling.measure.key)[0]

    mean = score(list(folds)) if resampling.pooled else np.mean([score([number]) for number in folds])
    return None if np.isnan(mean) else float(mean)
