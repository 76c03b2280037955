"""The only loop that fits a candidate for a score."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.evaluation.pipeline import inputs
from intan.evaluation.plan import Candidate
from intan.evaluation.results import Measure, Score
from intan.messages import Refusal, phrase
from intan.statistics.corrected import estimate
from intan.tasks.classification.design import NEVER_TESTED, Design
from intan.tasks.classification.scoring import Answers
from intan.tasks.classification.training import Trained, answer, train

FOLD_FAILED = phrase("fold_failed", "Fitting failed on split {number} of {total}: {cause}")


@dataclass
class OutOfFold:
    """What was said about each row while it was held out."""

    predicted: Ints  # Repeats × rows; -1 where a row is not tested.
    scores: Floats | None = None  # Repeats × rows × classes.
    fit_seconds: list[float] = field(default_factory=list)

    def answers(self, design: Design, repeat: Any, rows: Ints, weights: Floats | None = None) -> Answers:
        scores = None if self.scores is None else self.scores[repeat, rows]
        truth, classes = design.data.labels[rows], len(design.data.classes)
        return Answers(truth, self.predicted[repeat, rows], scores, classes, design.positive, weights)

    def fold_scores(self, design: Design, *keys: str) -> dict[str, Floats]:
        blocks = [self.answers(design, repeat, rows) for repeat, rows in design.blocks]
        return {key: np.concatenate([block.measured(key) for block in blocks]) for key in keys}


def cross_validate(
    design: Design,
    candidate: Candidate,
    after_fit: Callable[[Trained], None] = lambda trained: None,
    thin: Callable[[int, Ints], Ints] = lambda repeat, rows: rows,
) -> OutOfFold:
    """Train and test on every split. One failure fails all: a mean over the survivors would flatter.

    ``thin`` may take training rows away, for a learning curve.
    """
    data, classes = design.data, len(design.data.classes)
    found = OutOfFold(np.full(design.fold.shape, NEVER_TESTED))
    for number, (repeat, training, test) in enumerate(design.train_test(), 1):
        started = time.perf_counter()
        try:
            trained = train(candidate, data, design.plan, thin(repeat, training))
            found.fit_seconds.append(time.perf_counter() - started)
            predicted, scores = answer(trained.pipeline, candidate, inputs(candidate, data, test), classes)
        except Refusal:
            raise
        except ValueError as error:
            failed = FOLD_FAILED(number=number, total=design.fits, cause=str(error)[:500])
            raise Refusal(failed) from error
        found.fit_seconds[-1] += getattr(trained.pipeline[-1], "sandbox_seconds_", 0)  # It fits when asked.
        found.predicted[repeat, test] = predicted
        if scores is not None:
            if found.scores is None:
                found.scores = np.zeros((*design.fold.shape, classes))
            found.scores[repeat, test] = scores
        after_fit(trained)
    return found


def with_interval(design: Design, measure: Measure, fold_scores: Floats) -> Score:
    mean = float(fold_scores.mean())
    if design.pooled:
        return Score(mean)
    margin = float(np.nan_to_num(estimate(fold_scores, design.folds, design.least_spread(measure)).margin))
    low, high = np.clip([mean - margin, mean + margin], measure.low, measure.high).tolist()
    return Score(mean, low, high)
