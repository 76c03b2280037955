"""A candidate as a scikit-learn pipeline: fill, encode, log, rows, scale, select, method.

A step with nothing to do is left out. ``pipeline[-1]`` is the method.
"""

from collections.abc import Sequence
from inspect import signature
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from algorithms.arrays import Ints
from algorithms.catalogue.parameters import Features
from algorithms.evaluation import phrases
from algorithms.evaluation.clustering.categories import set_aside
from algorithms.evaluation.plan import Candidate, Step
from algorithms.evaluation.problem import UNLABELLED, Problem
from algorithms.gaps.cube import Placed
from algorithms.messages import Refusal
from algorithms.preparation.steps import (
    Indicators,
    LinearScaler,
    Logarithm,
    RankScaler,
    RowStandardiser,
    Without,
)
from algorithms.preparation.terms import encoded_columns, indicators

DEFAULT_FILLER = Step("median")
Steps = list[tuple[str, Any]]


def build_pipeline(
    candidate: Candidate, problem: Problem, seed: int, *, expect_gaps: bool = False
) -> Pipeline:
    """The unfitted pipeline. ``expect_gaps`` adds a filler for new rows even if the table has no gaps."""
    steps = _preparation(candidate, problem, seed, expect_gaps)
    return Pipeline([*steps, ("method", _estimator(candidate, problem, seed, _input_features(problem, [])))])


def fit_pipeline(
    candidate: Candidate, problem: Problem, rows: Ints, seed: int, *, expect_gaps: bool = False
) -> Pipeline:
    """The pipeline fitted on ``usable_rows`` of ``rows``. Groups reach the steps that ask for them."""
    rows = usable_rows(candidate, problem, rows)
    steps, X = fit_preparation(candidate, problem, rows, seed, expect_gaps=expect_gaps)
    return Pipeline([*steps, ("method", fit_method(candidate, problem, rows, seed, steps, X))])


def usable_rows(candidate: Candidate, problem: Problem, rows: Ints) -> Ints:
    """A classifier sees rows without a class only if it can learn from them."""
    if candidate.entry.task != "classification" or "unlabelled" in candidate.entry.capabilities:
        return rows
    return rows[problem.labels[rows] != UNLABELLED]


def inputs(candidate: Candidate, problem: Problem, rows: Ints) -> Any:
    """What the pipeline takes for these rows: their features, or a list of their recordings.

    For a filler of cubes, each row's object and time follow its features.
    """
    if "sequences" in candidate.entry.capabilities and problem.sequences is not None:
        return [problem.sequences[row] for row in rows]
    if _fills_cube(candidate) and problem.groups is not None and problem.times is not None:
        return np.column_stack([problem.X[rows], problem.groups[rows], problem.times[rows]])
    return problem.X[rows]


def _fills_cube(candidate: Candidate) -> bool:
    return candidate.imputer is not None and "times" in candidate.imputer.entry.capabilities


def transformed(steps: Steps, X: Any) -> Any:
    """``X`` as the method sees it, given the fitted ``pipeline.steps[:-1]``."""
    for _, step in steps:
        X = step.transform(X)
    return X


def fit_preparation(
    candidate: Candidate, problem: Problem, rows: Ints, seed: int, *, expect_gaps: bool = False
) -> tuple[Steps, Any]:
    """The fitted steps before the method, and the rows as they leave them."""
    steps = _preparation(candidate, problem, seed, expect_gaps)
    X = inputs(candidate, problem, rows)
    for name, step in steps:
        if name == "select" and candidate.selector:
            known = problem.labels[rows] != UNLABELLED
            groups = _groups(candidate.selector, problem, rows[known])
            X = step.fit(X if known.all() else X[known], problem.labels[rows[known]], **groups).transform(X)
        else:
            X = step.fit_transform(X)
    return steps, X


def fit_method(candidate: Candidate, problem: Problem, rows: Ints, seed: int, steps: Steps, X: Any) -> Any:
    """The method alone, fitted on what ``fit_preparation`` gave. A clusterer never sees the classes."""
    method = _estimator(candidate, problem, seed, _input_features(problem, steps))
    y = problem.labels[rows] if candidate.entry.task == "classification" else None
    method.fit(X, y, **_groups(candidate, problem, rows))
    return method


def _groups(step: Candidate | Step, problem: Problem, rows: Ints) -> dict[str, Ints]:
    wanted = "groups" in step.entry.capabilities
    return {"groups": problem.groups[rows]} if wanted and problem.groups is not None else {}


def _input_features(problem: Problem, fitted: Steps) -> Ints:
    """The table's feature behind each column that the fitted steps give."""
    features, _ = encoded_columns(problem.X.shape[1], problem.levels)
    selector = dict(fitted).get("select")
    return features if selector is None else features[selector.get_support()]


def _estimator(step: Candidate | Step, problem: Problem, seed: int, features: Ints, **extra: Any) -> Any:
    """The one place where a catalogue entry becomes an estimator."""
    entry = step.entry
    sources: Sequence[str] = [problem.feature_names[feature] for feature in features.tolist()]
    arguments: dict[str, Any] = {}
    for parameter in entry.parameters:
        value = step.params.get(parameter.name, parameter.default)
        if (
            isinstance(parameter, Features)
            and value
            and (lost := sorted({*value} - {*problem.feature_names}))
        ):
            raise Refusal(phrases.UNKNOWN_FEATURES(name=parameter.name, columns=lost, count=len(lost)))
        arguments |= parameter.arguments(value, sources)
    return entry.create(random_state=seed, **arguments, **extra)


def _preparation(candidate: Candidate, problem: Problem, seed: int, expect_gaps: bool) -> Steps:
    if "sequences" in candidate.entry.capabilities:
        return []
    width = problem.X.shape[1]
    features, terms = encoded_columns(width, problem.levels)
    flags = np.flatnonzero(terms >= width)
    steps: Steps = []
    if problem.levels:
        levels = np.full(len(terms), -1)
        levels[flags] = [level for _, level in indicators(problem.levels)]
        steps.append(("encode", Indicators(features, levels)))
    takes_gaps = "gaps" in candidate.entry.capabilities and not (candidate.imputer or candidate.selector)
    if not takes_gaps and (expect_gaps or _fills_cube(candidate) or np.isnan(problem.X.sum())):
        filler = candidate.imputer or DEFAULT_FILLER
        if "categorical" in signature(filler.entry.load()).parameters:
            categorical = tuple(sorted(problem.levels))
            fill = _estimator(filler, problem, seed, np.arange(width), categorical=categorical)
            steps.insert(0, ("fill", Placed(fill, width) if _fills_cube(candidate) else fill))
        else:  # It would average level numbers, so it gets their indicators.
            steps.append(("fill", _estimator(filler, problem, seed, features)))
    if candidate.log:
        steps.append(("log", Logarithm(tuple(flags.tolist()))))
    if candidate.standardise_rows:
        steps.append(("rows", RowStandardiser(tuple(flags.tolist()))))
    if (scaling := candidate.scaling or candidate.default_scaling) != "none":
        steps.append(("scale", RankScaler() if scaling == "rank" else LinearScaler(scaling)))
    if candidate.selector:
        steps.append(("select", _estimator(candidate.selector, problem, seed, features)))
    elif set_aside(problem, candidate):
        steps.append(("select", Without(tuple(flags.tolist()))))
    return steps
