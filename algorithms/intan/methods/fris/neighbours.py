"""Distances from objects to classes, a block of rows at a time."""

from collections.abc import Iterator

import numpy as np
from sklearn.utils import gen_batches

from intan.arrays import Floats, Ints
from intan.methods.distances import Distance
from intan.methods.training import by_class

BLOCK_CELLS = 2**21


def class_distances(
    distance: Distance, points: Floats, members: Floats, codes: Ints, k: int, itself: Ints | None = None
) -> Floats:
    """Each point's mean distance to the ``k`` nearest members of each class, shape (n_points, n_classes).

    ``itself`` gives each point's position among the members, or -1, so that it is not its own neighbour.
    A class with no other member is infinitely far.
    """
    result = np.empty((len(points), codes.max() + 1))
    for rows, code, _, block in _blocks(distance, points, members, codes, itself):
        nearest = np.partition(block, k - 1, axis=1)[:, :k] if block.shape[1] > k else block
        real = np.isfinite(nearest)
        found = real.sum(axis=1)
        result[rows, code] = np.where(found, nearest.sum(axis=1, where=real) / np.maximum(found, 1), np.inf)
    return result


def nearest_members(distance: Distance, points: Floats, members: Floats, codes: Ints) -> tuple[Ints, Floats]:
    """Which member of each class is nearest to each point, and how far; both (n_points, n_classes)."""
    distances = np.empty((len(points), codes.max() + 1))
    nearest = np.empty(distances.shape, dtype=np.intp)
    for rows, code, positions, block in _blocks(distance, points, members, codes, None):
        nearest[rows, code], distances[rows, code] = positions[block.argmin(axis=1)], block.min(axis=1)
    return nearest, distances


def _blocks(
    distance: Distance, points: Floats, members: Floats, codes: Ints, itself: Ints | None
) -> Iterator[tuple[slice, int, Ints, Floats]]:
    order, bounds = by_class(codes)
    grouped = members[order]
    for rows in gen_batches(len(points), max(1, BLOCK_CELLS // len(members))):
        block = distance.between(points[rows], grouped)
        if itself is not None:
            block[itself[rows, None] == order] = np.inf
        for code in range(len(bounds) - 1):
            span = slice(bounds[code], bounds[code + 1])
            yield rows, code, order[span], block[:, span]
