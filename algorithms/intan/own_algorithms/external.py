"""Scores for answers that were computed elsewhere."""

from dataclasses import replace

from intan.arrays import Ints
from intan.data import Data
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Outcome, Splits, Summary
from intan.messages import phrase
from intan.own_algorithms.description import NOT_REFITTED
from intan.statistics.agreement import cluster_count
from intan.tasks.classification.cross_validation import OutOfFold
from intan.tasks.classification.design import Design
from intan.tasks.classification.outcomes import outcome_of
from intan.tasks.clustering.fitting import prepare
from intan.tasks.clustering.task import scored

NOT_VOUCHED = phrase(
    "results_not_vouched",
    "These results were computed elsewhere, so IntAn cannot vouch that the method never saw the answers.",
)


def external_outcome(data: Data, plan: Plan, splits: Splits, candidate: Candidate, given: Ints) -> Outcome:
    """``given`` is repeats × rows of classes, or one row of clusters."""
    if plan.task == "classification":
        outcome = outcome_of(Design.of(data, plan, splits), OutOfFold(given), probabilities=False)
    else:
        outcome = _partition(data, plan, splits.arrays["sample"], candidate, given[0])
    return replace(outcome, summary=replace(outcome.summary, notices=[NOT_VOUCHED()]))


def _partition(data: Data, plan: Plan, sample: Ints, candidate: Candidate, labels: Ints) -> Outcome:
    X, no_subsamples = prepare(candidate, data, plan.seed).X, NOT_REFITTED(method=candidate.title)
    scores, arrays = scored(data, X, sample, None, labels, no_subsamples)
    return Outcome(Summary(scores, model_size=cluster_count(labels)), arrays)
