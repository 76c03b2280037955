"""The compiled core of FRiS-Stolp, in O(m²) time and O(m) memory.

``space`` holds one object to a column, or is a matrix of distances when ``form`` is STORED. Objects are
grouped by class, and class ``c`` takes the places ``bounds[c]:bounds[c + 1]``. Kernels are passed
``bounds[0]`` for the first place, since for a bare 0 they would be compiled a second time.
"""

import numpy as np
from numba import njit

from intan.arrays import TIE, Floats, Ints
from intan.methods.distances import fill_distances

_SMALLEST = float(np.finfo(np.float64).tiny)


@njit(cache=True, error_model="numpy")
def similarity(own: float, rival: float) -> float:
    return (rival - own) / max(rival + own, _SMALLEST)


@njit(cache=True)
def cover(
    space: Floats, form: int, p: float, bounds: Ints, threshold: float
) -> tuple[Ints, Floats, Ints, Floats]:
    """Stage 1: the stolps, their gains, each object's cluster, and its distance to the nearest rival."""
    size = bounds[-1]
    stolps, won, found = np.empty(size, np.intp), np.empty(size), 0
    cluster, to_rival, gains = np.full(size, -1), np.empty(size), np.zeros(size)
    row, from_winner = np.empty(size), np.empty(size)
    floor = threshold + TIE
    for code in range(len(bounds) - 1):
        start, stop = bounds[code], bounds[code + 1]
        own_row, own_gains = row[start:stop], gains[start:stop]
        for member in range(start, stop):
            fill_distances(row, space, member, space, bounds[0], form, p)
            to_rival[member] = min(_least(row[:start]), _least(row[stop:]))
            row[member] = to_rival[member]  # F = 0, so that no object counts in its own gain.
            _credit(own_gains, own_row, to_rival[member], floor, 1.0)
        unprotected = stop - start
        while unprotected:
            winner = start + _first_best(own_gains)
            stolps[found], won[found] = winner, gains[winner]
            fill_distances(from_winner[start:stop], space, winner, space, start, form, p)
            for member in range(start, stop):
                if cluster[member] < 0 and (
                    member == winner or similarity(from_winner[member], to_rival[member]) > floor
                ):
                    cluster[member], gains[member] = found, -np.inf
                    unprotected -= 1
                    # Taking back what a protected object gave is cheaper than summing every gain again.
                    fill_distances(own_row, space, member, space, start, form, p)
                    _credit(own_gains, own_row, to_rival[member], floor, -1.0)
            found += 1
    return stolps[:found], won[:found], cluster, to_rival


@njit(cache=True)
def recentre(space: Floats, form: int, p: float, bounds: Ints, stolps: Ints, cluster: Ints) -> Ints:
    """Stage 2: hand objects to their nearest stolps, and move the stolp of each cluster that changed."""
    size = bounds[-1]
    nearest, _, to_rival = assign(space, form, p, bounds, stolps)
    changed = np.zeros(len(stolps), np.bool_)
    for member in range(size):
        if nearest[member] != cluster[member]:
            changed[nearest[member]] = changed[cluster[member]] = True
    totals, row = np.zeros(size), np.empty(size)
    for code in range(len(bounds) - 1):
        start, stop = bounds[code], bounds[code + 1]
        own_row, own_totals, own_nearest = row[start:stop], totals[start:stop], nearest[start:stop]
        for member in range(start, stop):
            home, rival = nearest[member], to_rival[member]
            if changed[home]:
                fill_distances(own_row, space, member, space, start, form, p)
                for j in range(len(own_row)):
                    own_totals[j] += similarity(own_row[j], rival) * (own_nearest[j] == home)
    moved, best = stolps.copy(), np.full(len(stolps), -np.inf)
    for member in range(size):
        home = nearest[member]
        if changed[home] and totals[member] > best[home] + TIE:
            moved[home], best[home] = member, totals[member]
    return moved


@njit(cache=True)
def assign(space: Floats, form: int, p: float, bounds: Ints, stolps: Ints) -> tuple[Ints, Floats, Floats]:
    """Each object's nearest own stolp, the distance to it, and the distance to the nearest rival stolp."""
    size = bounds[-1]
    nearest, to_own, to_rival = np.zeros(size, np.intp), np.full(size, np.inf), np.full(size, np.inf)
    row = np.empty(size)
    for position, stolp in enumerate(stolps):
        fill_distances(row, space, stolp, space, bounds[0], form, p)
        for code in range(len(bounds) - 1):
            start, stop = bounds[code], bounds[code + 1]
            if start <= stolp < stop:
                for member in range(start, stop):
                    if row[member] < to_own[member] * (1 - TIE):
                        nearest[member], to_own[member] = position, row[member]
            else:
                distances, rivals = row[start:stop], to_rival[start:stop]
                for j in range(len(rivals)):
                    rivals[j] = min(rivals[j], distances[j])
    return nearest, to_own, to_rival


@njit(cache=True)
def quality(space: Floats, form: int, p: float, bounds: Ints, stolps: Ints) -> tuple[float, float, float]:
    """F(S), compactness, and the mean over classes of their mean F when stolps count as 0."""
    _, to_own, to_rival = assign(space, form, p, bounds, stolps)
    is_stolp = np.zeros(bounds[-1], np.bool_)
    for stolp in stolps:
        is_stolp[stolp] = True
    classes = len(bounds) - 1
    overall = compactness = of_others = 0.0
    for code in range(classes):
        size, count, total, others = bounds[code + 1] - bounds[code], 0, 0.0, 0.0
        for member in range(bounds[code], bounds[code + 1]):
            value = similarity(to_own[member], to_rival[member])
            total += value
            others += 0.0 if is_stolp[member] else value
            count += is_stolp[member]
        overall += total
        compactness += (total - count) / (count * size)
        of_others += others / size
    return overall / bounds[-1], compactness / classes, of_others / classes


@njit(cache=True, error_model="numpy")
def _credit(gains: Floats, distances: Floats, to_rival: float, floor: float, sign: float) -> None:
    """Add one object's F to the gain of every candidate that would protect it."""
    for j in range(len(gains)):
        value = similarity(distances[j], to_rival)
        gains[j] += sign * value if value > floor else 0.0


@njit(cache=True)
def _least(values: Floats) -> float:
    least = np.inf
    for j in range(len(values)):
        least = min(least, values[j])
    return least


@njit(cache=True)
def _first_best(gains: Floats) -> int:
    best = 0
    for j in range(len(gains)):
        if gains[j] > gains[best] + TIE:
            best = j
    return best
