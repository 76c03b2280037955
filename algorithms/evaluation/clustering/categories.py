"""Whether categories take part in a clustering.

Rows that differ in a category always have a gap between them, however small its weight. So a column such
as sex or region would multiply the number of clusters, and make groups of one cloud.
"""

from collections.abc import Iterable

from algorithms.evaluation.plan import Candidate
from algorithms.evaluation.problem import Problem

FEWEST_NUMBERS = 2


def set_aside(problem: Problem, candidate: Candidate) -> list[int]:
    """The categorical features, unless the candidate asks for them or the table is mostly made of them."""
    numbers = problem.X.shape[1] - len(problem.levels)
    enough = numbers >= max(len(problem.levels), FEWEST_NUMBERS)
    clusters = candidate.entry.task == "clustering"
    return sorted(problem.levels) if clusters and enough and not candidate.categories else []


def as_clustered(problem: Problem, candidates: Iterable[Candidate]) -> Problem:
    """Without the categories, if none of the candidates sees them."""
    if not all(set_aside(problem, candidate) for candidate in candidates):
        return problem
    kept = [at for at in range(problem.X.shape[1]) if at not in problem.levels]
    names = [problem.feature_names[at] for at in kept]
    return Problem(problem.X[:, kept], names, y=problem.y, classes=problem.classes)
