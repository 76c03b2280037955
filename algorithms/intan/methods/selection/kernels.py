"""Compiled loops that measure many candidate feature sets at once.

A candidate is the current set, whose squared distances are ``base``, plus one row of ``units``. Candidates
are the innermost loop, in single precision, so that the processor handles eight or more per instruction.
Rows are grouped by class, and class ``c`` takes the places ``bounds[c]:bounds[c + 1]``.
"""

import numpy as np
from numba import njit

from intan.arrays import Floats, Ints, Singles
from intan.methods import covering
from intan.methods.distances import STORED

BLOCK = 128
LANES = 8  # A block is padded to a multiple of this, since a loop's remainder runs one value at a time.
_FAR = np.float32(1e30)
_FAST = {"nnan", "ninf", "nsz"}  # Lets min and max be single instructions; sums keep their order.


@njit(cache=True, fastmath=_FAST, error_model="numpy")
def nearest_distances(
    X: Singles, base: Singles, units: Ints, bounds: Ints, slots: tuple[int, ...]
) -> tuple[Singles, Singles]:
    """Mean distance to the k nearest classmates and rivals, each of shape (n_objects, n_candidates).

    k is ``len(slots)``: a tuple's length is known to the compiler, which then unrolls the insertion.
    """
    size, (count, width), k = len(X), units.shape, len(slots)
    own, rival = np.empty((size, count), np.float32), np.full((size, count), _FAR)
    tile = np.zeros((width, size, BLOCK), np.float32)
    best, rest = np.empty(k * BLOCK, np.float32), np.zeros(BLOCK, np.float32)
    # Non-negative floats order as their bits do. On floats, min would compile to a slow masked store.
    best_bits = best.view(np.int32)
    for first in range(0, count, BLOCK):
        used = min(BLOCK, count - first)
        lanes = (used + LANES - 1) // LANES * LANES
        _gather(X, units[first : first + used], tile)
        for i in range(size):
            own_row, rival_row = own[i, first : first + used], rival[i, first : first + used]
            rival_bits, alone = rival_row.view(np.int32), False
            for code in range(len(bounds) - 1):
                start, stop = bounds[code], bounds[code + 1]
                best[:] = _FAR
                for j in range(start, stop):
                    if j == i:
                        continue
                    for w in range(1, width):
                        for c in range(lanes):
                            step = tile[w, i, c] - tile[w, j, c]
                            rest[c] = step * step + (rest[c] if w > 1 else np.float32(0))
                    so_far = base[i, j]
                    c = 0
                    while c < lanes:  # Of a for loop, the compiler peels one turn and misaligns the rest.
                        step = tile[0, i, c] - tile[0, j, c]
                        bits, slot = np.float32(so_far + rest[c] + step * step).view(np.int32), 0
                        while slot < len(slots):
                            held = best_bits[slot * BLOCK + c]
                            best_bits[slot * BLOCK + c] = min(held, bits)
                            bits, slot = max(held, bits), slot + 1
                        c += 1
                is_own = start <= i < stop
                found = min(k, stop - start - is_own)
                alone |= found == 0
                _mean_root(best, found, lanes)
                if is_own:
                    for c in range(used):
                        own_row[c] = best[c]
                else:
                    for c in range(used):
                        rival_bits[c] = min(rival_bits[c], best_bits[c])
            if alone:
                for c in range(used):
                    own_row[c] = rival_row[c]
    return own, rival


