"""Clustering as an experiment.

Each method clusters every row once. Whatever would cost more than that is measured on one stored sample.
The splits also keep ``group_count``, the verdict's number, for the methods that cannot find one.
A run's arrays are ``labels`` (-1 for noise) and ``confidence`` by row.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from intan.arrays import NOISE, Floats, Ints
from intan.data import Data
from intan.evaluation.explain import explanations
from intan.evaluation.maps import only_rows, standardised
from intan.evaluation.pipeline import set_aside
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Conclusion, GroupCount, Outcome, Result, Score, Summary, Verdict
from intan.evaluation.splits import Splits
from intan.messages import Message, Refusal, phrase
from intan.methods.cluster_count.groups import find_groups
from intan.methods.explanations import selection
from intan.methods.taxonomy.fris_tax import NOT_SEPARATED
from intan.notices import Progress, collected_notices, unwatched
from intan.own_algorithms.description import NOT_REFITTED
from intan.statistics.agreement import cluster_count, draw_subsamples, pairwise_agreements
from intan.tasks.clustering import verdict
from intan.tasks.clustering.findings import MOST_SHOWN, SAMPLE_SIZE, Profiles
from intan.tasks.clustering.fitting import COUNT, Clusterer, Prepared, prepare
from intan.tasks.clustering.matching import agreement_between, side_by_side
from intan.tasks.clustering.profiles import profile
from intan.tasks.clustering.scores import (
    NEEDS_TWO_CLUSTERS,
    confidence,
    external_scores,
    internal_scores,
    stability_scores,
)
from intan.tasks.clustering.verdict import labels_of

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
    arrays = {"sample": sample, "subsamples": draw_subsamples(sample, SUBSAMPLES, random)}
    groups = None if plan.as_released else find_groups(data.X, sorted(data.levels), plan.seed)
    return Splits(arrays | ({"group_count": np.array(groups.count)} if groups else {}))


def fit_fold(
    resampling: Resampling, candidate: Candidate, number: int, progress: Progress = unwatched
) -> Outcome:
    data, plan, splits = resampling.data, resampling.plan, resampling.splits
    started = time.process_time()
    with collected_notices() as notices:
        prepared = prepare(candidate, data, plan.seed)
        pipeline = prepared.pipeline(splits)
    seconds = time.process_time() - started + getattr(pipeline[-1], "sandbox_seconds_", 0)
    method, labels = pipeline[-1], np.asarray(pipeline[-1].labels_, dtype=np.intp)
    clusters, sample = cluster_count(labels), splits.arrays["sample"]
    notices = [each for each in notices if each != NOT_SEPARATED()]  # The verdict weighs that with more care.
    if unseen := set_aside(data, candidate):
        notices.append(CATEGORIES_SET_ASIDE(names=[data.feature_names[at] for at in unseen]))
    if clusters == 1:
        notices.append(ONE_CLUSTER_FOUND())
    if noise := int((labels == NOISE).sum()):
        notices.append(NOISE_FOUND(noise=noise, rows=len(labels)))
    pairs = _subsample_agreements(prepared, method, splits.arrays["subsamples"], progress)
    scores, arrays = _scored(data, prepared.X, sample, method, labels, pairs)
    explained = explanations(pipeline, data, np.arange(len(labels)))
    chosen = selection(explained)
    used = None if chosen is None else len(chosen.features)
    progress(SUBSAMPLES + 1, SUBSAMPLES + 1)
    return Outcome(Summary(scores, notices, used, clusters, seconds), arrays, explained)


def _scored(
    data: Data, X: Floats, sample: Ints, method: Any, labels: Ints, pairs: list[float] | Message
) -> tuple[dict[str, Score], dict[str, Any]]:
    """The scores and arrays of a partition, whether it was made here or elsewhere."""
    # Level numbers and missing values are no coordinates.
    seen = standardised(only_rows(data, sample)) if hasattr(method, "categorical") else X[sample]
    scores = {
        **({} if data.y is None else external_scores(data.y, labels)),
        **stability_scores(pairs),
        **internal_scores(seen, labels[sample]),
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
    data, candidate = resampling.data, result.candidate
    if revision == 1:
        entry, params = candidate.entry, candidate.params
        unset = {name for name, value in entry.defaults.items() if params.get(name, value) == value}
        candidate = candidate.with_values(
            {name: entry.first_defaults[name] for name in unset & {*entry.first_defaults}}
        )
    pipeline = prepare(candidate, data, resampling.plan.seed, always_fill=True).pipeline(resampling.splits)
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
    data, plan, sample = resampling.data, resampling.plan, resampling.splits.arrays["sample"]
    groups = find_groups(data.X, sorted(data.levels), plan.seed)
    best, advice, noun = verdict.recommend(results, groups)
    ranked, has_key, on_key = verdict.ranked(results), verdict.classes_known(results), []
    if has_key and data.guessed_target:
        has_key = verdict.ari_of(ranked[0]) >= verdict.POOR_ARI
        remark = verdict.KEY_GUESSED if has_key else verdict.KEY_UNRELATED
        on_key = [remark(name=data.guessed_target, ari=verdict.ari_of(ranked[0]))]
    elif data.guessed_target:
        on_key = [verdict.TARGET_UNSEEN(name=data.guessed_target)]
    if not has_key:  # So that the tabs open on the clusters that the verdict speaks of.
        ranked = sorted(results, key=lambda result: result is not best)
    shown, ranking = ranked[:MOST_SHOWN], [result.run_id for result in ranked]
    agreement = agreement_between({result.run_id: labels_of(result)[sample] for result in shown})
    findings = {
        "partitions": side_by_side(data, shown, None, plan.seed),
        "agreement": agreement,
        "profiles": Profiles([profile(data, result.run_id, labels_of(result)) for result in shown]),
    }
    sentences = [*verdict.on_groups(groups, len(data.X), best), *on_key]
    if has_key:
        sentences += verdict.against_classes(ranked)
    elif best and noun is verdict.GROUP:
        sentences += verdict.on_agreement(shown, agreement, best)
    count = GroupCount(groups.count, groups.sure, groups.runner_up) if groups else GroupCount(1, False, 2)
    answer = Verdict("descriptive", [sentences[0], advice, *sentences[1:]], groups=count)
    if best:
        answer = replace(
            answer, recommended=best.run_id, details=verdict.described(data, labels_of(best), noun)
        )
    if not has_key:
        return Conclusion(answer, None, ranking, findings=findings)
    top = verdict.ari_of(ranked[0])
    differences = {result.run_id: Score(verdict.ari_of(result) - top) for result in ranked[1:]}
    return Conclusion(answer, "ari", ranking, differences, 0.0, findings)
