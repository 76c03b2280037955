"""Fit a candidate on one split, and lay the splits' predictions side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from intan.arrays import Floats, Ints
from intan.evaluation.folds import fitted_fold
from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Arrays, Outcome
from intan.evaluation.splits import NEVER_TESTED
from intan.evaluation.tuning import Trained
from intan.notices import Progress, notify, unwatched
from intan.tasks.classification.deciding import HeldOut, learn_decider
from intan.tasks.classification.scoring import Predictions
from intan.tasks.classification.training import said, train

BY_CLASS = ("scores", "probabilities")


@dataclass
class OutOfFold:
    """What was said about each row while it was held out."""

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
        predicted, scores = said(trained.pipeline[-1], candidate, X, len(data.classes), ruled=ruled)
        if ruled:
            predicted, probabilities = learn_decider(candidate, data, plan, trained).decide(
                predicted, scores, X
            )
        by_class = zip(BY_CLASS, (scores, probabilities), strict=True)
        return {"predicted": predicted, **{name: each for name, each in by_class if each is not None}}

    outcome = fitted_fold(resampling, candidate, number, partial(train, candidate, data, plan), answer)
    progress(1, 1)
    return outcome


def cross_validate(resampling: Resampling, candidate: Candidate) -> OutOfFold:
    """One failure fails all: a mean over the survivors would flatter."""
    folds = [fit_fold(resampling, candidate, number) for number in range(resampling.fits)]
    for notice in (notice for fold in folds for notice in fold.summary.notices):
        notify(notice)
    return OutOfFold.of(resampling, folds)


def out_of_fold(outcome: Outcome) -> OutOfFold:
    return OutOfFold(outcome.arrays["predicted"], *map(outcome.arrays.get, BY_CLASS))


def score_folds(resampling: Resampling, folds: Mapping[int, Outcome]) -> float | None:
    """A run's score while some of its folds are still being fitted."""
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
