"""The chance that one decision is right, learnt from how clear the right and the wrong ones were."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.plan import Candidate, Plan
from intan.tasks.classification.cross_validation import OutOfFold, cross_validate
from intan.tasks.classification.design import Design
from intan.tasks.classification.splits import split

STEEPEST = 300


@dataclass(frozen=True)
class Reliability:
    """1 / (1 + exp(doubt − slope · lead)).

    With no doubt a dead heat is a coin toss. That is assumed until the data say otherwise, as they do for
    methods whose narrow leads are mostly right, and for many classes.
    """

    slope: float
    doubt: float

    def of(self, predicted: Ints, scores: Floats | None) -> Floats:
        """For each row of what ``training.answer`` gave."""
        return expit(self.slope * leads(predicted, scores) - self.doubt)


def leads(predicted: Ints, scores: Floats | None) -> Floats:
    """Half the answer's lead over the next class, which for a FRiS method is its rival similarity."""
    if scores is None:
        return np.ones(len(predicted))
    said = predicted[:, None] == np.arange(scores.shape[1])
    return np.maximum(scores[said] - np.where(said, -np.inf, scores).max(axis=1), 0) / 2


def calibrate(data: Data, plan: Plan, candidate: Candidate) -> Reliability:
    """Cross-validate the whole candidate, tuning included, on five folds that keep groups whole."""
    plan = replace(plan, protocol="kfold", folds=5, repeats=1)
    design = Design.of(data, plan, split(data, plan))
    return reliability_from(design, cross_validate(design, candidate))


def reliability_from(design: Design, found: OutOfFold) -> Reliability:
    """The same from predictions already made, as a finished run has."""
    answers = [found.answers(design, repeat, design.tested) for repeat in range(len(design.fold))]
    lead = np.concatenate([leads(each.predicted, each.scores) for each in answers])
    right = np.concatenate([each.predicted == each.truth for each in answers])
    objects, classes = design.folds / design.grain, len(np.unique(answers[0].truth))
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
