"""The parts of the analyses that cross-validate classifiers again."""

from typing import Any

from intan.data import UNLABELLED
from intan.evaluation.pipeline import inputs, transformed
from intan.evaluation.plan import Candidate, Step
from intan.evaluation.results import Result
from intan.methods.explanations import can_be_tested
from intan.methods.selection.randomness import NonRandomness, non_randomness
from intan.results.views import AnalysisInput
from intan.tasks.classification import analyses
from intan.tasks.classification.budgets import sweep
from intan.tasks.classification.findings import LEARNING_SHARES, BudgetAnswer
from intan.tasks.classification.task import CLASSIFICATION
from intan.tasks.classification.training import train


def shuffled_scores(given: AnalysisInput) -> dict[str, Any]:
    experiment = given.data, given.plan, given.splits
    measure, methods = CLASSIFICATION.resampling(*experiment).measure, _methods(given)
    means = [
        mean for result in methods if (mean := result.outcome.summary.scores[measure.key].mean) is not None
    ]
    numbers = range(given.part, given.params["shuffles"], given.parts)
    shuffled = []
    for number in numbers:
        shuffled.append(
            analyses.shuffled_score(*experiment, [result.candidate for result in methods], number)
        )
        given.progress(len(shuffled), len(numbers))
    return {"observed": max(means, key=lambda mean: measure.sign * mean), "shuffled": shuffled}


def learning_step(given: AnalysisInput) -> dict[str, Any]:
    place, step = divmod(given.part, len(LEARNING_SHARES))
    result = _methods(given)[place]
    point = analyses.learning_point(
        given.data, given.plan, given.splits, result.candidate, LEARNING_SHARES[step]
    )
    return {"run_id": result.run_id, "point": point}


def _methods(given: AnalysisInput) -> list[Result]:
    """Best first."""
    return [
        result
        for result in given.results
        if not result.candidate.entry.is_baseline and not result.candidate.external
    ]


def shuffle_and_search(given: AnalysisInput) -> NonRandomness:
    """The non-randomness test of the pipeline's first step that searches for features."""
    design, candidate = (
        CLASSIFICATION.resampling(given.data, given.plan, given.splits),
        given.results[0].candidate,
    )
    data = design.data
    whole = train(candidate, data, design.plan, design.final_rows)
    steps, rows = whole.pipeline.steps, whole.rows[data.labels[whole.rows] != UNLABELLED]
    position = next(position for position, (_, step) in enumerate(steps) if can_be_tested(step))
    return non_randomness(
        steps[position][1],
        transformed(steps[:position], inputs(candidate, data, rows)),
        data.labels[rows],
        groups=None if data.groups is None else data.groups[rows],
        shuffles=given.params["shuffles"],
        seed=design.plan.seed,
    )


def sweep_budgets(given: AnalysisInput) -> BudgetAnswer:
    params = dict(given.params)
    algorithm, steps, up_to = (params.pop(name) for name in ("algorithm", "steps", "up_to"))
    resampling = CLASSIFICATION.resampling(given.data, given.plan, given.splits)
    return sweep(
        resampling, Candidate(algorithm, selector=Step("budget", params)), steps, up_to, given.progress
    )
