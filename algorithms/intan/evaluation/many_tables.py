"""One verdict from many tables, each of which gives every candidate one mean score."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Protocol

import numpy as np
from scipy.sparse.csgraph import connected_components

from intan.arrays import Floats, Mask
from intan.evaluation.doubts import doubting_all
from intan.evaluation.plan import LEAVING_OUT, Candidate, Plan
from intan.evaluation.results import Conclusion, Duel, Measure, Score, Summary, TablesConclusion, Verdict
from intan.evaluation.task import Task
from intan.evaluation.verdict import one_or_others
from intan.messages import Message, counted, phrase
from intan.statistics.corrected import SIGNIFICANT
from intan.statistics.ranks import cliques, friedman_p, ranks_within_tables, tables_needed, wilcoxon_holm

Summaries = Sequence[Sequence[Summary | None]]
SHARED = 1 / 4  # Of a sketch.

VERSIONS = phrase(
    "many_versions",
    "Among {names:q}, the tables that share rows or columns count as one, by their mean scores.",
)
NO_SCORES = phrase("many_no_scores", "No table has a score for {measure}, so the methods cannot be ranked.")
RANKS_FIRST = counted(
    "many_ranks_first",
    "Over {count} table, {leader} ranks best by {measure}, with a mean rank of {rank}.",
    "Over {count} tables, {leader} ranks best by {measure}, with a mean rank of {rank}.",
)
TOO_FEW_TABLES = counted(
    "many_too_few_tables",
    "Showing that a difference between these methods is real takes at least {count} table.",
    "Showing that a difference between these methods is real takes at least {count} tables.",
)
NO_SIGNAL = counted(
    "many_no_signal",
    "Over {count} table, no method did convincingly better than guessing.",
    "Over {count} tables, no method did convincingly better than guessing.",
)
CANNOT_TELL = phrase("many_cannot_tell", "These tables cannot tell it apart from {others:or}.")
BEATS_ALL = phrase("many_beats_all", "It beats every other method more steadily than luck explains.")
BEATS_GUESSING = phrase("many_beats_guessing", "It beats guessing more steadily than luck explains.")
USE_LEADER = phrase("many_use_leader", "Use it, though these tables cannot tell it apart from {others}.")
USE_SIMPLER = phrase(
    "many_use_simpler",
    "Use {method}: it is simpler and practically as good on average, and no table had it more than {cost} "
    "behind.",
)
NOT_EVERYWHERE = counted(
    "many_not_everywhere",
    "{methods} did not finish on every table and is left out of the ranking.",
    "{methods} did not finish on every table and are left out of the ranking.",
)
NOT_REACHED = counted(
    "many_not_reached",
    "{count} table is left out, since no method finished on it.",
    "{count} tables are left out, since no method finished on them.",
)
RANKED_LAST = counted(
    "many_ranked_last",
    "{count} run gave no score and ranks last on its table.",
    "{count} runs gave no score and rank last on their tables.",
)


class FinishedRun(Protocol):
    @property
    def id(self) -> int: ...
    @property
    def candidate(self) -> Candidate: ...
    @property
    def summary(self) -> Summary | None: ...


def sum_up(
    task: Task,
    plan: Plan,
    conclusions: Sequence[tuple[str, Conclusion]],
    runs: Sequence[Sequence[FinishedRun]],
    interrupted: Sequence[Sequence[bool]] = (),
) -> tuple[Verdict, dict[str, TablesConclusion]]:
    """An experiment's verdict and findings, from each named table's conclusion and runs."""
    if len(conclusions) == 1:
        return conclusions[0][1].verdict, {}
    candidates, chances = [run.candidate for run in runs[0]], [each.chance for _, each in conclusions]
    summaries, ids = [[run.summary for run in row] for row in runs], [[run.id for run in row] for row in runs]
    sources = _versions([each.sketches for _, each in conclusions])
    overall = conclude_many(task, plan, candidates, summaries, chances, ids, interrupted, sources)
    if repeated := [name for at, (name, _) in enumerate(conclusions) if sources.count(sources[at]) > 1]:
        overall = replace(overall, verdict=overall.verdict.adding(VERSIONS(names=repeated)))
    verdict = doubting_all(overall.verdict, [(name, each.verdict) for name, each in conclusions])
    return verdict, {"tables": overall}


def _versions(tables: Sequence[Sequence[Sequence[int]]]) -> list[int]:
    """One number for the tables whose sketches show them to be versions of each other."""

    def alike(one: Sequence[int], other: Sequence[int]) -> bool:
        return len({*one} & {*other}) > SHARED * min(len(one), len(other))

    links = np.array([[any(map(alike, one, other)) for other in tables] for one in tables])
    return connected_components(links, directed=False)[1].tolist()


def _averaged(summaries: Sequence[Summary | None]) -> Summary | None:
    """Of one candidate on the versions of a table, on all of which it must have a score."""
    means = {key: [_mean(each, key) for each in summaries] for key in (summaries[0] or Summary({})).scores}
    scores = {key: Score(_average(each)) for key, each in means.items()}
    return Summary(scores) if all(summaries) else None


def _average(values: Sequence[float | None]) -> float | None:
    return None if None in values else float(np.mean(np.array(values)))


def conclude_many(
    task: Task,
    plan: Plan,
    candidates: Sequence[Candidate],
    summaries: Summaries,
    chances: Sequence[float | None] = (),
    run_ids: Sequence[Sequence[int]] = (),
    interrupted: Sequence[Sequence[bool]] = (),
    sources: Sequence[int] = (),
) -> TablesConclusion:
    """``summaries[table][candidate]`` is ``None`` for a run that did not finish.

    One that failed ranks last on its table. One that was ``interrupted`` says nothing about its method,
    which is left out. Tables that have one number in ``sources`` count as one, by their mean scores.
    """
    methods = [at for at, each in enumerate(candidates) if not each.entry.is_baseline]
    cut_short = [
        (row, cut) for row, cut in zip(summaries, interrupted, strict=False) if any(cut[at] for at in methods)
    ]
    begun = [cut for row, cut in cut_short if any(row[at] for at in methods)]
    left_out = [at for at in methods if any(cut[at] for cut in begun)]
    if len({*sources}) < len(sources):
        reached = [at for at, row in enumerate(summaries) if any(row[method] for method in methods)]
        sets = [own for each in set(sources) if (own := [at for at in reached if sources[at] == each])]
        summaries = [list(map(_averaged, zip(*(summaries[at] for at in own), strict=True))) for own in sets]
        chances = [_average([chances[at] for at in own]) for own in sets]
        run_ids = [run_ids[own[0]] for own in sets]
    found = _ranked(task, plan, candidates, summaries, chances, run_ids, left_out)
    notes = [NOT_REACHED(count=len(cut_short) - len(begun))] if len(begun) < len(cut_short) else []
    if left_out:
        notes.append(NOT_EVERYWHERE(methods=[candidates[at].title for at in left_out], count=len(left_out)))
    return replace(found, verdict=found.verdict.adding(*notes))


def _ranked(
    task: Task,
    plan: Plan,
    candidates: Sequence[Candidate],
    summaries: Summaries,
    chances: Sequence[float | None],
    run_ids: Sequence[Sequence[int]],
    unranked: Sequence[int],
) -> TablesConclusion:
    """The baseline is not ranked: being last everywhere, it would make the others seem to differ.
    A task with ``only_baseline`` must beat each table's score in ``chances`` instead.
    ``run_ids`` are laid out as the summaries; the verdict recommends a run on the first table that has it.
    """
    measure, given = task.measure(plan.measure), summaries
    is_baseline = [each.entry.is_baseline for each in candidates]
    baseline = is_baseline.index(True) if any(is_baseline) else None
    methods = [at for at, plain in enumerate(is_baseline) if not plain and at not in unranked]
    if task.only_baseline and baseline is not None:
        if not methods and not unranked:
            return TablesConclusion(Verdict("descriptive", [task.only_baseline()]), measure.key)
        summaries = [
            [*row[:baseline], Summary({measure.key: Score(chance)}), *row[baseline + 1 :]]
            for row, chance in zip(summaries, chances, strict=True)
        ]
    summaries = [row for row in summaries if any(_mean(row[at], measure.key) is not None for at in methods)]
    if not summaries:
        return TablesConclusion(Verdict("descriptive", [NO_SCORES(measure=measure.name)]), measure.key)

    scores, failed = _scores(summaries, measure, baseline)
    ranks = ranks_within_tables(np.where(failed, -np.inf, scores)[:, methods])
    order = np.argsort(ranks.mean(axis=0), kind="stable")
    ranking, ranks = [methods[at] for at in order], ranks[:, order]
    pairs = list(combinations(range(len(ranking)), 2))
    needed = tables_needed(max(len(pairs), 1 if baseline is None else len(ranking)))
    enough = len(summaries) >= needed
    friedman = friedman_p(ranks) if enough and len(ranking) > 2 else None
    p, ahead = np.full((len(ranking),) * 2, np.nan), np.zeros((len(ranking),) * 2, dtype=bool)
    if pairs and enough and (friedman is None or friedman < SIGNIFICANT):
        upper = np.triu_indices(len(ranking), 1)
        p[upper], ahead[upper] = wilcoxon_holm(
            [scores[:, ranking[a]] - scores[:, ranking[b]] for a, b in pairs]
        )

    lead = RANKS_FIRST(
        leader=candidates[ranking[0]].title, rank=ranks[:, 0].mean(), count=len(ranks), measure=measure.name
    )
    running = [method for at, method in enumerate(ranking) if not ahead[0, at]]
    unbeaten = [candidates[method].title for method in running[1:]]
    rivals = [CANNOT_TELL(others=[one_or_others(unbeaten)]) if unbeaten else BEATS_ALL()] if pairs else []
    signal = _signal_measure(task, plan, summaries)
    left_out = plan.protocol in LEAVING_OUT
    if not enough:
        verdict = Verdict("descriptive", [lead, TOO_FEW_TABLES(count=needed)])
    elif (left_out and (plan.as_released or signal.guessing is None)) or (baseline is None and not pairs):
        verdict = Verdict("descriptive", [lead, *rivals])
    elif baseline is not None and not _any_signal(summaries, signal, ranking, baseline):
        verdict = Verdict("no_signal", [NO_SIGNAL(count=len(ranks))])
    else:
        chosen, why = running[0], (rivals or [BEATS_GUESSING()])[0]
        if unbeaten:
            chosen, why = _choice(plan, measure, candidates, scores, running)
        ids = {
            at: row[at]
            for row, had in [*zip(run_ids, given, strict=False)][::-1]
            for at in running
            if had[at]
        }
        verdict = Verdict("tie" if unbeaten else "winner", [lead, why], ids.get(chosen), list(ids.values()))
    if missing := failed[:, methods].sum():
        verdict = verdict.adding(RANKED_LAST(count=missing))
    return TablesConclusion(
        verdict,
        measure.key,
        ranking=ranking,
        mean_ranks=ranks.mean(axis=0).tolist(),
        duels=[_duel(ranking[a], ranking[b], ranks[:, b] - ranks[:, a], p[a, b]) for a, b in pairs],
        friedman_p=friedman,
        cliques=cliques(p < SIGNIFICANT) if enough else None,
    )


def _mean(summary: Summary | None, key: str) -> float | None:
    return summary.scores[key].mean if summary and key in summary.scores else None


def _scores(summaries: Summaries, measure: Measure, baseline: int | None) -> tuple[Floats, Mask]:
    """Higher is better. A missing score becomes the baseline's or, without one, the table's worst."""
    scores = measure.sign * np.array(
        [[_mean(each, measure.key) for each in row] for row in summaries], dtype=float
    )
    failed, stand_in = np.isnan(scores), np.fmin.reduce(scores, axis=1)
    if baseline is not None:
        stand_in = np.where(failed[:, baseline], stand_in, scores[:, baseline])
    return np.nan_to_num(np.where(failed, stand_in[:, None], scores)), failed


def _duel(first: int, second: int, lead: Floats, p: float) -> Duel:
    wins, ties, losses = (int((np.sign(lead) == sign).sum()) for sign in (1, 0, -1))
    return Duel(first, second, wins, ties, losses, None if np.isnan(p) else float(p))


def _choice(
    plan: Plan, measure: Measure, candidates: Sequence[Candidate], scores: Floats, running: Sequence[int]
) -> tuple[int, Message]:
    """The leader or, if its model cannot be read, a simple method that is negligibly behind on average."""
    leader, *rivals = running
    for rival in rivals if not (candidates[leader].entry.simple or measure.in_units) else ():
        lag = scores[:, leader] - scores[:, rival]
        if candidates[rival].entry.simple and lag.mean() <= plan.equivalence:
            return rival, USE_SIMPLER(method=candidates[rival].title, cost=max(lag.max(), 0))
    return leader, USE_LEADER(others=one_or_others([candidates[rival].title for rival in rivals]))


def _any_signal(summaries: Summaries, measure: Measure, methods: Sequence[int], baseline: int) -> bool:
    scores, failed = _scores(summaries, measure, baseline)
    scores = scores[~failed[:, baseline]]
    if measure.guessing is not None:  # Leaving a row out tips the baseline against it, and below chance.
        scores[:, baseline] = np.maximum(scores[:, baseline], measure.sign * measure.guessing)
    return bool(wilcoxon_holm([scores[:, method] - scores[:, baseline] for method in methods])[1].any())


def _signal_measure(task: Task, plan: Plan, summaries: Summaries) -> Measure:
    """One in which guessing scores the same on every table, if all runs have it."""
    finished = [each for row in summaries for each in row if each]
    for measure in () if plan.as_released else task.measures.values():
        if measure.guessing is not None and all(_mean(each, measure.key) is not None for each in finished):
            return measure
    return task.measure(task.measure(plan.measure).signal_key)
