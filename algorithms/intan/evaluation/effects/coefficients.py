"""A linear model's coefficients or odds ratios, in the table's own units.

A penalty or a selection spoils the usual intervals. So where the rows allow it, the same columns are fitted
again without either; otherwise the model's own coefficients are given, with no intervals.
"""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from scipy import special

from intan.arrays import Floats, Ints, mean_and_spread
from intan.data import Data
from intan.evaluation.effects.found import Coefficient, Linear
from intan.evaluation.effects.probing import changed
from intan.evaluation.fitted import FittedModel
from intan.evaluation.pipeline import inputs, transformed
from intan.evaluation.resampling import Resampling
from intan.methods.preparation.terms import MISSING, indicated
from intan.statistics.bootstrap import stretches

OBJECTS_PER_TERM = 5  # Of the rarer class, if there are classes (Vittinghoff and McCulloch, 2007).
MOST_TERMS = 300
NEWTON_STEPS = 25
UNBOUNDED = 50  # A standard error, per deviation, that only a level without one of the classes has.

Term = tuple[int, int | None, int | None]  # A feature; in a category, also a level and the reference.


def linear_effects(
    resampling: Resampling, model: FittedModel, final: Callable[[], FittedModel], features: list[int]
) -> Linear | None:
    """``model`` is a fold's and ``final`` fits one on all rows. None unless it is linear in the columns."""
    data, candidate, method = resampling.data, model.candidate, model.pipeline[-1]
    bent = (
        model.pipeline.named_steps.keys() & {"log", "ratios", "rows", "batches"}
        or candidate.scaling == "rank"
    )
    logged, method = getattr(method, "log_target", False), getattr(method, "model_", method)
    if bent or logged or not hasattr(method, "coef_") or len(data.classes) > 2:
        return None
    if data.classes and resampling.positive is None:
        return None
    capabilities, rows = candidate.entry.capabilities, np.intersect1d(resampling.final_rows, data.scored_rows)
    varies = np.ptp(transformed(model.pipeline.steps[:-1], inputs(candidate, data, rows[:1000])), axis=0) > 0
    dropped = "likelihood" not in capabilities and not _weights(method)[varies].all()
    why: Literal["selected", "penalised"] = "selected" if candidate.selector or dropped else "penalised"
    refitted = why == "penalised" and ("likelihood" in capabilities or not data.classes)
    if refitted and data.X.shape[1] <= MOST_TERMS and (plain := _plain(resampling, rows)):
        return plain
    own = _own(resampling, final(), _terms(data, rows, features))
    return Linear(own, bool(data.classes) and "probabilities" in capabilities, len(rows), why)


def _weights(method: Any) -> Floats:
    """Where each class has its own, the second's less the first's."""
    weights = np.atleast_2d(method.coef_)
    return weights[1] - weights[0] if len(weights) == 2 else weights[0]


def _terms(data: Data, rows: Ints, features: list[int]) -> list[Term]:
    """The reference is the first of two levels, and the commonest of more. A missing category is a level."""
    terms: list[Term] = []
    for at in features:
        cells = data.X[rows, at]
        values, counts = np.unique(cells[~np.isnan(cells)], return_counts=True)
        if at in data.levels and len(values):
            reference = int(values[counts.argmax() if len(values) > 2 else 0])
            terms += [(at, int(level), reference) for level in values if level != reference]
            terms += [(at, MISSING, reference)] * bool(np.isnan(cells).any())
        elif len(values) > 1:
            terms.append((at, None, None))
    return terms


def _named(data: Data, term: Term, *figures: float | None) -> Coefficient:
    at, level, reference = term
    if level is None or reference is None:
        return Coefficient(data.feature_names[at], None, None, *figures)
    name = "" if level == MISSING else data.levels[at][level]
    return Coefficient(data.feature_names[at], name, data.levels[at][reference], *figures)


