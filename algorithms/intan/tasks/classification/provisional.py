"""A run's score while some of its folds are still being fitted."""

from collections.abc import Mapping, Sequence

import numpy as np

from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Outcome
from intan.tasks.classification.scoring import Predictions


def score_folds(resampling: Resampling, folds: Mapping[int, Outcome]) -> float | None:
    labels = resampling.data.labels

    def score(numbers: Sequence[int]) -> float:
        truth = np.concatenate([labels[resampling.test_sets[number][1]] for number in numbers])
        if resampling.pooled and np.setdiff1d(labels[resampling.tested], truth).size:
            return np.nan  # Rows are often sorted by class, and one class alone would mislead.
        said = {
            name: np.concatenate([folds[number].arrays[name] for number in numbers])
            for name in ("predicted", "scores")
            if name in folds[numbers[0]].arrays
        }
        classes, positive = len(resampling.data.classes), resampling.positive
        found = Predictions(truth, said["predicted"], said.get("scores"), classes, positive)
        return found.measured(resampling.measure.key)[0]

    mean = score(list(folds)) if resampling.pooled else np.mean([score([number]) for number in folds])
    return None if np.isnan(mean) else float(mean)
