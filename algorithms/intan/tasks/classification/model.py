"""A classifier for new rows, with the chance that each of its decisions is right."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.fitted import Decisions, FittedModel
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result
from intan.tasks.classification.cross_validation import OutOfFold, cross_validate, out_of_fold
from intan.tasks.classification.splits import split
from intan.tasks.classification.task import CLASSIFICATION
from intan.tasks.classification.training import predict, train

STEEPEST = 300


@dataclass(frozen=True)
class Reliability:
    """1 / (1 + exp(doubt − slope · lead)), learnt from how clear the right and the wrong decisions were.

    With no doubt a dead heat is a coin toss. That is assumed until the data say otherwise, as they do for
    methods whose narrow leads are mostly right, and for many classes.
    """

    slope: float
    doubt: float

    def of(self, predicted: Ints, scores: Floats | None) -> Floats:
        """For each row of what ``training.predict`` gave."""
        return expit(self.slope * leads(predicted, scores) - self.doubt)


@dataclass(frozen=True, kw_only=True)
class Classifier(FittedModel):
    reliability: Reliability

    def _decided(self, X: Any) -> tuple[Ints, Floats]:
        labels, scores = predict(self.pipeline[-1:], self.candidate, X, len(self.classes))
        return labels, self.reliability.of(labels, scores)

    def named(self, decisions: Decisions) -> dict[str, NDArray[Any]]:
        return {"class": np.array(self.classes)[decisions.labels], "reliability": decisions.reliability}


def fit_model(resampling: Resampling, result: Result, revision: int | None) -> Classifier:
    candidate, data, plan = result.candidate, resampling.data, resampling.plan
    # The run's predictions show how far to trust the method, unless the method has changed since.
    if revision == candidate.entry.revision:
        reliability = reliability_from(resampling, out_of_fold(result.outcome))
    else:
        reliability = calibrate(data, plan, candidate)
    trained = train(candidate, data, plan, resampling.final_rows, expect_gaps=True)
    classes = list(data.classes)
    return Classifier.of(
        candidate, trained.pipeline, data, trained.rows, classes=classes, reliability=reliability
    )


def leads(predicted: Ints, scores: Floats | None) -> Floats:
    """Half the answer's lead over the next class, which for a FRiS method is its rival similarity."""
    if scores is None:
        return np.ones(len(predicted))
    said = predicted[:, None] == np.arange(scores.shape[1])
    return np.maximum(scores[said] - np.where(said, -np.inf, scores).max(axis=1), 0) / 2


def calibrate(data: Data, plan: Plan, candidate: Candidate) -> Reliability:
    """Cross-validate the whole candidate, tuning included, on five folds that keep groups whole."""
    plan = replace(plan, protocol="kfold", folds=5, repeats=1)
    resampling = CLASSIFICATION.resampling(data, plan, split(data, plan))
    return reliability_from(resampling, cross_validate(resampling, candidate))


def reliability_from(resampling: Resampling, found: OutOfFold) -> Reliability:
    """The same from predictions already made, as a finished run has."""
    repeats = [
        found.predictions(resampling, repeat, resampling.tested) for repeat in range(len(resampling.fold))
    ]
    lead = np.concatenate([leads(each.predicted, each.scores) for each in repeats])
    right = np.concatenate([each.predicted == each.truth for each in repeats])
    objects, classes = resampling.folds / resampling.grain, len(np.unique(repeats[0].truth))
    target = (right * objects + 1) / (objects + 2)  # So that a few right answers never promise certainty.
    unit = lead.mean() or 1.0  # Methods score on very different scales.
    terms = np.column_stack([lead / unit, -np.ones(len(lead))])

    def loss(point: Floats) -> tuple[float, Floats]:
        odds = terms @ point
        pull = point * [0, 1 / objects]  # A standard normal prior on the doubt.
        misfit = (np.logaddexp(0, odds) - target * odds).mean()
        return misfit + pull @ point / 2, (expit(odds) - target) @ terms / len(lead) + pull

    bounds = [(0, STEEPEST * unit), (None, np.log(max(classes - 1, 1)))]
    slope, doubt = minimize(loss, [0.0, 0.0], jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-10).x
    return Reliability(float(slope / unit), float(doubt))
