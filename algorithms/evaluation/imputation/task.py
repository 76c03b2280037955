"""Filling gaps as an experiment: restore hidden cells for a score, then fill the real gaps."""

import time
from collections.abc import Sequence
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.evaluation.imputation import cells, phrases, scores
from algorithms.evaluation.imputation.findings import ROUNDS, Hiding
from algorithms.evaluation.imputation.hiding import Hidden, split
from algorithms.evaluation.imputation.scores import Error
from algorithms.evaluation.imputation.verdict import verdict
from algorithms.evaluation.measures import MEASURES
from algorithms.evaluation.plan import Candidate, Plan
from algorithms.evaluation.problem import Problem
from algorithms.evaluation.results import Conclusion, Outcome, Result, Splits, Summary
from algorithms.evaluation.tasks import Progress
from algorithms.gaps.base import Filler, Guesses
from algorithms.notices import collected_notices

__all__ = ["conclude", "run", "split"]


def run(problem: Problem, plan: Plan, splits: Splits, candidate: Candidate, progress: Progress) -> Outcome:
    hidden = Hidden.of(problem, splits)
    restored, started = Guesses.none(len(hidden.rows)), time.process_time()
    with collected_notices():  # Those of the real gaps are the ones to tell.
        for done, (own, table) in enumerate(hidden.rounds(), 1):
            found = _fill(candidate, problem, table, hidden.sample, plan.seed)
            places = np.ravel_multi_index((hidden.rows[own], hidden.features[own]), table.shape)
            at = np.searchsorted(np.flatnonzero(np.isnan(table)), places)
            restored.put(own, Guesses(found.values[at], found.errors[at]))
            progress(done, ROUNDS + 1)
    seconds = (time.process_time() - started) / ROUNDS
    with collected_notices() as notices:
        found = _fill(candidate, problem, problem.X, np.arange(len(problem.X)), plan.seed)
    progress(ROUNDS + 1, ROUNDS + 1)
    arrays = {
        "restored": restored.values,
        "column_errors": cells.column_errors(hidden, restored.values),
        "covered": np.array([cells.covered(hidden, restored)]),
        **cells.filled(problem, hidden, restored.values, found).arrays("filled"),
        **cells.suspects(hidden, restored).arrays("suspect"),
    }
    errors = {key: Error.of(hidden, restored.values, key).score(least=0) for key in scores.POWERS}
    return Outcome(Summary(errors, notices, fit_seconds=seconds), arrays)


def _fill(candidate: Candidate, problem: Problem, table: Floats, rows: Ints, seed: int) -> Guesses:
    """Every gap of ``table``, which holds these rows of the problem. No filler sees the classes."""
    if not (gaps := np.isnan(table)).any():
        return Guesses.none(0)
    params = dict(candidate.params)
    if "categorical" in signature(candidate.entry.load()).parameters:
        params["categorical"] = tuple(sorted(problem.levels))
    filler = candidate.entry.create(random_state=seed, **params)
    places: dict[str, Any] = {}
    if "times" in candidate.entry.capabilities and problem.groups is not None and problem.times is not None:
        places = {"groups": problem.groups[rows], "times": problem.times[rows]}
    filler.fit(table, **places)
    if isinstance(filler, Filler):
        return filler.estimate(table, **places)
    return Guesses(filler.transform(table, **places)[gaps], np.full(gaps.sum(), np.nan))


def conclude(problem: Problem, plan: Plan, splits: Splits, results: Sequence[Result]) -> Conclusion:
    hidden, measure = Hidden.of(problem, splits), MEASURES[plan.measure or "rmse"]
    errors = {each.run_id: Error.of(hidden, each.outcome.arrays["restored"], measure.key) for each in results}
    ranked = sorted(results, key=lambda each: round(errors[each.run_id].value, 12))
    methods = [each for each in ranked if not each.candidate.entry.is_baseline]
    chance, gaps = scores.of_typical_values(hidden, measure.key), np.isnan(problem.X).any()
    answer = verdict(
        [each.candidate.title for each in methods],
        [errors[each.run_id] for each in methods],
        chance,
        measure,
        plan.equivalence,
    )
    if answer.kind in ("winner", "tie"):
        caveat = phrases.IF_AT_RANDOM() if gaps else phrases.NO_GAPS()
        answer = replace(answer, sentences=[*answer.sentences, caveat])
    ranking = [each.run_id for each in ranked]
    differences = {run_id: (errors[run_id] - errors[ranking[0]]).score() for run_id in ranking[1:]}
    findings = {"hiding": Hiding(len(hidden.rows))}
    return Conclusion(answer, measure.key, ranking, differences, chance.value, findings)
