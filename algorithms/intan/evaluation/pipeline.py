"""A candidate as a scikit-learn pipeline: fill, encode, log, rows, batches, scale, select, method.

A step with nothing to do is left out. ``pipeline[-1]`` is the method.
"""

from collections.abc import Sequence
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from intan.arrays import Ints
from intan.catalogue.parameters import Features
from intan.data import UNLABELLED, Data, binned
from intan.evaluation.partitions import inner_splits, units_by_class
from intan.evaluation.plan import Candidate, Step
from intan.messages import Refusal, counted, phrase
from intan.methods.imputation.cube import Placed
from intan.methods.preparation.batches import BatchCorrector
from intan.methods.preparation.steps import (
    CentredLogRatios,
    Indicators,
    LinearScaler,
    Logarithm,
    MissingAsLevel,
    OrdinaryUnits,
    RankScaler,
    RowStandardiser,
    Without,
)
from intan.methods.preparation.terms import MISSING, encoded_columns, indicators
from intan.methods.training import InnerSplits, inner_folds, within

FEWEST_NUMBERS = 2
STRETCHES = 15
SELECTION_BINS = 3
DEFAULT_FILLER = Step("median")
Steps = list[tuple[str, Any]]

NO_SITES = phrase(
    "batches_need_sites", "Correcting for batches needs a column with the site role. Mark one in the table."
)
UNKNOWN_FEATURES = counted(
    "unknown_features",
    "{name:q} names {columns:q}, which is not a feature of the table.",
    "{name:q} names {columns:q}, which are not features of the table.",
)


def build_pipeline(candidate: Candidate, data: Data, seed: int, *, always_fill: bool = False) -> Pipeline:
    """The unfitted pipeline. ``always_fill`` adds a filler for new rows even if the table has no gaps."""
    steps = _preparation(candidate, data, seed, always_fill)
    return Pipeline([*steps, ("method", _estimator(candidate, data, seed, _input_features(data, [])))])


def fit_pipeline(
    candidate: Candidate, data: Data, rows: Ints, seed: int, *, always_fill: bool = False
) -> Pipeline:
    """The pipeline fitted on ``usable_rows`` of ``rows``. Groups reach the steps that ask for them."""
    rows = usable_rows(candidate, data, rows)
    steps, X = fit_preparation(candidate, data, rows, seed, always_fill=always_fill)
    return Pipeline([*steps, ("method", fit_method(candidate, data, rows, seed, steps, X))])


def usable_rows(candidate: Candidate, data: Data, rows: Ints) -> Ints:
    """A classifier sees rows without a class only if it can learn from them."""
    if data.y is None or "unlabelled" in candidate.entry.capabilities:
        return rows
    return rows[data.labels[rows] != UNLABELLED]


def inputs(candidate: Candidate, data: Data, rows: Ints) -> Any:
    """What the pipeline takes for these rows: their features, or a list of their recordings.

    For a filler of cubes, each row's object and time follow its features. Its site comes last, if needed.
    """
    if "sequences" in candidate.entry.capabilities and data.sequences is not None:
        return [data.sequences[row] for row in rows]
    if _fills_cube(candidate) and data.groups is not None and data.times is not None:
        X = np.column_stack([data.X[rows], data.groups[rows], data.times[rows]])
    else:
        X = data.X[rows]
    if not candidate.correct_batches:
        return X
    if data.sites is None:
        raise Refusal(NO_SITES(), "correct_batches")
    return np.column_stack([X, data.sites[rows]])


def _fills_cube(candidate: Candidate) -> bool:
    return candidate.imputer is not None and "times" in candidate.imputer.entry.capabilities


def transformed(steps: Steps, X: Any) -> Any:
    """``X`` as the method sees it, given the fitted ``pipeline.steps[:-1]``."""
    for _, step in steps:
        X = step.transform(X)
    return X


def fit_preparation(
    candidate: Candidate, data: Data, rows: Ints, seed: int, *, always_fill: bool = False
) -> tuple[Steps, Any]:
    """The fitted steps before the method, and the rows as they leave them."""
    steps = _preparation(candidate, data, seed, always_fill)
    X = inputs(candidate, data, rows)
    for name, step in steps:
        if name == "select" and candidate.selector:
            known = data.labels[rows] != UNLABELLED
            groups = _groups(candidate.selector, data, rows[known])
            y = data.targets[rows[known]]
            y = binned(y, SELECTION_BINS) if data.numeric else y  # Selectors tell classes apart.
            X = step.fit(X if known.all() else X[known], y, **groups).transform(X)
        else:
            X = step.fit_transform(X)
    return steps, X


def fit_method(candidate: Candidate, data: Data, rows: Ints, seed: int, steps: Steps, X: Any) -> Any:
    """The method alone, fitted on what ``fit_preparation`` gave. A clusterer's ``data`` has no classes."""
    method = _estimator(candidate, data, seed, _input_features(data, steps))
    y = None if data.y is None else data.targets[rows]
    splits = {"splits": _splits(data, rows, seed)} if "splits" in candidate.entry.capabilities else {}
    method.fit(X, y, **_groups(candidate, data, rows), **splits)
    return method


def _splits(data: Data, rows: Ints, seed: int) -> InnerSplits:
    """A class of one object only trains, so that it does not keep the others from being held out."""
    units = units_by_class(data.labels[rows], None if data.groups is None else data.groups[rows])
    if data.classes and (lone := np.flatnonzero(units == 1)).size:
        if np.count_nonzero(units > 1) < 2:
            return []
        data = replace(data, y=np.where(np.isin(data.labels, lone), UNLABELLED, data.labels))
    return within(inner_splits(data, rows, inner_folds(len(rows)), seed), rows)


