from intan.data import UNLABELLED
from intan.evaluation.pipeline import inputs, transformed
from intan.methods.explanations import can_be_tested
from intan.methods.selection.randomness import NonRandomness, non_randomness
from intan.tasks.classification.task import CLASSIFICATION
from intan.tasks.classification.training import train
from intan_app.work.analyses.kind import Material


def shuffle_and_search(material: Material) -> NonRandomness:
    """The non-randomness test of the pipeline's first step that searches for features."""
    design, candidate = (
        CLASSIFICATION.resampling(material.data, material.plan, material.splits),
        material.results[0].candidate,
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
        shuffles=material.params["shuffles"],
        seed=design.plan.seed,
    )
