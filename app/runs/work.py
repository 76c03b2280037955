from algorithms.evaluation.classification.design import Design
from algorithms.evaluation.classification.training import train
from algorithms.evaluation.pipeline import inputs, transformed
from algorithms.evaluation.problem import UNLABELLED
from algorithms.selection.randomness import NonRandomness, can_be_tested, non_randomness
from app.analyses.kind import Material


def shuffle_and_search(material: Material) -> NonRandomness:
    """The non-randomness test of the pipeline's first step that searches for features."""
    design, candidate = (
        Design.of(material.problem, material.plan, material.splits),
        material.results[0].candidate,
    )
    problem = design.problem
    whole = train(candidate, problem, design.plan, design.final_rows)
    steps, rows = whole.pipeline.steps, whole.rows[problem.labels[whole.rows] != UNLABELLED]
    position = next(position for position, (_, step) in enumerate(steps) if can_be_tested(step))
    return non_randomness(
        steps[position][1],
        transformed(steps[:position], inputs(candidate, problem, rows)),
        problem.labels[rows],
        groups=None if problem.groups is None else problem.groups[rows],
        shuffles=material.params["shuffles"],
        seed=design.plan.seed,
    )
