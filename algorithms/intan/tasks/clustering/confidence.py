"""How firmly each row belongs to its cluster."""

from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances_chunked

from intan.arrays import NOISE, Floats, Ints
from intan.methods.maps import thinned
from intan.methods.similarity import rival_similarity
from intan.statistics.agreement import cluster_count

REFERENCE_ROWS = 1000
BLOCK_MEGABYTES = 32


def confidence(method: Any, X: Floats, labels: Ints) -> Floats:
    """The method's own confidence if it has one, otherwise ``neighbour_confidence``. NaN for noise."""
    if hasattr(method, "confidence"):
        values = method.confidence(X)
    elif hasattr(method, "confidence_"):  # A method that cannot assign new rows may still judge its own.
        values = method.confidence_
    else:
        values = neighbour_confidence(X, labels)
    return np.where(labels == NOISE, np.nan, values)


def neighbour_confidence(X: Floats, labels: Ints) -> Floats:
    """Rival similarity with the nearest cluster-mate against the nearest row of another cluster, from 0 to 1.

    It suits clusters of any shape. Neighbours come from a sample, so time is linear in the rows.
    """
    if cluster_count(labels) < 2:
        return np.ones(len(X))
    clustered = np.flatnonzero(labels != NOISE)
    references = clustered[thinned(labels[clustered], REFERENCE_ROWS)]

    def similarities(distances: Floats, start: int) -> Floats:
        rows = np.arange(start, start + len(distances))[:, None]
        mates = labels[rows] == labels[references]
        rival = distances.min(axis=1, where=~mates, initial=np.inf)
        own = distances.min(axis=1, where=mates & (rows != references), initial=np.inf)
        return rival_similarity(np.minimum(own, rival), rival)

    centred = X - X.mean(axis=0)
    blocks = pairwise_distances_chunked(
        centred, centred[references], reduce_func=similarities, working_memory=BLOCK_MEGABYTES
    )
    return np.concatenate(list(blocks))
