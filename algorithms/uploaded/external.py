"""Scores for answers that were computed elsewhere."""

from dataclasses import replace

from algorithms.arrays import Ints
from algorithms.evaluation.classification.cross_validation import OutOfFold
from algorithms.evaluation.classification.design import Design
from algorithms.evaluation.classification.outcomes import outcome_of
from algorithms.evaluation.clustering.fitting import prepare
from algorithms.evaluation.clustering.scores import cluster_count
from algorithms.evaluation.clustering.task import scored
from algorithms.evaluation.plan import Candidate, Plan
from algorithms.evaluation.problem import Problem
from algorithms.evaluation.results import Outcome, Splits, Summary
from algorithms.uploaded import phrases


def external_outcome(
    problem: Problem, plan: Plan, splits: Splits, candidate: Candidate, given: Ints
) -> Outcome:
    """``given`` is repeats × rows of classes, or one row of clusters."""
    if plan.task == "classification":
        outcome = outcome_of(Design.of(problem, plan, splits), OutOfFold(given), probabilities=False)
    else:
        outcome = _partition(problem, plan, splits.arrays["sample"], candidate, given[0])
    return replace(outcome, summary=replace(outcome.summary, notices=[phrases.NOT_VOUCHED()]))


def _partition(problem: Problem, plan: Plan, sample: Ints, candidate: Candidate, labels: Ints) -> Outcome:
    X, no_subsamples = prepare(candidate, problem, plan.seed).X, phrases.NOT_REFITTED(method=candidate.title)
    scores, arrays = scored(problem, X, sample, None, labels, no_subsamples)
    return Outcome(Summary(scores, model_size=cluster_count(labels)), arrays)
