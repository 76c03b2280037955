"""Whether a table holds groups, which partition to use, and what its clusters are like."""

from collections.abc import Sequence

import numpy as np

from intan import catalogue
from intan.arrays import NOISE, Ints
from intan.data import Data
from intan.evaluation.results import Result
from intan.messages import Message, Phrase, counted, phrase
from intan.methods.cluster_count.groups import Groups, caveats_on_no_groups
from intan.statistics.agreement import agreement, cluster_count, largest_clusters
from intan.tasks.clustering.findings import Agreement
from intan.tasks.clustering.profiles import traits_by_cluster

EQUAL_ARI = 0.01
POOR_ARI = 0.2
NEARLY_THE_SAME = 0.9
MUCH_THE_SAME = 0.6
MOST_DESCRIBED = 8
DEFAULT = "groups_or_segments"

NO_GROUPS = phrase("clustering_holds_no_groups", "No groups: the rows of this table form one cloud.")
NO_GROUPS_SEEN = counted(
    "clustering_no_groups_seen",
    "No groups can be shown in this table, though the case is not clear: the runner-up is {count} group.",
    "No groups can be shown in this table, though the case is not clear: the runner-up is {count} groups.",
)
GROUPS = counted(
    "clustering_holds_groups",
    "The table clearly holds {count} group; the runner-up, {other}, is well behind.",
    "The table clearly holds {count} groups; the runner-up, {other}, is well behind.",
)
LIKELY_GROUPS = counted(
    "clustering_likely_groups",
    "The table holds groups, most likely {count}; the runner-up is {other}.",
    "The table holds groups, most likely {count}; the runner-up is {other}.",
)
TOUCHING_GROUPS = counted(
    "clustering_touching_groups",
    "The table most likely holds {count} group; the runner-up is no groups at all.",
    "The table most likely holds {count} groups, which touch; the runner-up is no groups at all.",
)
TOO_SMALL = phrase("clustering_too_small", "The table has too few rows to show any groups.")
OUTLIERS = counted(
    "clustering_outliers",
    "{count} row lies far from the rest; it is an outlier, not a group: row {rows:d}.",
    "{count} rows lie far from the rest; they are outliers, not a group: rows {rows:d}.",
)
LOOKED_AT = phrase("clustering_looked_at", "This rests on {sample} of the {rows} rows.")
KEY_GUESSED = phrase(
    "clustering_key_guessed",
    "The column {name:q} was left out and taken for the known classes, which is only a guess.",
)
KEY_UNRELATED = phrase(
    "clustering_key_unrelated",
    "The column {name:q} looked like known classes and was left out, but it has little to do with the "
    "clusters (ARI at most {ari}), so it does not judge them. To use it, read the table with no target.",
)
TARGET_UNSEEN = phrase(
    "clustering_target_unseen",
    "The column {name:q} looked like a target and was left out. To use it, read the table with no target.",
)
USE_GROUPS = phrase("clustering_use_groups", "Use the partition by {method:q}.")
USE_SEGMENTS = counted(
    "clustering_use_segments",
    "If the rows must be divided, use the {count} segment by {method:q}.",
    "If the rows must be divided, use the {count} segments by {method:q}: they are convenient slices, and "
    "their borders are arbitrary.",
)
USE_CLOSEST = counted(
    "clustering_use_closest",
    "No method made just these groups; {method:q} comes closest, with {count} cluster. "
    "To get them, add {other:q} with no number of clusters.",
    "No method made just these groups; {method:q} comes closest, with {count} clusters. "
    "To get them, add {other:q} with no number of clusters.",
)
GROUP = phrase("clustering_group", "Group {number:d} ({share:%} of the rows): {traits}.")
SEGMENT = phrase("clustering_segment", "Segment {number:d} ({share:%} of the rows): {traits}.")
CLUSTER = phrase("clustering_cluster", "Cluster {number:d} ({share:%} of the rows): {traits}.")
SMALLER_ONES = phrase("clustering_smaller_ones", "The smaller ones are under Profiles.")

CLOSEST = counted(
    "clustering_closest",
    "{method} comes closest to the known classes, with {count} cluster and an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
    "{method} comes closest to the known classes, with {count} clusters and an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
)
MATCHES = counted(
    "clustering_matches",
    "{method} makes {count} cluster and matches the known classes with an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
    "{method} makes {count} clusters and matches the known classes with an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
)
EQUALLY_CLOSE = phrase(
    "clustering_equally_close",
    "{methods} come about equally close to the known classes, with an ARI of up to {ari} "
    "(1 is a perfect match, 0 is chance).",
)
RUNNER_UP = phrase("clustering_runner_up", "Next is {method}, with {ari}.")
CLASSES_MISSED = phrase(
    "clustering_classes_missed",
    "The clusters have little to do with the known classes: the best ARI is {ari} "
    "(1 is a perfect match, 0 is chance).",
)
ALL_AGREE = counted(
    "clustering_all_agree",
    "All the methods make nearly the same {count} cluster.",
    "All the methods make nearly the same {count} clusters.",
)
SOME_AGREE = counted(
    "clustering_some_agree",
    "{methods} make nearly the same {count} cluster; the rest divide the rows otherwise.",
    "{methods} make nearly the same {count} clusters; the rest divide the rows otherwise.",
)
NOTHING_DIVIDED = phrase(
    "clustering_nothing_divided", "No method divides the rows into two or more clusters."
)


