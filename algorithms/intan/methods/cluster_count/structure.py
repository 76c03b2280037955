"""Whether a table holds groups at all."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats
from intan.messages import Message, Refusal, phrase
from intan.methods.cluster_count.quick import cut_silhouettes
from intan.methods.cluster_count.report import NullEvidence
from intan.methods.taxonomy.fris_tax import FRiSTax
from intan.notices import collected_notices
from intan.statistics.resampled import permutation_p

FEW_ROWS = 200  # Below this, the gap test misses even two clean rings.
NULL_TABLES = 19  # The fewest with which p can reach 0.05.

NULLS = {
    "shuffled": phrase("count_null_shuffled", "Each column shuffled on its own"),
    "gaussian": phrase("count_null_gaussian", "One Gaussian cloud of the same shape"),
    "uniform": phrase("count_null_uniform", "A box of the same size, filled evenly"),
}

ONLY_COMPACT_SEEN = phrase(
    "count_few_rows", "With so few rows, only compact groups that lie well apart would be seen."
)


@dataclass(frozen=True)
class Gaps:
    clear: bool
    n_clusters: int  # What FRiS-Tax makes, even where no gap is clear.


def find_gaps(X: Floats, seed: int = 0) -> Gaps | None:
    """FRiS-Tax's test for a fall in density between clusters of any shape; None for too few distinct rows."""
    try:
        with collected_notices():
            model = FRiSTax(random_state=seed).fit(X)
    except Refusal:
        return None
    return Gaps(model.clear_gap_, model.n_clusters_)


def caveats_on_no_groups(rows: int) -> list[Message]:
    return [ONLY_COMPACT_SEEN()] if rows < FEW_ROWS else []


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
