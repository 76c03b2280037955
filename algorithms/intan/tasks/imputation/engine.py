"""Filling gaps as an experiment: restore hidden cells for a score, then fill the real gaps."""

import time
from collections.abc import Sequence
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Conclusion, Outcome, Result, Summary
from intan.messages import phrase
from intan.methods.imputation.base import Guesses, Imputer
from intan.notices import Progress, collected_notices, unwatched
from intan.tasks.imputation import cells, scores
from intan.tasks.imputation.findings import ROUNDS, Hiding
from intan.tasks.imputation.hiding import Hidden, split
from intan.tasks.imputation.scores import Error
from intan.tasks.imputation.verdict import verdict

__all__ = ["aggregate", "conclude", "fit_fold", "split"]

IF_AT_RANDOM = phrase(
    "gaps_if_at_random",
    "Real gaps will be filled less well if values are missing because they were unusual.",
)
NO_GAPS = phrase("gaps_none", "The table's features have no gaps to fill.")


def fit_fold(
    resampling: Resampling, candidate: Candidate, number: int, progress: Progress = unwatched
) -> Outcome:
    data, plan, splits = resampling.data, resampling.plan, resampling.splits
    hidden = Hidden.of(data, splits)
    restored, started = Guesses.none(len(hidden.rows)), time.process_time()
    with collected_notices():  # Those of the real gaps are the ones to tell.
        for done, (own, table) in enumerate(hidden.rounds(), 1):
            found = _fill(candidate, data, table, hidden.sample, plan.seed)
            places = np.ravel_multi_index((hidden.rows[own], hidden.features[own]), table.shape)
            at = np.searchsorted(np.flatnonzero(np.isnan(table)), places)
            restored.put(own, Guesses(found.values[at], found.errors[at]))
            progress(done, ROUNDS + 1)
    seconds = (time.process_time() - started) / ROUNDS
    with collected_notices() as notices:
        found = _fill(candidate, data, data.X, np.arange(len(data.X)), plan.seed)
    progress(ROUNDS + 1, ROUNDS + 1)
    arrays = {
        "restored": restored.values,
        "column_errors": cells.column_errors(hidden, restored.values),
        "covered": np.array([cells.covered(hidden, restored)]),
        **cells.filled(data, hidden, restored.values, found).arrays("filled"),
        **cells.suspects(hidden, restored).arrays("suspect"),
    }
    errors = {key: Error.of(hidden, restored.values, key).score(least=0) for key in scores.POWERS}
    return Outcome(Summary(errors, notices, fit_seconds=seconds), arrays)


def _fill(candidate: Candidate, data: Data, table: Floats, rows: Ints, seed: int) -> Guesses:
    """Every gap of ``table``, which holds these rows of the data. No filler sees the classes."""
    if not (gaps := np.isnan(table)).any():
        return Guesses.none(0)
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
    return Guesses(filler.transform(table, **places)[gaps], np.full(gaps.sum(), np.nan))


def aggregate(resampling: Resampling, candidate: Candidate, folds: Sequence[Outcome]) -> Outcome:
    return folds[0]


def conclude(resampling: Resampling, results: Sequence[Result]) -> Conclusion:
    data, plan, splits = resampling.data, resampling.plan, resampling.splits
    hidden, measure = Hidden.of(data, splits), resampling.measure
    errors = {each.run_id: Error.of(hidden, each.outcome.arrays["restored"], measure.key) for each in results}
    ranked = sorted(results, key=lambda each: round(errors[each.run_id].value, 12))
    methods = [each for each in ranked if not each.candidate.entry.is_baseline]
    chance, gaps = scores.of_typical_values(hidden, measure.key), np.isnan(data.X).any()
    answer = verdict(
        [each.candidate.title for each in methods],
        [errors[each.run_id] for each in methods],
        chance,
        measure,
        plan.equivalence,
    )
    if answer.kind in ("winner", "tie"):
        caveat = IF_AT_RANDOM() if gaps else NO_GAPS()
        answer = replace(answer, sentences=[*answer.sentences, caveat])
    ranking = [each.run_id for each in ranked]
    differences = {run_id: (errors[run_id] - errors[ranking[0]]).score() for run_id in ranking[1:]}
    findings = {"hiding": Hiding(len(hidden.rows))}
    return Conclusion(answer, measure.key, ranking, differences, chance.value, findings)