def on_groups(groups: Groups | None, rows: int, best: Result | None) -> list[Message]:
    if groups is None:
        return [TOO_SMALL()]
    count, other = groups.count, groups.runner_up
    if count == 1:
        sentences = [NO_GROUPS() if groups.sure else NO_GROUPS_SEEN(count=other), *caveats_on_no_groups(rows)]
    elif other == 1:
        sentences = [TOUCHING_GROUPS(count=count)]
    else:
        sentences = [(GROUPS if groups.sure else LIKELY_GROUPS)(count=count, other=other)]
    # The default method judges every row by the same rule, also those that the test left out.
    outliers = np.flatnonzero(labels_of(best) == NOISE) if best and _is_default(best) else groups.outliers
    if len(outliers):
        sentences.append(OUTLIERS(count=len(outliers), rows=outliers + 1))
    if len(groups.rows) < 0.9 * rows:
        sentences.append(LOOKED_AT(sample=len(groups.rows), rows=rows))
    return sentences


def recommend(results: Sequence[Result], groups: Groups | None) -> tuple[Result | None, Message, Phrase]:
    """The partition to use, the sentence that says so, and what to call its clusters. Classes have no say."""
    divided = [result for result in results if _clusters(result) > 1]
    if not divided:
        return None, NOTHING_DIVIDED(), CLUSTER
    if groups is None or groups.count == 1:
        best = max(divided, key=_worth_as_segments)
        return best, USE_SEGMENTS(method=best.candidate.title, count=_clusters(best)), SEGMENT
    grouped = groups.labels != NOISE

    def match(result: Result) -> tuple[bool, float, bool]:
        ari = agreement(groups.labels[grouped], labels_of(result)[groups.rows[grouped]])
        return _clusters(result) == groups.count and ari >= MUCH_THE_SAME, round(ari, 1), _is_default(result)

    best = max(divided, key=match)
    if match(best)[0]:
        return best, USE_GROUPS(method=best.candidate.title), GROUP
    advice = USE_CLOSEST(
        method=best.candidate.title, count=_clusters(best), other=catalogue.get(DEFAULT).title
    )
    return best, advice, CLUSTER


def _is_default(result: Result) -> bool:
    return result.candidate.algorithm == DEFAULT


def _worth_as_segments(result: Result) -> tuple[bool, bool, bool, float]:
    """Few and sizeable, made with all kinds of column in view, and stable."""
    labels, stability = labels_of(result), result.outcome.summary.scores["stability"].mean
    sizes = np.bincount(labels[labels != NOISE])
    handy = (
        len(sizes) <= MOST_DESCRIBED
        and sizes.min() >= 0.03 * len(labels)
        and sizes.sum() >= 0.9 * len(labels)
    )
    return (
        bool(handy),
        _is_default(result),
        "categories" in result.candidate.entry.capabilities,
        stability or 0.0,
    )


def described(data: Data, labels: Ints, say: Phrase) -> list[Message]:
    clusters, sizes = largest_clusters(labels, MOST_DESCRIBED)
    traits = traits_by_cluster(data, labels, clusters.tolist())
    sentences = [
        say(number=cluster + 1, share=round(size / len(labels), 2) or 0.001, traits=own)
        for cluster, size, own in zip(clusters, sizes, traits, strict=True)
    ]
    return sentences + [SMALLER_ONES()] * (cluster_count(labels) > MOST_DESCRIBED)


def on_agreement(results: Sequence[Result], found: Agreement, best: Result) -> list[Message]:
    """Which methods make nearly the recommended partition, if any other does. In the order of ``found``."""
    if best.run_id not in found.run_ids:
        return []
    count, aris = _clusters(best), found.ari[found.run_ids.index(best.run_id)]
    alike = [
        result.candidate.title
        for result, ari in zip(results, aris, strict=True)
        if _clusters(result) == count and (ari or 0) >= NEARLY_THE_SAME
    ]
    if len(alike) < 2:
        return []
    return [ALL_AGREE(count=count) if len(alike) == len(results) else SOME_AGREE(methods=alike, count=count)]


def against_classes(results: Sequence[Result]) -> list[Message]:
    """``results`` are ``ranked``."""
    leader, best = results[0], ari_of(results[0])
    if best < POOR_ARI:
        return [CLASSES_MISSED(ari=best)]
    close = [result.candidate.title for result in results if best - ari_of(result) < EQUAL_ARI]
    if len(close) > 1:
        sentences = [EQUALLY_CLOSE(methods=close, ari=best)]
    else:
        opening = CLOSEST if len(results) > 1 else MATCHES
        sentences = [opening(method=leader.candidate.title, count=_clusters(leader), ari=best)]
    if len(results) > len(close):
        following = results[len(close)]
        sentences.append(RUNNER_UP(method=following.candidate.title, ari=ari_of(following)))
    return sentences


def classes_known(results: Sequence[Result]) -> bool:
    score = results[0].outcome.summary.scores.get("ari")
    return score is not None and score.mean is not None


def ranked(results: Sequence[Result]) -> list[Result]:
    """By ARI, best first. Without known classes nothing may rank them, and they stay as they are."""
    return sorted(results, key=ari_of, reverse=True) if classes_known(results) else list(results)


def labels_of(result: Result) -> Ints:
    return np.asarray(result.outcome.arrays["labels"], dtype=np.intp)


def ari_of(result: Result) -> float:
    return result.outcome.summary.scores["ari"].mean or 0.0


def _clusters(result: Result) -> int:
    return int(result.outcome.summary.model_size or 0)