def _groups(step: Candidate | Step, data: Data, rows: Ints) -> dict[str, Ints]:
    """Where order matters, stretches of neighbouring rows stand for groups."""
    if "groups" not in step.entry.capabilities:
        return {}
    if data.groups is None and data.order is not None:
        return {"groups": np.argsort(np.argsort(data.order[rows], kind="stable")) * STRETCHES // len(rows)}
    return {} if data.groups is None else {"groups": data.groups[rows]}


def _input_features(data: Data, fitted: Steps) -> Ints:
    """The table's feature behind each column that the fitted steps give."""
    features, _ = encoded_columns(data.X.shape[1], data.levels, data.incomplete)
    selector = dict(fitted).get("select")
    return features if selector is None else features[selector.get_support()]


def _estimator(step: Candidate | Step, data: Data, seed: int, features: Ints, **extra: Any) -> Any:
    """The one place where a catalogue entry becomes an estimator."""
    entry = step.entry
    sources: Sequence[str] = [data.feature_names[feature] for feature in features.tolist()]
    arguments: dict[str, Any] = {}
    for parameter in entry.parameters:
        value = step.params.get(parameter.name, parameter.default)
        if isinstance(parameter, Features) and value and (lost := sorted({*value} - {*data.feature_names})):
            raise Refusal(UNKNOWN_FEATURES(name=parameter.name, columns=lost, count=len(lost)))
        arguments |= parameter.arguments(value, sources)
    if "categories" in entry.capabilities:
        arguments["categorical"] = tuple(sorted(data.levels))
    return entry.create(random_state=seed, **arguments, **extra)


def _preparation(candidate: Candidate, data: Data, seed: int, always_fill: bool) -> Steps:
    if "sequences" in candidate.entry.capabilities:
        return []
    width = data.X.shape[1]
    features, terms = encoded_columns(width, data.levels, data.incomplete)
    flags = np.flatnonzero(terms >= width)
    steps: Steps = []
    if "categories" in candidate.entry.capabilities:
        features, flags = np.arange(width), np.array(sorted(data.levels), dtype=np.intp)
    elif data.levels:
        codes = [len(data.levels[at]) if level == MISSING else level for at, level in indicators(data.levels)]
        levels = np.full(len(terms), -1)
        levels[flags] = np.array(codes)[terms[flags] - width]
        steps.append(("encode", Indicators(features, levels)))
    takes_missing = "gaps" in candidate.entry.capabilities and not (candidate.imputer or candidate.selector)
    if not takes_missing and (always_fill or _fills_cube(candidate) or np.isnan(data.X.sum())):
        filler = candidate.imputer or DEFAULT_FILLER
        if "categorical" in signature(filler.entry.load()).parameters:
            categorical = tuple(sorted(data.levels))
            fill = _estimator(filler, data, seed, np.arange(width), categorical=categorical)
            steps.insert(0, ("fill", Placed(fill, width) if _fills_cube(candidate) else fill))
        else:  # It would average level numbers, so it gets their indicators.
            steps.append(("fill", _estimator(filler, data, seed, features)))
    if data.incomplete:
        codes = [len(data.levels[at]) for at in data.incomplete]
        steps.insert(0, ("missing", MissingAsLevel(tuple(data.incomplete), tuple(codes))))
    if candidate.log_ratios:
        steps.append(("ratios", CentredLogRatios(tuple(flags.tolist()))))
    if candidate.log:
        steps.append(("log", Logarithm(tuple(flags.tolist()))))
    if candidate.standardise_rows:
        steps.append(("rows", RowStandardiser(tuple(flags.tolist()))))
    if candidate.correct_batches:
        steps = [("batches", BatchCorrector(steps, tuple(flags.tolist())))]
    if (scaling := candidate.scaling or candidate.default_scaling) != "none":
        steps.append(("scale", RankScaler() if scaling == "rank" else LinearScaler(scaling)))
    elif data.preparation > 1 and _ignores_units(candidate):
        steps.append(("scale", OrdinaryUnits()))
    if candidate.selector:
        counts_features = "feature_of" in signature(candidate.selector.entry.load()).parameters
        whole = counts_features and data.levels and data.preparation > 1
        extra = {"feature_of": tuple(features.tolist())} if whole else {}
        steps.append(("select", _estimator(candidate.selector, data, seed, features, **extra)))
    elif data.y is None and set_aside(data, candidate):
        steps.append(("select", Without(tuple(flags.tolist()))))
    return steps


def _ignores_units(candidate: Candidate) -> bool:
    """Whether it is unscaled because it needs no scaling, not because someone wants raw values."""
    ours = candidate.in_catalogue and not candidate.own_algorithms
    return ours and candidate.default_scaling == "none" and not candidate.entry.is_baseline


def set_aside(data: Data, candidate: Candidate) -> list[int]:
    """The categories that a clusterer is spared, unless it asks for them or the table has little else.

    Rows that differ in a category always lie apart, however small its weight. So a column such
    as sex or region would multiply the number of clusters, and make groups of one cloud.
    """
    wanted = candidate.categories or "categories" in candidate.entry.capabilities
    enough = data.X.shape[1] - len(data.levels) >= max(len(data.levels), FEWEST_NUMBERS)
    return sorted(data.levels) if enough and not wanted else []
