"""A classifier for new rows, with the probability of each class."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from intan.arrays import Floats, Ints
from intan.evaluation.fitted import Decisions, FittedModel
from intan.evaluation.plan import Plan
from intan.evaluation.prediction_table import objects
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result
from intan.messages import Message
from intan.tasks.classification.cross_validation import OutOfFold, out_of_fold
from intan.tasks.classification.deciding import Decider, learn_decider
from intan.tasks.classification.decision import OWN_RULE, described
from intan.tasks.classification.task import CLASSIFICATION
from intan.tasks.classification.training import predict_with_scores, train

STEEPEST = 300


@dataclass(frozen=True, kw_only=True)
class Classifier(FittedModel):
    decider: Decider
    by_lead: "ReliabilityByLead | None" = None

    def _decided(self, X: Any) -> Decisions:
        own, scores = predict_with_scores(self.pipeline[-1], self.candidate, X, len(self.classes))
        labels, probabilities = self.decider.decide(own, scores, X)
        reliability = (
            self.by_lead.of(labels, scores) if self.by_lead else probabilities[np.arange(len(labels)), labels]
        )
        return Decisions(labels, reliability, probabilities=probabilities)

    def named(self, decisions: Decisions) -> dict[str, NDArray[Any]]:
        return {"class": objects(self.classes)[decisions.labels], "reliability": decisions.reliability}

    def predict_proba(self, table: pd.DataFrame) -> pd.DataFrame:
        """A column for each class; otherwise as ``predict``."""
        return pd.DataFrame(self._for_frame(table).probabilities, index=table.index, columns=self.classes)

    def rule(self, plan: Plan) -> list[Message]:
        rule, measure = self.decider.rule, CLASSIFICATION.measure(plan.measure).name
        if rule is None:
            return [OWN_RULE()]
        cut = [described({"threshold": rule.cut}, measure, plan.positive_class)] if rule.cut else []
        asked = described(plan.decision, measure, plan.positive_class)
        return [asked, *(each for each in cut if each != asked)]


def fit_model(resampling: Resampling, result: Result, revision: int | None) -> Classifier:
    candidate, data, plan = result.candidate, resampling.data, resampling.plan
    trained = train(candidate, data, plan, resampling.final_rows, always_fill=True)
    # The run's predictions show how far to trust the method, unless it has changed since. Those for a test
    # table have judged this very model, which must stay as it was judged.
    found = out_of_fold(result.outcome) if revision == candidate.entry.revision else None
    held_out = found.held_out(resampling) if found and plan.protocol != "test_table" else None
    if plan.decision is None and not candidate.in_catalogue:
        held_out = None  # The run kept the rule's answers; checking the scores takes the method's own.
    decider = learn_decider(candidate, data, plan, trained, held_out)
    stored_in_version_1 = plan.decision == "own" and "brier" not in result.outcome.summary.scores
    by_lead = _by_lead(resampling, found) if found and stored_in_version_1 else None
    return Classifier.of(
        candidate,
        trained.pipeline,
        data,
        trained.rows,
        classes=list(data.classes),
        decider=decider,
        by_lead=by_lead,
    )


@dataclass(frozen=True)
class ReliabilityByLead:
    """1 / (1 + exp(doubt − slope · lead)), which the models of runs stored in format 1 go on stating."""

    slope: float
    doubt: float

    def of(self, predicted: Ints, scores: Floats | None) -> Floats:
        return expit(self.slope * _leads(predicted, scores) - self.doubt)


def _leads(predicted: Ints, scores: Floats | None) -> Floats:
    """Half the answer's lead over the next class, which for a FRiS method is its rival similarity."""
    if scores is None:
        return np.ones(len(predicted))
    given = predicted[:, None] == np.arange(scores.shape[1])
    return np.maximum(scores[given] - np.where(given, -np.inf, scores).max(axis=1), 0) / 2


def _by_lead(resampling: Resampling, found: OutOfFold) -> ReliabilityByLead:
    repeats = [
        found.predictions(resampling, repeat, resampling.tested) for repeat in range(len(resampling.fold))
    ]
    lead = np.concatenate([_leads(each.predicted, each.scores) for each in repeats])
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
    return ReliabilityByLead(float(slope / unit), float(doubt))
