"""Filling gaps as an experiment: restore hidden cells for a score, then fill the real gaps."""

import time
from collections.abc import Sequence
from inspect import signature
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.data import Data
from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Conclusion, Outcome, Result, Summary
from intan.messages import phrase
from intan.methods.imputation.base import Imputations, Imputer, positions_by_value
from intan.notices import Progress, collected_notices, unwatched
from intan.tasks.imputation.hiding import FEWEST_KNOWN, Hidden, split
from intan.tasks.imputation.task import ROUNDS, SUSPECT_FROM, Cells, Hiding
from intan.tasks.imputation.verdict import POWERS, Error, of_typical_values, verdict

__all__ = ["aggregate", "conclude", "fit_fold", "split"]

MOST_STEPS = 10  # A column with so few values, each of them repeated, can hold no others.

IF_AT_RANDOM = phrase(
    "gaps_if_at_random",
    "Real gaps will be filled less well if values are missing because they were unusual.",
)
NO_GAPS = phrase("gaps_none", "The table's features have no gaps to fill.")
LEAST_ERROR = 0.01  # Standard deviations. Without it, rounding would look wrong in a column that is a sum.
MOST_SUSPECTS = 1000
FEWEST_PAIRS = 20  # For a line between two columns to be a witness.


def fit_fold(
    resampling: Resampling, candidate: Candidate, number: int, progress: Progress = unwatched
) -> Outcome:
    data, plan, splits = resampling.data, resampling.plan, resampling.splits
    hidden = Hidden.of(data, splits)
    restored, started = Imputations.none(len(hidden.rows)), time.process_time()
    with collected_notices():  # Those of the real gaps are the ones to tell.
        for done, (own, table) in enumerate(hidden.rounds(), 1):
            found = _fill(candidate, data, table, hidden.sample, plan.seed)
            places = np.ravel_multi_index((hidden.rows[own], hidden.features[own]), table.shape)
            at = np.searchsorted(np.flatnonzero(np.isnan(table)), places)
            restored.put(own, Imputations(found.values[at], found.errors[at]))
            progress(done, ROUNDS + 1)
    seconds = (time.process_time() - started) / ROUNDS
    with collected_notices() as notices:
        found = _fill(candidate, data, data.X, np.arange(len(data.X)), plan.seed)
    progress(ROUNDS + 1, ROUNDS + 1)
    arrays = {
        "restored": restored.values,
        "column_errors": column_errors(hidden, restored.values),
        "covered": np.array([covered(hidden, restored)]),
        **filled(data, hidden, restored.values, found).arrays("filled"),
        **suspects(hidden, restored).arrays("suspect"),
    }
    errors = {key: Error.of(hidden, restored.values, key).score(least=0) for key in POWERS}
    return Outcome(Summary(errors, notices, fit_seconds=seconds), arrays)


def _fill(candidate: Candidate, data: Data, table: Floats, rows: Ints, seed: int) -> Imputations:
    """Every gap of ``table``, which holds these rows of the data. No filler sees the classes."""
    if not (missing := np.isnan(table)).any():
        return Imputations.none(0)
    params = dict(candidate.params)
    if "categorical" in signature(candidate.entry.load()).parameters:
        params["categorical"] = tuple(sorted(data.levels))
    filler = candidate.entry.create(random_state=seed, **params)
    places: dict[str, Any] = {}
    if "times" in candidate.entry.capabilities and data.groups is not None and data.times is not None:
        places = {"groups": data.groups[rows], "times": data.times[rows]}
    filler.fit(table, **places)
    if isinstance(filler, Imputer):
        return filler.estimate(table, **places)
    return Imputations(filler.transform(table, **places)[missing], np.full(missing.sum(), np.nan))


def aggregate(resampling: Resampling, candidate: Candidate, folds: Sequence[Outcome]) -> Outcome:
    return folds[0]


def conclude(resampling: Resampling, results: Sequence[Result]) -> Conclusion:
    data, plan, splits = resampling.data, resampling.plan, resampling.splits
    hidden, measure = Hidden.of(data, splits), resampling.measure
    errors = {each.run_id: Error.of(hidden, each.outcome.arrays["restored"], measure.key) for each in results}
    ranked = sorted(results, key=lambda each: round(errors[each.run_id].value, 12))
    methods = [each for each in ranked if not each.candidate.entry.is_baseline]
    chance, missing = of_typical_values(hidden, measure.key), np.isnan(data.X).any()
    answer = verdict(methods, [errors[each.run_id] for each in methods], chance, measure, plan.equivalence)
    if answer.kind in ("winner", "tie"):
        answer = answer.adding(IF_AT_RANDOM() if missing else NO_GAPS())
    ranking = [each.run_id for each in ranked]
    differences = {run_id: (errors[run_id] - errors[ranking[0]]).score() for run_id in ranking[1:]}
    findings = {"hiding": Hiding(len(hidden.rows))}
    return Conclusion(answer, measure.key, ranking, differences, chance.value, findings)


def column_errors(hidden: Hidden, restored: Floats) -> Floats:
    """Each feature's RMSE in standard deviations; NaN if too few of its cells were hidden."""
    squares, counts = _by_column(hidden, restored)
    return np.sqrt(squares / np.where(counts >= FEWEST_KNOWN, counts, np.nan))


