"""A map for a classifier's prototypes, drawn in the features that it decides by."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.evaluation.problem import Problem
from algorithms.explanations import ChosenFeatures, Explanation, Prototypes, selection
from algorithms.maps.plane import MOST_POINTS
from algorithms.maps.projections import make_map


def with_maps(explained: Sequence[Explanation], problem: Problem, seed: int) -> list[Explanation]:
    def mapped(prototypes: Prototypes) -> Prototypes:
        seen = _as_learnt(problem, selection(explained))
        return replace(prototypes, map=make_map(seen, keep=prototypes.rows[:MOST_POINTS], seed=seed))

    return [mapped(each) if isinstance(each, Prototypes) else each for each in explained]


def _as_learnt(problem: Problem, chosen: ChosenFeatures | None) -> Problem:
    """Only the chosen features, and without a test table's rows, which come last."""
    rows = slice(None if problem.test is None else np.count_nonzero(~problem.test))
    if chosen is None:
        return Problem(problem.X[rows], problem.feature_names, problem.levels, problem.labels[rows])
    return Problem(
        problem.X[rows, chosen.features],
        [problem.feature_names[feature] for feature in chosen.features],
        {at: problem.levels[each] for at, each in enumerate(chosen.features) if each in problem.levels},
        problem.labels[rows],
    )
