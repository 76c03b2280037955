"""FRiS-Cluster: cover the objects with stolps. A stolp's cell holds the objects nearest to it."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from intan.arrays import Floats, Ints
from intan.methods.clustering.geometry import radius
from intan.methods.taxonomy.nearest import nearest_two, similarity, squared_distances

CANDIDATES = 1000
MEMBERS_TRIED = 100
ROUNDS = 3


@dataclass(frozen=True)
class Cells:
    stolps: Ints
    cell: Ints  # For each object, its stolp's position.
    similarities: Floats  # Each object's F with its stolp against the next one.

    def quality(self) -> float:
        """The mean over cells of their members' mean F. Stolps do not count, so a lone one scores 0."""
        members = self.similarities.copy()
        members[self.stolps] = 0.0
        return float(np.mean(np.bincount(self.cell, members) / np.maximum(np.bincount(self.cell) - 1, 1)))


def greedy_stolps(points: Floats, count: int) -> Ints:
    """Stolps in order of their gain against a virtual rival. The objects must come in random order."""
    return _cover(
        np.ascontiguousarray(points.T), min(len(points), max(CANDIDATES, 3 * count)), radius(points), count
    )


def refined_cells(points: Floats, stolps: Ints) -> Cells:
    """Move every stolp to the member that serves its cell best, a few times over."""
    cell, own, rival = _formed(points, stolps)
    for _ in range(ROUNDS if len(stolps) > 1 else 0):
        moved = stolps.copy()
        order = np.argsort(cell.astype(np.int16), kind="stable")
        for position, members in enumerate(np.split(order, np.cumsum(np.bincount(cell))[:-1])):
            tried = np.argpartition(own[members], min(MEMBERS_TRIED, len(members)) - 1)[:MEMBERS_TRIED]
            moved[position] = members[_best_member(points, members, tried, rival)]
        if np.array_equal(moved, stolps):
            break
        stolps = moved
        cell, own, rival = _formed(points, stolps)
    return Cells(stolps, cell, similarity(own, rival))


def _formed(points: Floats, stolps: Ints) -> tuple[Ints, Floats, Floats]:
    cell, own, rival = nearest_two(points, points[stolps])
    cell[stolps] = np.arange(len(stolps))  # No cell is empty, even if rounding has made two stolps equal.
    return cell, own, rival


# F(r, rival) = 2·rival / (rival + r) − 1, so both kernels maximise sums of rival / (rival + r).


@njit(cache=True, fastmath=True, error_model="numpy")
def _cover(columns: Floats, candidates: int, virtual: float, count: int) -> Ints:
    size = columns.shape[1]
    offers, squares = np.empty((candidates, size), dtype=np.float32), np.empty(size)
    for candidate in range(candidates):
        squared_distances(columns, size, columns[:, candidate].copy(), squares)
        for i in range(size):
            offers[candidate, i] = virtual / (virtual + np.sqrt(squares[i]))
    held = np.zeros(size, dtype=np.float32)
    gains, judged_at = np.full(candidates, float(size)), np.full(candidates, -1)
    stolps = np.empty(count, dtype=np.intp)
    for step in range(count):
        # Gains only fall, so a candidate that still leads when judged afresh is the best.
        best = np.argmax(gains)
        while judged_at[best] != step:
            gain = np.float32(0)
            for i in range(size):
                gain += max(offers[best, i] - held[i], np.float32(0))
            gains[best], judged_at[best] = gain, step
            best = np.argmax(gains)
        stolps[step], gains[best] = best, -1.0
        held = np.maximum(held, offers[best])
    return stolps


@njit(cache=True, fastmath=True, error_model="numpy")
def _best_member(points: Floats, members: Ints, tried: Ints, rival: Floats) -> int:
    size = len(members)
    columns, rivals, squares = np.empty((points.shape[1], size)), np.empty(size), np.empty(size)
    for i in range(size):
        rivals[i] = rival[members[i]]
        for feature in range(points.shape[1]):
            columns[feature, i] = points[members[i], feature]
    best, highest = tried[0], -1.0
    for candidate in tried:
        squared_distances(columns, size, points[members[candidate]], squares)
        total = 0.0
        for i in range(size):
            total += rivals[i] / (rivals[i] + np.sqrt(squares[i]))
        if total > highest + 1e-9:
            best, highest = candidate, total
    return best
