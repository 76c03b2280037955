"""Clustering as an experiment.

Each method clusters every row once. Whatever would cost more than that is measured on one stored sample.
A run's arrays are ``labels`` (-1 for noise) and ``confidence`` by row and, from a method that tests
the whole table for it, ``clear_gap``.
"""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from intan.arrays import NOISE, Floats, Ints
from intan.data import Data
from intan.evaluation.explain import explanations
from intan.evaluation.maps import only_rows, standardised
from intan.evaluation.pipeline import set_aside
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Conclusion, Outcome, Result, Score, Summary, Verdict
from intan.evaluation.splits import Splits
from intan.messages import Message, Refusal, phrase
from intan.methods.cluster_count.structure import caveats_on_no_groups, find_gaps
from intan.methods.explanations import selection
from intan.notices import Progress, collected_notices, unwatched
from intan.own_algorithms.description import NOT_REFITTED
from intan.statistics.agreement import cluster_count, draw_subsamples, pairwise_agreements
from intan.tasks.clustering import verdict
from intan.tasks.clustering.findings import MOST_SHOWN, SAMPLE_SIZE, Profiles
from intan.tasks.clustering.fitting import COUNT, Clusterer, Prepared, as_clustered, prepare
from intan.tasks.clustering.matching import agreement_between, labels_of, side_by_side
from intan.tasks.clustering.profiles import profile
from intan.tasks.clustering.scores import (
    NEEDS_TWO_CLUSTERS,
    confidence,
    external_scores,
    internal_scores,
    stability_scores,
)

SUBSAMPLES = 5  # Ten pairs.

CATEGORIES_SET_ASIDE = phrase(
    "clustering_categories_set_aside",
    "The clusters rest on the numbers alone, since a category would cut each of them into pieces. "
    "The profiles still show {names:q}.",
)
ONE_CLUSTER_FOUND = phrase("clustering_one_cluster_found", "The method found a single cluster.")
NOISE_FOUND = phrase("clustering_noise_found", "Rows set aside as noise: {noise} of {rows}.")
SUBSAMPLE_REFUSED = phrase("clustering_subsample_refused", "The method cannot cluster a subsample. {reason}")
SUBSAMPLE_UNSPLIT = phrase(
    "clustering_subsample_unsplit", "On subsamples the method finds fewer than two clusters."
)


def split(data: Data, plan: Plan) -> Splits:
    random, rows = np.random.default_rng(plan.seed), len(data.X)
    sample = np.sort(random.choice(rows, min(rows, SAMPLE_SIZE), replace=False))
    return Splits({"sample": sample, "subsamples": draw_subsamples(sample, SUBSAMPLES, random)})


def fit_fold(
    resampling: Resampling, candidate: Candidate, number: int, progress: Progress = unwatched
) -> Outcome:
    data, plan, splits = resampling.data, resampling.plan, resampling.splits
    started = time.process_time()
    with collected_notices() as notices:
        prepared = prepare(candidate, data, plan.seed)
        pipeline = prepared.pipeline()
    seconds = time.process_time() - started + getattr(pipeline[-1], "sandbox_seconds_", 0)
    method, labels = pipeline[-1], np.asarray(pipeline[-1].labels_, dtype=np.intp)
    clusters, sample = cluster_count(labels), splits.arrays["sample"]
    if unseen := set_aside(data, candidate):
        notices.append(CATEGORIES_SET_ASIDE(names=[data.feature_names[at] for at in unseen]))
    if clusters == 1:
        notices.append(ONE_CLUSTER_FOUND())
    if noise := int((labels == NOISE).sum()):
        notices.append(NOISE_FOUND(noise=noise, rows=len(labels)))
    pairs = _subsample_agreements(prepared, method, splits.arrays["subsamples"], progress)
    scores, arrays = _scored(data, prepared.X, sample, method, labels, pairs)
    # Told the number of clusters, a method judges only the borders that it was made to draw.
    if hasattr(method, "clear_gap_") and candidate.params.get(COUNT) is None:
        arrays["clear_gap"] = np.array([method.clear_gap_])
    explained = explanations(pipeline, data, np.arange(len(labels)))
    chosen = selection(explained)
    used = None if chosen is None else len(chosen.features)
    progress(SUBSAMPLES + 1, SUBSAMPLES + 1)
    return Outcome(Summary(scores, notices, used, clusters, seconds), arrays, explained)


