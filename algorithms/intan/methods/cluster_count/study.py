"""“How many groups?” for any clusterer that takes their number, measured on samples of bounded size."""

from collections.abc import Callable

import numpy as np

from intan.arrays import Floats
from intan.messages import Refusal, phrase
from intan.methods.cluster_count import indices
from intan.methods.cluster_count.groups import Groups, caveats_on_no_groups, find_groups
from intan.methods.cluster_count.nulls import null_evidence
from intan.methods.cluster_count.recommendation import recommend
from intan.methods.cluster_count.report import MOST_SWEPT, SWEEP_ROWS, CountReport, Vote
from intan.methods.cluster_count.search import ROWS_PER_CLUSTER, SEARCHES, Clusterer, Trials, kmeans_clusterer
from intan.methods.clustering.base import count_distinct
from intan.methods.clustering.quick import quick_count
from intan.methods.sampling import sample_rows
from intan.notices import Progress, collected_notices, unwatched

FEWEST_ROWS = 10
RESAMPLING_ROWS = 400  # Or twenty for each cluster, if that is more.
FEWEST_SWEPT = 10
MANY = 30

TOO_FEW_ROWS = phrase(
    "count_too_few_rows", "Counting groups takes at least {limit} rows, and the table has {rows}."
)
SAMPLED = phrase("count_sampled", "The indices are measured on a random sample: {sample} of {rows} rows.")
AT_LIMIT = phrase(
    "count_at_limit", "No more than {limit} clusters were tried, and there may be more. Raise the limit."
)


def count_groups(
    X: Floats,
    clusterer: Clusterer | None = None,
    *,
    max_clusters: int | None = None,
    seed: int = 0,
    groups: Groups | None = None,
    progress: Progress = unwatched,
) -> CountReport:
    """Every index's vote on scaled rows ``X``, clustered by k-means or ``clusterer``, and a recommendation.

    Without ``max_clusters`` the sweep reaches half as far again as a first estimate. The recommendation is
    that of ``find_groups``, or ``groups`` if those were found in the table before it was scaled.
    """
    if len(X) < FEWEST_ROWS:
        raise Refusal(TOO_FEW_ROWS(limit=FEWEST_ROWS, rows=len(X)))
    random, sampler = np.random.default_rng(seed), np.random.RandomState(seed)
    trials = Trials(sample_rows(X, SWEEP_ROWS, sampler), clusterer or kmeans_clusterer(seed))
    with collected_notices():  # What the method says of hundreds of trial runs would help nobody.
        groups = groups or find_groups(X, (), seed)
        found = {key: search(trials, max_clusters or MOST_SWEPT, seed) for key, search in SEARCHES.items()}
        wanted = max_clusters or _likely_limit(trials.X, groups, found["narrowing_search"].n_clusters, seed)
        limit = max(2, count_distinct(trials.X, min(wanted, len(trials.X) // 4)))
        few = sample_rows(trials.X, max(RESAMPLING_ROWS, ROWS_PER_CLUSTER * limit), sampler)
        small = trials if few is trials.X else Trials(few, trials.clusterer)
        steps: list[Callable[[], list[Vote]]] = [
            lambda: indices.geometric_votes(trials, limit),
            lambda: [index(trials, limit) for index in indices.FROM_INERTIA],
            lambda: [indices.gap(small, limit, random)],
            lambda: indices.stability_votes(small, limit, random),
        ]
        votes = []
        for done, step in enumerate(steps, 1):
            progress(done, len(steps) + 2)
            votes += step()
        votes += [indices.vote(key, search.tried, search.n_clusters) for key, search in found.items()]
        progress(len(steps) + 1, len(steps) + 2)
        nulls = null_evidence(sample_rows(few, RESAMPLING_ROWS, sampler), limit, random)
    recommended, sentences = recommend(groups, votes, nulls)
    if recommended == 1:
        sentences[1:1] = caveats_on_no_groups(len(X))
    notices = [SAMPLED(sample=SWEEP_ROWS, rows=len(X))] if len(X) > SWEEP_ROWS else []
    if max_clusters is not None and recommended >= max_clusters:
        notices.append(AT_LIMIT(limit=max_clusters))
    return CountReport(recommended, sentences, votes, nulls, notices)


def _likely_limit(X: Floats, groups: Groups | None, searched: int, seed: int) -> int:
    if groups is None or groups.count == 1:
        return FEWEST_SWEPT
    likely = max(groups.count, quick_count(X, seed))
    if likely >= MANY:  # The search sees further, but it also shreds a few long clusters into dozens.
        likely = max(likely, searched)
    return min(MOST_SWEPT, max(FEWEST_SWEPT, likely * 3 // 2))
