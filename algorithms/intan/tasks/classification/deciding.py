"""Learn a fitted method's calibration and decision rule from its training rows, at the least cost."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from intan.arrays import TIE, Floats, Ints
from intan.data import UNLABELLED, Data
from intan.evaluation.partitions import inner_splits, units_by_class
from intan.evaluation.pipeline import fit_pipeline, inputs, transformed
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.tuning import Trained
from intan.messages import phrase
from intan.notices import collected_notices, notify
from intan.tasks.classification.calibration import Calibrator
from intan.tasks.classification.decision import Rule, wanted_rate
from intan.tasks.classification.splits import positive_class
from intan.tasks.classification.task import DEFAULT_MEASURE
from intan.tasks.classification.training import predict_with_scores, priors_of

# Parts of the training rows, held out in turn until the rarest class has so many answers.
QUICKLY, THOROUGHLY = (2, 50), (3, 500)
ROWS_PER_WEIGHT = 3  # Of the rarest class. With fewer, a likelihood's chances are overconfident.

NOT_CALIBRATED = phrase(
    "not_calibrated",
    "There are too few rows to hold some out again, so the probabilities are not calibrated.",
)
NO_THRESHOLD = phrase(
    "no_threshold",
    "There are too few rows to learn the threshold asked for, so the rule follows the measure.",
)
ANSWERS_OTHERWISE = phrase(
    "answers_differ_from_scores",
    "The method does not always answer with the class that it scores highest, so it keeps its own rule.",
)
ONLY_CLASSES = phrase("rule_not_applied", "The method gives only a class, so it keeps its own decision rule.")


@dataclass(frozen=True)
class HeldOut:
    """Predictions for rows that the method had not seen. A row may come once for each repeat."""

    rows: Ints
    predicted: Ints
    scores: Floats | None

    @property
    def contradicts_scores(self) -> bool:
        if self.scores is None:
            return False
        of_answers = self.scores[np.arange(len(self.rows)), self.predicted]
        return bool((of_answers < self.scores.max(axis=1) - TIE).any())

    def calibrator(self, data: Data, priors: Floats, *, chances: bool) -> Calibrator:
        objects = len(np.unique(self.rows if data.groups is None else data.groups[self.rows]))
        truth = data.labels[self.rows]
        return Calibrator.learnt(truth, self.predicted, self.scores, priors, chances=chances, objects=objects)


@dataclass(frozen=True)
class Decider:
    calibrator: Calibrator
    rule: Rule | None  # ``None`` keeps the method's own answers.

    def decide(self, predicted: Ints, scores: Floats | None, X: Any) -> tuple[Ints, Floats]:
        """The answers and the probabilities, given the method's own for the prepared rows ``X``."""
        probabilities = self.calibrator.probabilities(predicted, scores)
        return self.rule.answers(probabilities, X) if self.rule else predicted, probabilities


def learn_decider(
    candidate: Candidate, data: Data, plan: Plan, trained: Trained, held_out: HeldOut | None = None
) -> Decider:
    """``held_out`` spares the inner fits, where a finished run has such answers already."""
    candidate, rate = candidate.with_values(trained.settings), wanted_rate(plan.decision)
    known = trained.rows[data.labels[trained.rows] != UNLABELLED]
    priors, chances = priors_of(data, known), "probabilities" in candidate.entry.capabilities
    calibrator = Calibrator.trusting(priors, chances=chances)
    honest = _is_honest(candidate, trained, data, known)
    if candidate.entry.is_baseline:
        return Decider(calibrator, None)
    if held_out is None and (rate or not honest):
        thorough = rate or plan.protocol == "test_table"  # With one split, more fits cost little.
        held_out = _out_of_bag(candidate, data, trained) or _inner_answers(
            candidate, data, plan, trained.rows, *(THOROUGHLY if thorough else QUICKLY)
        )
    if held_out and not honest:
        calibrator = held_out.calibrator(data, priors, chances=chances)
    elif not honest:
        notify(NOT_CALIBRATED())

    method, positive = trained.pipeline[-1], positive_class(data, plan)
    scored = hasattr(method, "predict_proba") or hasattr(method, "decision_function")
    if plan.decision == "own" or not scored:
        if isinstance(plan.decision, dict):
            notify(ONLY_CLASSES())
        return Decider(calibrator, None)
    # A rule on such scores would judge another method than the one that its author wrote.
    if plan.decision is None and not candidate.in_catalogue and held_out and held_out.contradicts_scores:
        notify(ANSWERS_OTHERWISE())
        return Decider(calibrator, None)
    rule = Rule.of(plan.decision, plan.measure or DEFAULT_MEASURE, data.classes, priors, positive)
    if rate and held_out and len(np.unique(data.labels[held_out.rows] == positive)) == 2:
        risks = calibrator.probabilities(held_out.predicted, held_out.scores)[:, positive]
        X = transformed(trained.pipeline.steps[:-1], inputs(candidate, data, known))
        rule = rule.at_rate(
            *rate, np.searchsorted(known, held_out.rows), risks, X, data.labels[known] == positive
        )
    elif rate:
        notify(NO_THRESHOLD())
    return Decider(calibrator, rule)