@njit(cache=True, fastmath=_FAST, error_model="numpy")
def mean_distances(X: Singles, base: Singles, units: Ints, bounds: Ints) -> tuple[Floats, Floats, Singles]:
    """Mean distance to all classmates and to the nearest rival class, and each candidate's diameter."""
    size, (count, width) = len(X), units.shape
    own, rival = np.empty((size, count)), np.full((size, count), np.float64(_FAR))
    diameter = np.zeros(count, np.float32)
    tile = np.zeros((width, size, BLOCK), np.float32)
    total, squares = np.empty(BLOCK), np.empty(BLOCK, np.float32)
    for first in range(0, count, BLOCK):
        used = min(BLOCK, count - first)
        _gather(X, units[first : first + used], tile)
        widest = diameter[first : first + used]
        for i in range(size):
            own_row, rival_row = own[i, first : first + used], rival[i, first : first + used]
            alone = False
            for code in range(len(bounds) - 1):
                start, stop = bounds[code], bounds[code + 1]
                total[:] = 0
                for j in range(start, stop):
                    squares[:] = base[i, j]
                    for w in range(width):
                        for c in range(used):
                            step = tile[w, i, c] - tile[w, j, c]
                            squares[c] += step * step
                    for c in range(used):
                        distance = np.sqrt(squares[c])
                        total[c] += distance
                        widest[c] = max(widest[c], distance)
                is_own = start <= i < stop
                others = stop - start - is_own
                alone |= others == 0
                for c in range(used):
                    if is_own:
                        own_row[c] = total[c] / max(others, 1)
                    else:
                        rival_row[c] = min(rival_row[c], total[c] / others)
            if alone:
                for c in range(used):
                    own_row[c] = rival_row[c]
    return own, rival, diameter


@njit(cache=True)
def stolp_qualities(X: Floats, base: Floats, units: Ints, bounds: Ints) -> tuple[Floats, Floats]:
    """Each candidate's compactness, and its F(S) with stolps counting 0, from stolps built for it."""
    size = len(X)
    compactness, similarity = np.empty(len(units)), np.empty(len(units))
    distances, columns = np.empty((size, size)), np.empty((units.shape[1], size))
    for candidate in range(len(units)):
        for w in range(len(columns)):
            for i in range(size):
                columns[w, i] = X[i, units[candidate, w]]
        for i in range(size):
            for j in range(size):
                distances[i, j] = base[i, j]
            for w in range(len(columns)):
                value = columns[w, i]
                for j in range(size):
                    distances[i, j] += (columns[w, j] - value) ** 2
            for j in range(size):
                distances[i, j] = np.sqrt(distances[i, j])
        form = int(np.intp(STORED))  # A bare constant would compile every routine a second time.
        stolps, _, cluster, _ = covering.cover(distances, form, 0.0, bounds, 0.0)
        stolps = covering.recentre(distances, form, 0.0, bounds, stolps, cluster)
        _, compactness[candidate], similarity[candidate] = covering.quality(
            distances, form, 0.0, bounds, stolps
        )
    return compactness, similarity


@njit(cache=True)
def sums_of_squares(X: Floats, codes: Ints, classes: int) -> tuple[Floats, Floats]:
    """Each feature's sum of squares between and within the classes."""
    size, count = X.shape
    sizes, means = np.zeros(classes), np.zeros((classes, count))
    for i in range(size):
        code = codes[i]
        sizes[code] += 1
        for c in range(count):
            means[code, c] += X[i, c] - X[0, c]  # From the first row, so that a constant gives exact zeros.
    centre, between, within = np.zeros(count), np.zeros(count), np.zeros(count)
    for code in range(len(sizes)):
        for c in range(count):
            centre[c] += means[code, c] / size
            means[code, c] /= max(sizes[code], 1)
    for code in range(len(sizes)):
        for c in range(count):
            between[c] += sizes[code] * (means[code, c] - centre[c]) ** 2
    for i in range(size):
        code = codes[i]
        for c in range(count):
            within[c] += (X[i, c] - X[0, c] - means[code, c]) ** 2
    return between, within


@njit(cache=True)
def _gather(X: Singles, units: Ints, tile: Singles) -> None:
    for w in range(units.shape[1]):
        for i in range(len(X)):
            for c in range(len(units)):
                tile[w, i, c] = X[i, units[c, w]]


@njit(cache=True, fastmath=_FAST, error_model="numpy")
def _mean_root(best: Singles, found: int, lanes: int) -> None:
    """Replace the first slot by the mean square root of the first ``found`` slots."""
    share = np.float32(1 / max(found, 1))
    for c in range(lanes):
        best[c] = np.sqrt(best[c]) * share
    for slot in range(1, found):
        squares = best[slot * BLOCK :]
        for c in range(lanes):
            best[c] += np.sqrt(squares[c]) * share
