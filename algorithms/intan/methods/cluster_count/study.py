"""“How many groups?” for any clusterer that takes their number, measured on samples of bounded size."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from intan.arrays import Floats
from intan.messages import Message, Refusal, counted, phrase
from intan.methods.cluster_count import indices
from intan.methods.cluster_count.groups import Groups, caveats_on_no_groups, find_groups
from intan.methods.cluster_count.report import MOST_SWEPT, SWEEP_ROWS, CountReport, NullEvidence, Vote
from intan.methods.cluster_count.search import ROWS_PER_CLUSTER, SEARCHES, Clusterer, Trials, kmeans_clusterer
from intan.methods.clustering.base import count_distinct
from intan.methods.clustering.quick import cut_silhouettes, quick_count
from intan.methods.sampling import sample_rows
from intan.notices import Progress, collected_notices, unwatched
from intan.statistics.resampled import permutation_p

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

NO_GROUPS = phrase("count_no_groups", "No groups: no clear valley divides the rows of this table.")
INDICES_ALWAYS_ANSWER = phrase(
    "count_indices_always_answer",
    "Most indices name a number even for one cloud, so their votes mean little.",
)
MAY_OVERLAP = counted(
    "count_may_overlap",
    "Still, the table is lumpier than any of those made without groups, so it may hold groups that overlap; "
    "the commonest vote is {count} group.",
    "Still, the table is lumpier than any of those made without groups, so it may hold groups that overlap; "
    "the commonest vote is {count} groups.",
)
GROUPS = counted("count_groups", "The table holds {count} group.", "The table holds {count} groups.")
LIKELY_GROUPS = counted(
    "count_likely_groups",
    "The table most likely holds {count} group.",
    "The table most likely holds {count} groups.",
)
VOTES_AGREE = counted(
    "count_votes_and_gaps",
    "The valleys between the rows show this number, and {count} index of {total} votes for it.",
    "The valleys between the rows show this number, and {count} indices of {total} vote for it.",
)
VOTES_DIFFER = phrase(
    "count_gaps_against_votes",
    "The valleys between the rows show this number. The commonest vote is {other}, "
    "but the indices can be trusted only with round clusters.",
)

NULL_TABLES = 19  # The fewest with which p can reach 0.05.

NULLS = {
    "shuffled": phrase("count_null_shuffled", "Each column shuffled on its own"),
    "gaussian": phrase("count_null_gaussian", "One Gaussian cloud of the same shape"),
    "uniform": phrase("count_null_uniform", "A box of the same size, filled evenly"),
}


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


def recommend(
    groups: Groups | None, votes: Sequence[Vote], nulls: Sequence[NullEvidence]
) -> tuple[int, list[Message]]:
    """The valleys decide, as in every verdict. The votes and the nulls are told beside them."""
    tally = Counter(vote.choice for vote in votes if vote.choice not in (None, 1))
    favourite = min((k for k in tally if k), key=lambda k: (-tally[k], k), default=1)
    if groups is None or groups.count == 1:
        lumpy = favourite > 1 and all(null.rejected for null in nulls)
        return 1, [NO_GROUPS(), MAY_OVERLAP(count=favourite) if lumpy else INDICES_ALWAYS_ANSWER()]
    count, opening = groups.count, GROUPS if groups.sure else LIKELY_GROUPS
    if favourite == count:
        return count, [opening(count=count), VOTES_AGREE(count=tally[count], total=len(votes))]
    return count, [opening(count=count), VOTES_DIFFER(other=favourite)]


def null_evidence(X: Floats, limit: int, random: np.random.Generator) -> list[NullEvidence]:
    """Set the best silhouette over all counts against that of three kinds of table without groups.

    Each kind alone misleads somewhere. All three rejected is strong evidence; fewer prove nothing.
    """
    left, spreads, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    components = left * spreads
    makers: dict[str, Callable[[], Floats]] = {
        "shuffled": lambda: random.permuted(X, axis=0),
        "gaussian": lambda: random.normal(0, components.std(axis=0), components.shape),
        "uniform": lambda: random.uniform(components.min(axis=0), components.max(axis=0), components.shape),
    }
    if X.shape[1] == 1:  # Shuffling a single column changes nothing.
        del makers["shuffled"]
    observed = _best_silhouette(X, limit)
    evidence = []
    for key, make in makers.items():
        nulls = [_best_silhouette(make(), limit) for _ in range(NULL_TABLES)]
        p = permutation_p(observed, nulls)
        evidence.append(NullEvidence(key, NULLS[key](), observed, max(nulls), p))
    return evidence


def _best_silhouette(X: Floats, limit: int) -> float:
    return max(cut_silhouettes(X, limit).values(), default=0.0)
