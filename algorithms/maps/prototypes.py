"""A map for a classifier's prototypes, drawn in the features that it decides by."""

from collections.abc import Sequence
from dataclasses import replace

from algorithms.evaluation.problem import Problem
from algorithms.explanations import Explanation, Prototypes, selection
from algorithms.maps.plane import MOST_POINTS
from algorithms.maps.projections import make_map


def with_maps(explained: Sequence[Explanation], problem: Problem, seed: int) -> list[Explanation]:
    def mapped(prototypes: Prototypes) -> Prototypes:
        seen = _only_features(problem, chosen.features) if (chosen := selection(explained)) else problem
        return replace(prototypes, map=make_map(seen, keep=prototypes.rows[:MOST_POINTS], seed=seed))

    return [mapped(each) if isinstance(each, Prototypes) else each for each in explained]


def _only_features(problem: Problem, features: list[int]) -> Problem:
    return Problem(
        problem.X[:, features],
        [problem.feature_names[feature] for feature in features],
        {at: problem.levels[feature] for at, feature in enumerate(features) if feature in problem.levels},
        problem.y,
    )
