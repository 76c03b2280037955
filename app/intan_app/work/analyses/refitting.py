"""The parts of the analyses that cross-validate classifiers again."""

from typing import Any

from intan.evaluation.results import Result
from intan.tasks.classification import analyses
from intan.tasks.classification.findings import LEARNING_SHARES
from intan.tasks.classification.task import CLASSIFICATION
from intan_app.work.analyses.kind import Material


def shuffled_scores(material: Material) -> dict[str, Any]:
    given = material.data, material.plan, material.splits
    measure, methods = CLASSIFICATION.resampling(*given).measure, _methods(material)
    means = [
        mean for result in methods if (mean := result.outcome.summary.scores[measure.key].mean) is not None
    ]
    numbers = range(material.part, material.params["shuffles"], material.parts)
    shuffled = []
    for number in numbers:
        shuffled.append(analyses.shuffled_score(*given, [result.candidate for result in methods], number))
        material.progress(len(shuffled), len(numbers))
    return {"observed": max(means, key=lambda mean: measure.sign * mean), "shuffled": shuffled}


def learning_step(material: Material) -> dict[str, Any]:
    place, step = divmod(material.part, len(LEARNING_SHARES))
    result = _methods(material)[place]
    point = analyses.learning_point(
        material.data, material.plan, material.splits, result.candidate, LEARNING_SHARES[step]
    )
    return {"run_id": result.run_id, "point": point}


def _methods(material: Material) -> list[Result]:
    """Best first."""
    return [
        result
        for result in material.results
        if not result.candidate.entry.is_baseline and not result.candidate.external
    ]
