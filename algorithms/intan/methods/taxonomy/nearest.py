"""Each object's nearest prototype and its rival, without a table of all distances."""

import numpy as np
from numba import njit

from intan.arrays import Floats, Ints
from intan.methods.similarity import rival_similarity

BLOCK = 256


@njit(cache=True, fastmath=True)
def squared_distances(columns: Floats, size: int, point: Floats, out: Floats) -> None:
    """From ``point`` to the first ``size`` objects, stored by feature so that the loop vectorises."""
    out[:size] = 0.0
    for feature in range(len(point)):
        column, value = columns[feature], point[feature]
        for i in range(size):
            step = column[i] - value
            out[i] += step * step


@njit(cache=True)
def nearest_and_rival(points: Floats, prototypes: Floats, sides: Ints) -> tuple[Ints, Floats, Floats]:
    """The nearest prototype, the distance to it, and that to the nearest of another side, if any."""
    count, features = points.shape
    nearest = np.zeros(count, dtype=np.intp)
    own, rival = np.full(count, np.inf), np.full(count, np.inf)
    columns, squares, side = np.empty((features, BLOCK)), np.empty(BLOCK), np.empty(BLOCK, dtype=np.intp)
    for start in range(0, count, BLOCK):
        stop = min(start + BLOCK, count)
        for i in range(start, stop):
            for feature in range(features):
                columns[feature, i - start] = points[i, feature]
        winner, first, second = nearest[start:stop], own[start:stop], rival[start:stop]
        side[:] = -1
        for prototype in range(len(prototypes)):
            squared_distances(columns, stop - start, prototypes[prototype], squares)
            new_side = sides[prototype]
            for i in range(stop - start):
                square, least, old_side = squares[i], first[i], side[i]
                loser = max(square, least) if old_side != new_side else np.inf
                second[i] = min(second[i], loser)
                winner[i] = prototype if square < least else winner[i]
                side[i] = new_side if square < least else old_side
                first[i] = min(square, least)
    return nearest, np.sqrt(own), np.sqrt(rival)


def nearest_two(points: Floats, prototypes: Floats) -> tuple[Ints, Floats, Floats]:
    """The nearest prototype, the distance to it, and that to the second nearest."""
    points, prototypes = np.ascontiguousarray(points), np.ascontiguousarray(prototypes)
    return nearest_and_rival(points, prototypes, np.arange(len(prototypes)))


def similarity(own: Floats, rival: Floats) -> Floats:
    """F, where an absent rival is infinitely far."""
    alone = np.isinf(rival)
    return np.where(alone, 1.0, rival_similarity(own, np.where(alone, own, rival)))
