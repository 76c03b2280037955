"""How a table's best silhouette stands among those of tables made without groups."""

from collections.abc import Callable

import numpy as np

from intan.arrays import Floats
from intan.messages import phrase
from intan.methods.cluster_count.report import NullEvidence
from intan.methods.clustering.quick import cut_silhouettes
from intan.statistics.resampled import permutation_p

NULL_TABLES = 19  # The fewest with which p can reach 0.05.

NULLS = {
    "shuffled": phrase("count_null_shuffled", "Each column shuffled on its own"),
    "gaussian": phrase("count_null_gaussian", "One Gaussian cloud of the same shape"),
    "uniform": phrase("count_null_uniform", "A box of the same size, filled evenly"),
}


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