def _by_column(hidden: Hidden, restored: Floats) -> tuple[Floats, Ints]:
    squares, width = hidden.misses(restored) ** 2, len(hidden.scales)
    sums = np.bincount(hidden.features, squares, width)
    return sums.astype(np.float64), np.bincount(hidden.features, minlength=width)


def _errors_of_the_rest(hidden: Hidden, restored: Floats) -> Floats:
    """For each hidden cell, the RMSE on the others of its column, so that a slip cannot excuse itself."""
    squares, counts = (each[hidden.features] for each in _by_column(hidden, restored))
    rest = np.maximum(squares - hidden.misses(restored) ** 2, 0) / np.maximum(counts - 1, 1)
    return np.sqrt(np.where(counts >= FEWEST_KNOWN, rest, 1)) * hidden.scales[hidden.features]


def covered(hidden: Hidden, found: Imputations) -> float:
    errors = np.where(np.isnan(found.errors), _errors_of_the_rest(hidden, found.values), found.errors)
    return float(np.mean(np.abs(found.values - hidden.truth) <= 2 * errors))


def suspects(hidden: Hidden, found: Imputations) -> Cells:
    """At most one in a row: a wrong cell spoils the predictions of its neighbours."""
    scales = hidden.scales[hidden.features]
    errors = np.fmax(np.fmax(found.errors, _errors_of_the_rest(hidden, found.values)), LEAST_ERROR * scales)
    ratios = np.abs(found.values - hidden.truth) / errors
    order = np.argsort(-ratios, kind="stable")[: (ratios >= SUSPECT_FROM).sum()]
    order = order[~_vouched_for(hidden, order, errors[order])]
    worst = order[np.sort(np.unique(hidden.rows[order], return_index=True)[1])][:MOST_SUSPECTS]
    values, errors = _rounded(found.values, errors), _rounded(errors, errors)
    return Cells(hidden.sample[hidden.rows], hidden.features, values, errors)[worst]


def _vouched_for(hidden: Hidden, cells: Ints, errors: Floats) -> Mask:
    """Whether another column, such as pounds for kilograms, confirms a cell more exactly than it was guessed.

    The method may have missed it only because that column was hidden too, or the value is the most extreme.
    """
    vouched, known = np.zeros(len(cells), dtype=bool), ~np.isnan(hidden.table)
    for feature, own in positions_by_value(hidden.features[cells]).items():
        both = known & known[:, [feature]]
        x, y = (
            np.ma.array(each, mask=~both)
            for each in np.broadcast_arrays(hidden.table, hidden.table[:, [feature]])
        )
        x, y = x - x.mean(axis=0), y - y.mean(axis=0)
        residuals = y - x * (x * y).sum(axis=0) / (x * x).sum(axis=0)
        spreads = np.where(both.sum(axis=0) >= FEWEST_PAIRS, residuals.std(axis=0).filled(np.inf), np.inf)
        spreads[feature] = np.inf
        witness = spreads.argmin()
        misses = np.abs(residuals[hidden.rows[cells[own]], witness]).filled(np.inf)
        vouched[own] = (spreads[witness] < errors[own] / 2) & (
            misses <= SUSPECT_FROM * spreads[witness] + errors[own] / 100
        )
    return vouched


def filled(data: Data, hidden: Hidden, restored: Floats, found: Imputations) -> Cells:
    """The real gaps. Where the method names no error, its error on the column's hidden cells stands in."""
    missing = np.isnan(data.X)
    rows, features = np.nonzero(missing)
    overall = np.sqrt(np.mean(hidden.misses(restored) ** 2))
    typical = np.nan_to_num(column_errors(hidden, restored), nan=overall) * hidden.scales
    errors = np.where(np.isnan(found.errors), typical[features], found.errors)
    values = _rounded(found.values, errors)
    for feature, own in positions_by_value(features).items():
        values[own] = _of_its_kind(values[own], data.X[~missing[:, feature], feature])
    fillable = np.asarray(~missing.all(axis=0))
    for feature in (at for at in data.levels if fillable[at]):
        codes = data.X[~missing[:, feature], feature].astype(np.intp)
        counts, own = np.bincount(codes), features == feature
        values[own], errors[own] = counts.argmax(), 1 - counts.max() / len(codes)
    return Cells(rows, features, values, _rounded(errors, errors))[fillable[features]]


def _of_its_kind(values: Floats, known: Floats) -> Floats:
    """A flag or a rating takes its nearest step, and no value has more decimals than the column has."""
    steps = np.unique(known)
    if 0 < len(steps) <= min(MOST_STEPS, len(known) / 3):
        return steps[np.abs(values[:, None] - steps).argmin(axis=1)]
    places = next((places for places in range(7) if (steps.round(places) == steps).all()), None)
    return values if places is None else values.round(places)


def _rounded(values: Floats, errors: Floats) -> Floats:
    """To the place of the error's second digit, or to a whole number. Further digits would mean nothing."""
    places = np.clip(1 - np.floor(np.log10(np.where(errors > 0, errors, 1))), 0, 300)
    return np.where(errors > 0, np.round(values * 10**places) / 10**places, values)