def _own(resampling: Resampling, model: FittedModel, terms: list[Term]) -> list[Coefficient]:
    """Read off the fitted pipeline, by moving one cell at a time."""
    data, method, terms = resampling.data, model.pipeline[-1], terms[:MOST_TERMS]
    row, (mean, spread) = inputs(model.candidate, data, model.rows[:1]), mean_and_spread(data.X)
    ends = [
        changed(row, [at], np.nan if level is not None and value == MISSING else value)
        for at, level, reference in terms
        for value in ((mean[at], mean[at] + spread[at]) if level is None else (reference or 0, level))
    ]
    if not ends:
        return []
    prepared = transformed(model.pipeline.steps[:-1], np.vstack(ends))
    scores = prepared @ _weights(method) if data.classes else method.predict(prepared)
    rises = (scores[1::2] - scores[::2]) * (-1 if resampling.positive == 0 else 1)
    return [
        _named(data, term, float(rise / (spread[term[0]] if term[1] is None else 1)))
        for term, rise in zip(terms, rises, strict=True)
        if rise
    ]


def _plain(resampling: Resampling, rows: Ints) -> Linear | None:
    """Maximum likelihood on the rows that lack no number. Repeated rows get the sandwich variance."""
    data, odds = resampling.data, bool(resampling.data.classes)
    rows = rows[~np.isnan(np.delete(data.X[rows], list(data.levels), axis=1)).any(axis=1)]
    terms = _terms(data, rows, list(range(data.X.shape[1])))
    patterns = {np.isnan(data.X[rows, at]).tobytes(): at for at, level, _ in terms[::-1] if level == MISSING}
    terms = [term for term in terms if term[1] != MISSING or term[0] in patterns.values()]  # Equal gaps once.
    y = (data.labels[rows] == resampling.positive if odds else data.targets[rows]).astype(np.float64)
    units = rows if data.groups is None else data.groups[rows]
    objects = min(len(np.unique(units[y == side])) for side in (0, 1)) if odds else len(np.unique(units))
    if not 0 < len(terms) <= min(MOST_TERMS, objects / OBJECTS_PER_TERM):
        return None
    units = np.unique(units if data.order is None else stretches(data.order[rows]), return_inverse=True)[1]
    X = np.column_stack(
        [data.X[rows, at] if level is None else indicated(data.X[rows, at], level) for at, level, _ in terms]
    )
    mean, spread = mean_and_spread(X.astype(np.float64))
    X = np.column_stack([np.ones(len(X)), (X - mean) / spread])
    if np.linalg.matrix_rank(X) < X.shape[1]:
        return None
    unit = 1.0 if odds else mean_and_spread(y[:, None])[1][0]
    weights, residuals, inverse = (_logistic if odds else _least_squares)(X, y / unit)
    count, freedom = units.max() + 1, np.inf if odds else len(X) - X.shape[1]
    if clustered := bool(count < len(X)):
        scores = np.column_stack([np.bincount(units, column * residuals) for column in X.T]) @ inverse
        variances, freedom = (scores**2).sum(axis=0) * count / (count - 1), count - 1
        variances *= (len(X) - 1) / (len(X) - X.shape[1])
    else:
        variances = np.diag(inverse) * (1 if odds else residuals @ residuals / freedom)
    unbounded = odds & (np.diag(inverse)[1:] > UNBOUNDED**2)
    if unbounded.all() or not np.isfinite(variances).all():
        return None
    reach = special.stdtrit(min(freedom, 1e12), 0.975) * np.sqrt(np.abs(variances[1:]))
    figures = (weights[1:, None] + np.outer(reach, [0, -1, 1])) * (unit / spread[:, None])
    listed = [
        _named(data, term, *([None] if lost else own))
        for term, own, lost in zip(terms, figures.tolist(), unbounded, strict=True)
    ]
    return Linear(listed, odds, len(rows), "plain", clustered)


def _least_squares(X: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    solver = np.linalg.pinv(X)
    return solver @ y, y - X @ (solver @ y), solver @ solver.T


def _logistic(X: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """The weights by Newton's method, the residuals, and the inverse of the information matrix."""
    weights, ridge = np.zeros(X.shape[1]), 1e-9 * np.eye(X.shape[1])  # Separated classes stay invertible.
    for _ in range(NEWTON_STEPS):
        chances = special.expit(X @ weights)
        inverse = np.linalg.inv((X.T * (chances * (1 - chances))) @ X + ridge)
        step = inverse @ (X.T @ (y - chances))
        weights += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-10:
            break
    return weights, y - chances, inverse
