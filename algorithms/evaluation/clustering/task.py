"""Clustering as an experiment.

Each method clusters every row once. Whatever would cost more than that is measured on one stored sample.
A run's arrays are ``labels`` (-1 for noise) and ``confidence`` by row and, from a method that tests
the whole table for it, ``clear_gap``.
"""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.cluster_count.structure import caveats_on_no_groups, find_gaps
from algorithms.evaluation.clustering import phrases, verdict
from algorithms.evaluation.clustering.categories import as_clustered, set_aside
from algorithms.evaluation.clustering.confidence import confidence
from algorithms.evaluation.clustering.findings import MOST_SHOWN, NOISE, SAMPLE_SIZE, Profiles
from algorithms.evaluation.clustering.fitting import COUNT, Prepared, prepare
from algorithms.evaluation.clustering.matching import agreement_between
from algorithms.evaluation.clustering.profiles import profile
from algorithms.evaluation.clustering.scores import cluster_count, external_scores, internal_scores
from algorithms.evaluation.clustering.side_by_side import labels_of, side_by_side
from algorithms.evaluation.clustering.stability import draw_subsamples, pairwise_agreements, stability_scores
from algorithms.evaluation.explain import explanations
from algorithms.evaluation.plan import Candidate, Plan
from algorithms.evaluation.problem import Problem
from algorithms.evaluation.results import Conclusion, Outcome, Result, Score, Splits, Summary, Verdict
from algorithms.evaluation.tasks import Progress
from algorithms.explanations import selection
from algorithms.maps.projections import only_rows, standardised
from algorithms.messages import Message, Refusal
from algorithms.notices import collected_notices

SUBSAMPLES = 5  # Ten pairs.


def split(problem: Problem, plan: Plan) -> Splits:
    random, rows = np.random.default_rng(plan.seed), len(problem.X)
    sample = np.sort(random.choice(rows, min(rows, SAMPLE_SIZE), replace=False))
    return Splits({"sample": sample, "subsamples": draw_subsamples(sample, SUBSAMPLES, random)})


def run(problem: Problem, plan: Plan, splits: Splits, candidate: Candidate, progress: Progress) -> Outcome:
    started = time.process_time()
    with collected_notices() as notices:
        prepared = prepare(candidate, problem, plan.seed)
        pipeline = prepared.pipeline()
    seconds = time.process_time() - started + getattr(pipeline[-1], "sandbox_seconds_", 0)
    method, labels = pipeline[-1], np.asarray(pipeline[-1].labels_, dtype=np.intp)
    clusters, sample = cluster_count(labels), splits.arrays["sample"]
    if unseen := set_aside(problem, candidate):
        notices.append(phrases.CATEGORIES_SET_ASIDE(names=[problem.feature_names[at] for at in unseen]))
    if clusters == 1:
        notices.append(phrases.ONE_CLUSTER_FOUND())
    if noise := int((labels == NOISE).sum()):
        notices.append(phrases.NOISE_FOUND(noise=noise, rows=len(labels)))
    pairs = _subsample_agreements(prepared, method, splits.arrays["subsamples"], progress)
    scores, arrays = scored(problem, prepared.X, sample, method, labels, pairs)
    # Told the number of clusters, a method judges only the borders that it was made to draw.
    if hasattr(method, "clear_gap_") and candidate.params.get(COUNT) is None:
        arrays["clear_gap"] = np.array([method.clear_gap_])
    explained = explanations(pipeline, problem, np.arange(len(labels)))
    chosen = selection(explained)
    used = None if chosen is None else len(chosen.features)
    progress(SUBSAMPLES + 1, SUBSAMPLES + 1)
    return Outcome(Summary(scores, notices, used, clusters, seconds), arrays, explained)


def scored(
    problem: Problem, X: Floats, sample: Ints, method: Any, labels: Ints, pairs: list[float] | Message
) -> tuple[dict[str, Score], dict[str, Any]]:
    """The scores and arrays of a partition, whether it was made here or elsewhere."""
    scores = {
        **({} if problem.y is None else external_scores(problem.y, labels)),
        **stability_scores(pairs),
        **internal_scores(X[sample], labels[sample]),
        "coverage": Score(float(np.mean(labels != NOISE))),
    }
    sure = confidence(method, X, labels)
    return scores, {"labels": labels.astype(np.int32), "confidence": sure.astype(np.float32)}


def _subsample_agreements(
    prepared: Prepared, method: Any, subsamples: Ints, progress: Progress
) -> list[float] | Message:
    """Or why there are none. A method that found the number of clusters finds it anew each time."""
    if cluster_count(np.asarray(method.labels_)) < 2:
        return phrases.NEEDS_TWO_CLUSTERS()
    partitions = []
    try:
        with collected_notices():
            for done, rows in enumerate(subsamples, 1):
                progress(done, len(subsamples) + 1)
                partitions.append(prepared.labels(prepared.X[rows], getattr(method, COUNT, None)))
    except Refusal as refusal:
        return phrases.SUBSAMPLE_REFUSED(reason=refusal.message)
    return pairwise_agreements(subsamples, partitions) or phrases.SUBSAMPLE_UNSPLIT()


def conclude(problem: Problem, plan: Plan, splits: Splits, results: Sequence[Result]) -> Conclusion:
    if not results:
        return Conclusion(Verdict("descriptive", [phrases.NOTHING_DIVIDED()]), None, [])
    ranked, sample = verdict.ranked(results), splits.arrays["sample"]
    shown, classes_known = ranked[:MOST_SHOWN], verdict.classes_known(results)
    agreement = agreement_between({result.run_id: labels_of(result)[sample] for result in shown})
    if not classes_known:  # So that the tabs open on the clusters that the verdict speaks of.
        circle = verdict.agreeing(shown, agreement)
        order = sorted(range(len(shown)), key=lambda at: at not in circle)
        shown, agreement = [shown[at] for at in order], agreement.in_order(order)
    ranking = [result.run_id for result in (*shown, *ranked[MOST_SHOWN:])]
    labels = {result.run_id: labels_of(result) for result in shown}
    findings = {
        "partitions": side_by_side(problem, shown, None, plan.seed),
        "agreement": agreement,
        "profiles": Profiles([profile(problem, run_id, partition) for run_id, partition in labels.items()]),
    }
    candidates = [result.candidate for result in results]
    clear_gap = _clear_gap(as_clustered(only_rows(problem, sample), candidates), results, plan.seed)
    sentences = (
        verdict.against_classes(ranked, clear_gap)
        if classes_known
        else verdict.without_classes(shown, agreement, clear_gap)
    )
    if clear_gap is False:
        sentences += caveats_on_no_groups(len(problem.X))
    if not classes_known:
        return Conclusion(Verdict("descriptive", sentences), None, ranking, findings=findings)
    best = verdict.ari_of(ranked[0])
    differences = {result.run_id: Score(verdict.ari_of(result) - best) for result in ranked[1:]}
    return Conclusion(Verdict("descriptive", sentences), "ari", ranking, differences, 0.0, findings)


def _clear_gap(sample: Problem, results: Sequence[Result], seed: int) -> bool | None:
    """What the candidates found or, if none of them tests for gaps, what the test says of the sample."""
    found = [result.outcome.arrays["clear_gap"] for result in results if "clear_gap" in result.outcome.arrays]
    if found:
        return bool(np.any(found))
    gaps = find_gaps(standardised(sample), seed)
    return None if gaps is None else gaps.clear
