"""FRiS-Class: join cells by the fall in density at their border or, as first published, by their zones."""

import heapq
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from intan.arrays import Floats, Ints
from intan.methods.clustering.geometry import renumbered
from intan.methods.taxonomy.cells import Cells, greedy_stolps, refined_cells
from intan.methods.taxonomy.links import Neighbourhood
from intan.methods.taxonomy.nearest import nearest_and_rival, nearest_two, similarity

ZONE_SIMILARITY = 0.3
ALPHA = 1.5


@dataclass(frozen=True)
class Hierarchy:
    """Every level of the merging."""

    cell: Ints
    merges: Ints  # Pairs (kept, absorbed).
    cuts: Floats  # By number of taxa: the sum over them of (links leaving + 1) / size.

    @property
    def cells(self) -> int:
        return len(self.merges) + 1

    def labels(self, count: int) -> Ints:
        """Each object's taxon when ``count`` taxa are left."""
        owner = np.arange(self.cells)
        kept, absorbed = self.merges[: self.cells - count].T
        owner[absorbed] = kept
        while not np.array_equal(owner, higher := owner[owner]):
            owner = higher
        return renumbered(owner)[self.cell]


def merge_cells(cell: Ints, around: Neighbourhood) -> Hierarchy:
    count, links = int(cell.max()) + 1, around.near
    crossing = np.flatnonzero(cell[links.first] != cell[links.second])
    first, second, weight = links.first[crossing], links.second[crossing], links.weight[crossing]
    low, high = np.minimum(cell[first], cell[second]), np.maximum(cell[first], cell[second])
    pairs, border = np.unique(low * count + high, return_inverse=True)

    def sums(groups: Ints, values: Floats | None) -> Floats:
        return np.bincount(groups, values).astype(np.float64)

    merges, cuts = _merge(
        np.column_stack(np.divmod(pairs, count)).ravel(),
        sums(border, weight),
        sums(border, weight * (around.sparseness[first] + around.sparseness[second]) / 2),
        sums(cell, None),
        sums(cell, around.sparseness),
    )
    return Hierarchy(cell, merges, cuts.round(9))  # Rounded, so that equal partitions tie.


@njit(cache=True)
def _reluctance(a: int, b: int, weight: float, sparse: float, size: Floats, inner: Floats) -> float:
    own, other = inner[a] / size[a], inner[b] / size[b]
    firmness = np.log(weight / min(size[a], size[b]) / np.sqrt(max(size[a], size[b])))
    return 2 * (sparse / weight - max(own, other)) + abs(own - other) - firmness


@njit(cache=True)
def _merge(ends: Ints, weight: Floats, sparse: Floats, size: Floats, inner: Floats) -> tuple[Ints, Floats]:
    """Border e joins the taxa ``ends[2e]`` and ``ends[2e + 1]``. Each taxon has a linked list of ends."""
    count = len(size)
    head, following, leaving = np.full(count, -1), np.empty(len(ends), dtype=np.intp), np.zeros(count)
    for end in range(len(ends)):
        following[end], head[ends[end]] = head[ends[end]], end
        leaving[ends[end]] += weight[end // 2]
    current = np.empty(len(weight))
    for e in range(len(weight)):
        current[e] = _reluctance(ends[2 * e], ends[2 * e + 1], weight[e], sparse[e], size, inner)
    queue = [(current[e], e) for e in range(len(weight))]
    heapq.heapify(queue)

    merges, cuts = np.empty((count - 1, 2), dtype=np.intp), np.zeros(count + 1)
    cuts[count] = ((leaving + 1) / size).sum()
    border_with = np.full(count, -1)
    for step in range(count - 1):
        kept = absorbed = -1
        while queue and kept < 0:
            reluctance, e = heapq.heappop(queue)
            if weight[e] > 0 and reluctance == current[e]:
                kept, absorbed, weight[e] = ends[2 * e], ends[2 * e + 1], 0.0
        if kept < 0:  # No links are left: join the two smallest.
            absorbed = int(np.argmin(size))
            held, size[absorbed] = size[absorbed], np.inf
            kept, size[absorbed] = int(np.argmin(size)), held
        merges[step, 0], merges[step, 1] = kept, absorbed
        cut = cuts[count - step] - (leaving[kept] + 1) / size[kept] - (leaving[absorbed] + 1) / size[absorbed]
        size[kept] += size[absorbed]
        inner[kept] += inner[absorbed]
        size[absorbed] = np.inf

        lists, head[kept], leaving[kept] = (head[kept], head[absorbed]), -1, 0.0
        for end in lists:
            while end >= 0:
                e, other, later = end // 2, ends[end ^ 1], following[end]
                leaving[kept] += weight[e]
                if weight[e] > 0 and border_with[other] >= 0:
                    weight[border_with[other]] += weight[e]
                    sparse[border_with[other]] += sparse[e]
                    weight[e] = 0.0
                elif weight[e] > 0:
                    border_with[other], ends[end], following[end], head[kept] = e, kept, head[kept], end
                end = later
        end = head[kept]
        while end >= 0:
            e, other = end // 2, ends[end ^ 1]
            current[e], border_with[other] = _reluctance(kept, other, weight[e], sparse[e], size, inner), -1
            heapq.heappush(queue, (current[e], e))
            end = following[end]
        cuts[count - step - 1] = cut + (leaving[kept] + 1) / size[kept]
    return merges, cuts


def taxa_by_zones(points: Floats, n_clusters: int | None, most_stolps: int) -> tuple[Ints, Ints]:
    """Stolps and the objects' taxa, from the cells whose taxa are nearest in number and most compact."""
    order = greedy_stolps(points, most_stolps)
    trials = []
    for count in range(2, most_stolps + 1):
        cells = refined_cells(points, order[:count])
        taxa = join_cells(points, cells)
        _, own, rival = nearest_and_rival(points, points[cells.stolps], taxa)
        found = taxa.max() + 1
        compactness = similarity(own, rival).mean() if found > 1 else 0.0
        trials.append((abs(found - (n_clusters or found)), -compactness, cells.stolps, taxa[cells.cell]))
    return min(trials, key=lambda trial: trial[:2])[2:]


def join_cells(points: Floats, cells: Cells) -> Ints:
    """Each cell's taxon."""
    distances = cdist(points, points[cells.stolps])
    between, rows = distances[cells.stolps], np.arange(len(points))
    own = distances[rows, cells.cell]
    distances[rows, cells.cell] = np.inf
    rival = distances.argmin(axis=1)
    zone = np.flatnonzero((cells.similarities < ZONE_SIMILARITY) & (own < between[cells.cell, rival]))

    def to_cell_mate(row: int) -> float:
        return nearest_two(points[[row]], points[cells.cell == cells.cell[row]])[2][0]

    joined = np.zeros(between.shape, dtype=bool)
    for a, b in set(zip(cells.cell[zone], rival[zone], strict=True)):
        ours = zone[(cells.cell[zone] == a) & (rival[zone] == b)]
        theirs = zone[(cells.cell[zone] == b) & (rival[zone] == a)]
        if a < b and theirs.size:
            partner, apart, _ = nearest_two(points[ours], points[theirs])
            closest = apart.argmin()
            low, high = sorted((to_cell_mate(ours[closest]), to_cell_mate(theirs[partner[closest]])))
            joined[a, b] = high < ALPHA * low and apart[closest] < ALPHA * (low + high) / 2
    return connected_components(joined, directed=False)[1].astype(np.intp)