def _is_honest(candidate: Candidate, trained: Trained, data: Data, known: Ints) -> bool:
    """Whether its chances come true as they are, so that the rule needs only the sizes of the classes."""
    entry = candidate.entry
    if entry.is_baseline:
        return True
    if candidate.selector or candidate.params.get("class_weight"):
        return False
    if "likelihood" not in entry.capabilities or entry.defaults | candidate.params != entry.defaults:
        return "calibrated" in entry.capabilities
    sizes = np.unique(data.labels[known], return_counts=True)[1]
    independent = 1 if data.groups is None else len(np.unique(data.groups[known])) / len(known)
    return bool(sizes.min() * independent >= ROWS_PER_WEIGHT * trained.pipeline[-1].n_features_in_)


def _out_of_bag(candidate: Candidate, data: Data, trained: Trained) -> HeldOut | None:
    """Each row's votes from the trees that never drew it. Those trees did see its group and its future."""
    forest, rows = trained.pipeline[-1], trained.rows
    independent = data.groups is None and data.order is None and not candidate.selector
    if not (independent and isinstance(forest, RandomForestClassifier) and forest.bootstrap):
        return None
    X = np.asarray(transformed(trained.pipeline.steps[:-1], inputs(candidate, data, rows)), dtype=np.float32)
    votes = np.zeros((len(rows), len(forest.classes_)))
    for tree, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        unseen = np.bincount(drawn, minlength=len(rows)) == 0
        votes[unseen] += tree.predict_proba(X[unseen], check_input=False)
    voted = votes.any(axis=1)
    scores = np.zeros((voted.sum(), len(data.classes)))
    scores[:, forest.classes_] = votes[voted] / votes[voted].sum(axis=1, keepdims=True)
    return HeldOut(rows[voted], scores.argmax(axis=1), scores) if voted.any() else None


def _inner_answers(
    candidate: Candidate, data: Data, plan: Plan, rows: Ints, parts: int, enough: int
) -> HeldOut | None:
    known = rows[data.labels[rows] != UNLABELLED]
    units = units_by_class(data.labels[known], None if data.groups is None else data.groups[known])
    if np.count_nonzero(units > 1) > 1:  # One lone object must not keep the other classes uncalibrated.
        rows = rows[~np.isin(data.labels[rows], np.flatnonzero(units == 1))]
    found: list[tuple[Ints, Ints, Any]] = []
    with collected_notices():  # They are about smaller tables than the user's.
        for training, test in inner_splits(data, rows, parts, plan.seed):
            try:
                pipeline = fit_pipeline(candidate, data, training, plan.seed)
                X = transformed(pipeline.steps[:-1], inputs(candidate, data, test))
                found.append(
                    (test, *predict_with_scores(pipeline[-1], candidate, X, len(data.classes), ruled=True))
                )
            except ValueError:  # The method needs more rows than a part has.
                continue
            answered = data.labels[np.concatenate([each[0] for each in found])]
            if np.unique(answered, return_counts=True)[1].min() >= enough:
                break
    if not found:
        return None
    tests, predicted, scores = zip(*found, strict=True)
    return HeldOut(
        np.concatenate(tests), np.concatenate(predicted), None if scores[0] is None else np.vstack(scores)
    )
