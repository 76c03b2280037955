"""The rows from which a clusterer of this family learns its model."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.messages import Refusal
from algorithms.notices import notify
from algorithms.taxonomy import phrases

SAMPLE_SIZE = 10_000


def distinct_rows(points: Floats) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, and how often it is met."""
    # Values whose squares vanish are as good as zero, and so is -0.0.
    cleaned = np.ascontiguousarray(np.where(np.abs(points) < 1e-140, 0.0, points))
    rows = cleaned.view(f"V{cleaned.itemsize * cleaned.shape[1]}").ravel()
    return np.unique(rows, return_index=True, return_counts=True)[1:]


def plain_sample(points: Floats, size: int, random: np.random.RandomState) -> Ints:
    """At most ``size`` rows in random order, duplicates and all."""
    if len(points) > size:
        notify(phrases.SAMPLED(size=size))
    return random.permutation(len(points))[:size]


def distinct_sample(points: Floats, random: np.random.RandomState, *, at_least: int = 1) -> tuple[Ints, Ints]:
    """At most ``SAMPLE_SIZE`` distinct rows in random order, and how often each was met."""
    order, size = random.permutation(len(points)), SAMPLE_SIZE
    while True:
        first, copies = distinct_rows(points[order[:size]])
        if size >= len(points) or len(first) > SAMPLE_SIZE // 2:
            break
        size *= 2
    if len(first) < at_least:
        raise Refusal(phrases.TOO_FEW_DISTINCT(count=len(first), limit=at_least))
    kept = np.argsort(first)[:SAMPLE_SIZE]
    if size < len(points) or len(kept) < len(first):
        notify(phrases.SAMPLED(size=len(kept)))
    return order[first[kept]], copies[kept]
