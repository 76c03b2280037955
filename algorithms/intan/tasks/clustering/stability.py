"""Whether a method draws the same borders when a fifth of the rows is left out."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from intan.arrays import Ints
from intan.evaluation.results import Score
from intan.messages import Message
from intan.tasks.clustering.scores import agreement, cluster_count

SHARE_KEPT = 0.8


def draw_subsamples(rows: Ints, count: int, random: np.random.Generator) -> Ints:
    """Shape (count, n_kept). The rows stay in their order, on which some methods depend."""
    kept = int(np.ceil(SHARE_KEPT * len(rows)))
    return np.sort([random.choice(rows, kept, replace=False) for _ in range(count)], axis=1)


def pairwise_agreements(
    subsamples: Ints, partitions: Sequence[Ints], measure: Callable[[Ints, Ints], float] = agreement
) -> list[float]:
    """The ``measure`` on the shared rows of each two subsamples.

    Two partitions that divide nothing would agree perfectly, so such a pair is not counted.
    """
    values = []
    for a, b in combinations(range(len(subsamples)), 2):
        _, in_a, in_b = np.intersect1d(subsamples[a], subsamples[b], return_indices=True)
        if max(cluster_count(partitions[a]), cluster_count(partitions[b])) >= 2:
            values.append(measure(partitions[a][in_a], partitions[b][in_b]))
    return values


def stability_scores(agreements: Sequence[float] | Message) -> dict[str, Score]:
    """The pairs overlap, so their spread is shown by the worst of them and not by an interval."""
    if isinstance(agreements, Message):
        return dict.fromkeys(("stability", "worst_stability"), Score(None, undefined=agreements))
    return {"stability": Score(float(np.mean(agreements))), "worst_stability": Score(min(agreements))}
