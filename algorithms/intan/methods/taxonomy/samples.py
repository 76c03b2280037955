"""The rows from which a clusterer of this family learns its model."""

import numpy as np

from intan.arrays import Floats, Ints
from intan.messages import Refusal, counted, phrase
from intan.notices import notify

SAMPLE_SIZE = 10_000

TOO_FEW_DISTINCT = counted(
    "taxonomy_too_few_distinct",
    "The table has {count} distinct row, and this method needs at least {limit}. Add rows or features.",
    "The table has {count} distinct rows, and this method needs at least {limit}. Add rows or features.",
)
SAMPLED = phrase(
    "taxonomy_sampled",
    "The clusters were found in a random sample of rows ({size}), and then every row was assigned. "
    "A very small cluster may have been missed.",
)


def distinct_rows(points: Floats) -> tuple[Ints, Ints]:
    """Where each distinct row first stands, and how often it is met."""
    # Values whose squares vanish are as good as zero, and so is -0.0.
    cleaned = np.ascontiguousarray(np.where(np.abs(points) < 1e-140, 0.0, points))
    rows = cleaned.view(f"V{cleaned.itemsize * cleaned.shape[1]}").ravel()
    return np.unique(rows, return_index=True, return_counts=True)[1:]


def plain_sample(points: Floats, size: int, random: np.random.RandomState) -> Ints:
    """At most ``size`` rows in random order, duplicates and all."""
    if len(points) > size:
        notify(SAMPLED(size=size))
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
        raise Refusal(TOO_FEW_DISTINCT(count=len(first), limit=at_least))
    kept = np.argsort(first)[:SAMPLE_SIZE]
    if size < len(points) or len(kept) < len(first):
        notify(SAMPLED(size=len(kept)))
    return order[first[kept]], copies[kept]
