"""One verdict from many tables, each of which gives every candidate one mean score."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from algorithms.arrays import Floats, Ints, Mask
from algorithms.evaluation import many_phrases as phrases
from algorithms.evaluation.classification.measure_phrases import signal_measure
from algorithms.evaluation.measures import MEASURES, MEASURES_OF
from algorithms.evaluation.plan import Candidate, Plan
from algorithms.evaluation.results import Duel, Summary, TablesConclusion, Verdict
from algorithms.statistics import ranks as statistics
from algorithms.statistics.corrected import holm
from algorithms.statistics.ranks import DECIMALS, SIGNIFICANT

Summaries = Sequence[Sequence[Summary | None]]


def conclude_many(plan: Plan, candidates: Sequence[Candidate], summaries: Summaries) -> TablesConclusion:
    """``summaries[table][candidate]`` is ``None`` for a failed run, which ranks last on that table.

    The baseline is not ranked: being last everywhere, it would make the others seem to differ.
    """
    measure = MEASURES[plan.measure or next(iter(MEASURES_OF[plan.task]))]
    is_baseline = [
        plan.task == "classification" and "baseline" in each.entry.capabilities for each in candidates
    ]
    baseline = is_baseline.index(True) if any(is_baseline) else None
    methods = np.flatnonzero(~np.array(is_baseline))
    scores, failed = _scores(summaries, measure.key, baseline)
    usable = np.flatnonzero(~failed[:, methods].all(axis=1))
    if not usable.size:
        return TablesConclusion(
            Verdict("descriptive", [phrases.NO_SCORES(measure=measure.name)]), measure.key
        )
    scores, failed, tables = scores[usable], failed[usable], len(usable)

    ranks = statistics.ranks_within_tables(np.where(failed, -np.inf, scores)[:, methods])
    order = np.argsort(ranks.mean(axis=0), kind="stable")
    ranking, ranks = methods[order].tolist(), ranks[:, order]
    pairs = list(combinations(range(len(ranking)), 2))
    needed = statistics.tables_needed(max(len(pairs), len(ranking) if baseline is not None else 1))
    friedman = statistics.friedman_p(ranks) if tables >= needed and len(ranking) > 2 else None
    p = np.full((len(ranking), len(ranking)), np.nan)
    if pairs and tables >= needed and (friedman is None or friedman < SIGNIFICANT):
        gaps = [scores[:, ranking[first]] - scores[:, ranking[second]] for first, second in pairs]
        p[np.triu_indices(len(ranking), 1)] = holm(np.array(list(map(statistics.wilcoxon_p, gaps))))
    duels = [
        Duel(
            ranking[first],
            ranking[second],
            wins=int((ranks[:, first] < ranks[:, second]).sum()),
            ties=int((ranks[:, first] == ranks[:, second]).sum()),
            losses=int((ranks[:, first] > ranks[:, second]).sum()),
            p=None if np.isnan(p[first, second]) else float(p[first, second]),
        )
        for first, second in pairs
    ]

    titles = [candidates[method].title for method in ranking]
    lead = phrases.RANKS_FIRST(leader=titles[0], rank=ranks[:, 0].mean(), count=tables, measure=measure.name)
    unbeaten = [
        titles[at]
        for at in range(1, len(ranking))
        if not (p[0, at] < SIGNIFICANT and _ahead(scores[:, ranking[0]] - scores[:, ranking[at]]))
    ]
    if tables < needed:
        verdict = Verdict("descriptive", [lead, phrases.TOO_FEW_TABLES(count=needed)])
    elif baseline is not None and not _any_signal(summaries, usable, measure.key, ranking, baseline):
        verdict = Verdict("no_signal", [phrases.NO_SIGNAL(count=tables)])
    elif unbeaten:
        verdict = Verdict("tie", [lead, phrases.CANNOT_TELL(others=unbeaten)])
    else:
        last = phrases.BEATS_ALL() if pairs else phrases.BEATS_GUESSING()
        verdict = (
            Verdict("winner", [lead, last])
            if pairs or baseline is not None
            else Verdict("descriptive", [lead])
        )
    return TablesConclusion(
        verdict,
        measure.key,
        ranking=ranking,
        mean_ranks=ranks.mean(axis=0).tolist(),
        duels=duels,
        friedman_p=friedman,
        cliques=statistics.cliques(p < SIGNIFICANT) if tables >= needed else None,
    )


def _scores(summaries: Summaries, key: str, baseline: int | None) -> tuple[Floats, Mask]:
    """Higher is better. A missing score becomes the baseline's or, without one, the table's worst."""
    means = [[each and each.scores.get(key) and each.scores[key].mean for each in row] for row in summaries]
    scores = MEASURES[key].sign * np.array(means, dtype=np.float64)
    failed, stand_in = np.isnan(scores), np.fmin.reduce(scores, axis=1)
    if baseline is not None:
        stand_in = np.where(failed[:, baseline], stand_in, scores[:, baseline])
    return np.where(failed, stand_in[:, None], scores), failed


def _ahead(differences: Floats) -> bool:
    """Which way a two-sided signed-rank test points."""
    rounded = differences.round(DECIMALS)
    return bool(np.sign(rounded) @ statistics.ranks_within_tables(-np.abs(rounded)[None])[0] > 0)


def _any_signal(summaries: Summaries, usable: Ints, key: str, methods: Sequence[int], baseline: int) -> bool:
    scores = _scores(summaries, signal_measure(key), baseline)[0][usable]
    gaps = [scores[:, method] - scores[:, baseline] for method in methods]
    adjusted = holm(np.array(list(map(statistics.wilcoxon_p, gaps))))
    return any(p < SIGNIFICANT and _ahead(gap) for p, gap in zip(adjusted, gaps, strict=True))
