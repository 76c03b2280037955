"""Fit a candidate on one split, and lay the splits' predictions side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from intan.arrays import Floats, Ints
from intan.evaluation.folds import fitted_fold, score_so_far
from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Arrays, Outcome
from intan.evaluation.splits import NEVER_TESTED
from intan.evaluation.tuning import Trained
from intan.notices import Progress, notify, unwatched
from intan.tasks.classification.deciding import HeldOut, learn_decider
from intan.tasks.classification.scoring import Predictions
from intan.tasks.classification.training import predict_with_scores, train

BY_CLASS = ("scores", "probabilities")


@dataclass
class OutOfFold:
    """What was predicted for each row while it was held out."""

    predicted: Ints  # Repeats × rows; -1 where a row is not tested.
    scores: Floats | None = None  # Repeats × rows × classes. A large run keeps the first repeat only.
    probabilities: Floats | None = None  # Likewise; calibrated inside each fold.

    @classmethod
    def of(cls, resampling: Resampling, folds: Sequence[Outcome]) -> Self:
        predicted = np.full(resampling.fold.shape, NEVER_TESTED)
        shape = (*predicted.shape, len(resampling.data.classes))
        by_class = {name: np.zeros(shape) for name in BY_CLASS if name in folds[0].arrays}
        for (repeat, test), fold in zip(resampling.test_sets, folds, strict=True):
            predicted[repeat, test] = fold.arrays["predicted"]
            for name, values in by_class.items():
                values[repeat, test] = fold.arrays[name]
        return cls(predicted, **by_class)

    def predictions(
        self, resampling: Resampling, repeat: int, rows: Ints, weights: Floats | None = None
    ) -> Predictions:
        scores, probabilities = (
            None if values is None or repeat >= len(values) else values[repeat, rows]
            for values in (self.scores, self.probabilities)
        )
        truth, classes = resampling.data.labels[rows], len(resampling.data.classes)
        predicted = self.predicted[repeat, rows]
        return Predictions(truth, predicted, scores, classes, resampling.positive, weights, probabilities)

    def held_out(self, resampling: Resampling) -> HeldOut:
        """The repeats that have their scores, end to end."""
        rows, repeats = resampling.tested, len(self.predicted if self.scores is None else self.scores)
        scores = None if self.scores is None else np.vstack(list(self.scores[:, rows]))
        return HeldOut(np.tile(rows, repeats), self.predicted[:repeats, rows].ravel(), scores)

    def fold_scores(self, resampling: Resampling, *keys: str) -> dict[str, Floats]:
        blocks = [self.predictions(resampling, repeat, rows) for repeat, rows in resampling.blocks]
        return {key: np.concatenate([block.measured(key) for block in blocks]) for key in keys}


def fit_fold(
    resampling: Resampling, candidate: Candidate, number: int, progress: Progress = unwatched
) -> Outcome:
    """The arrays are the test rows' ``predicted`` and ``BY_CLASS``, and what is worth keeping of the fit."""
    data, plan = resampling.data, resampling.plan

    def answer(trained: Trained, X: Any) -> Arrays:
        ruled, probabilities = plan.decision != "own", None
        predicted, scores = predict_with_scores(
            trained.pipeline[-1], candidate, X, len(data.classes), ruled=ruled
        )
        if ruled:
            decider = learn_decider(candidate, data, plan, trained)
            predicted, probabilities = decider.decide(predicted, scores, X)
        by_class = zip(BY_CLASS, (scores, probabilities), strict=True)
        return {"predicted": predicted, **{name: each for name, each in by_class if each is not None}}

    return fitted_fold(resampling, candidate, number, partial(train, candidate, data, plan), answer, progress)


def cross_validate(resampling: Resampling, candidate: Candidate) -> OutOfFold:
    """One failure fails all: a mean over the survivors would flatter."""
    folds = [fit_fold(resampling, candidate, number) for number in range(resampling.fits)]
    for notice in (notice for fold in folds for notice in fold.summary.notices):
        notify(notice)
    return OutOfFold.of(resampling, folds)


def out_of_fold(outcome: Outcome) -> OutOfFold:
    return OutOfFold(outcome.arrays["predicted"], *map(outcome.arrays.get, BY_CLASS))


def score_folds(resampling: Resampling, folds: Mapping[int, Outcome]) -> float | None:
    labels, classes = resampling.data.labels, len(resampling.data.classes)

    def score(rows: Ints, arrays: Arrays) -> float:
        if resampling.pooled and np.setdiff1d(labels[resampling.tested], labels[rows]).size:
            return np.nan  # Rows are often sorted by class, and one class alone would mislead.
        predicted, (scores, chances) = arrays["predicted"], map(arrays.get, BY_CLASS)
        found = Predictions(labels[rows], predicted, scores, classes, resampling.positive, None, chances)
        return found.measured(resampling.measure.key)[0]

    return score_so_far(resampling, folds, score)