def _scored(
    data: Data, X: Floats, sample: Ints, method: Any, labels: Ints, pairs: list[float] | Message
) -> tuple[dict[str, Score], dict[str, Any]]:
    """The scores and arrays of a partition, whether it was made here or elsewhere."""
    scores = {
        **({} if data.y is None else external_scores(data.y, labels)),
        **stability_scores(pairs),
        **internal_scores(X[sample], labels[sample]),
        "coverage": Score(float(np.mean(labels != NOISE))),
    }
    sure = confidence(method, X, labels)
    return scores, {"labels": labels.astype(np.int32), "confidence": sure.astype(np.float32)}


def score_external(resampling: Resampling, candidate: Candidate, given: Ints) -> Outcome:
    data, sample, labels = resampling.data, resampling.splits.arrays["sample"], given[0]
    X = prepare(candidate, data, resampling.plan.seed).X
    scores, arrays = _scored(data, X, sample, None, labels, NOT_REFITTED(method=candidate.title))
    return Outcome(Summary(scores, model_size=cluster_count(labels)), arrays)


def fit_model(resampling: Resampling, result: Result, revision: int | None) -> Clusterer:
    data = resampling.data
    pipeline = prepare(result.candidate, data, resampling.plan.seed, expect_gaps=True).pipeline()
    return Clusterer.of(result.candidate, pipeline, data, np.arange(len(data.X)))


def _subsample_agreements(
    prepared: Prepared, method: Any, subsamples: Ints, progress: Progress
) -> list[float] | Message:
    """Or why there are none. A method that found the number of clusters finds it anew each time."""
    if cluster_count(np.asarray(method.labels_)) < 2:
        return NEEDS_TWO_CLUSTERS()
    partitions = []
    try:
        with collected_notices():
            for done, rows in enumerate(subsamples, 1):
                progress(done, len(subsamples) + 1)
                partitions.append(prepared.labels(prepared.X[rows], getattr(method, COUNT, None)))
    except Refusal as refusal:
        return SUBSAMPLE_REFUSED(reason=refusal.message)
    return pairwise_agreements(subsamples, partitions) or SUBSAMPLE_UNSPLIT()


def aggregate(resampling: Resampling, candidate: Candidate, folds: Sequence[Outcome]) -> Outcome:
    return folds[0]


def conclude(resampling: Resampling, results: Sequence[Result]) -> Conclusion:
    data, plan, splits = resampling.data, resampling.plan, resampling.splits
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
        "partitions": side_by_side(data, shown, None, plan.seed),
        "agreement": agreement,
        "profiles": Profiles([profile(data, run_id, partition) for run_id, partition in labels.items()]),
    }
    candidates = [result.candidate for result in results]
    clear_gap = _clear_gap(as_clustered(only_rows(data, sample), candidates), results, plan.seed)
    sentences = (
        verdict.against_classes(ranked, clear_gap)
        if classes_known
        else verdict.without_classes(shown, agreement, clear_gap)
    )
    if clear_gap is False:
        sentences += caveats_on_no_groups(len(data.X))
    if not classes_known:
        return Conclusion(Verdict("descriptive", sentences), None, ranking, findings=findings)
    best = verdict.ari_of(ranked[0])
    differences = {result.run_id: Score(verdict.ari_of(result) - best) for result in ranked[1:]}
    return Conclusion(Verdict("descriptive", sentences), "ari", ranking, differences, 0.0, findings)


def _clear_gap(sample: Data, results: Sequence[Result], seed: int) -> bool | None:
    """What the candidates found or, if none of them tests for gaps, what the test says of the sample."""
    found = [result.outcome.arrays["clear_gap"] for result in results if "clear_gap" in result.outcome.arrays]
    if found:
        return bool(np.any(found))
    gaps = find_gaps(standardised(sample), seed)
    return None if gaps is None else gaps.clear
