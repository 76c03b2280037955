"""FRiS-Class: join the cells whose common border shows the least fall in density."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from algorithms.arrays import Floats, Ints
from algorithms.taxonomy.links import Links


@dataclass(frozen=True)
class Hierarchy:
    """Every level of the merging. Costs are indexed by the number of taxa."""

    merges: Ints  # Pairs (kept, absorbed).
    cut: Floats
    border: Floats

    def taxa(self, count: int) -> Ints:
        """Each cell's taxon when ``count`` taxa are left."""
        taxon = np.arange(len(self.merges) + 1)
        for kept, absorbed in self.merges[: len(taxon) - count][::-1]:
            taxon[absorbed] = taxon[kept]
        return np.unique(taxon, return_inverse=True)[1]


def merge_cells(cell: Ints, links: Links) -> Hierarchy:
    count = int(cell.max()) + 1
    crossing = cell[links.first] != cell[links.second]
    first, second, weight = links.first[crossing], links.second[crossing], links.weight[crossing]
    pair = cell[first] * count + cell[second]

    def table(values: Floats) -> Floats:
        half = np.bincount(pair, values, count * count).reshape(count, count).astype(np.float64)
        return half + half.T

    sparse = table(weight * (links.sparseness[first] + links.sparseness[second]) / 2)
    sizes = np.bincount(cell).astype(np.float64)
    inner = np.bincount(cell, links.sparseness).astype(np.float64)
    return Hierarchy(*_merge(sizes, inner, table(weight), sparse))


@njit(cache=True)
def _merge(size: Floats, inner: Floats, weight: Floats, sparse: Floats) -> tuple[Ints, Floats, Floats]:
    count = len(size)
    merges = np.empty((count - 1, 2), dtype=np.intp)
    cut, border = np.zeros(count + 1), np.zeros(count + 1)
    for left in range(count, 1, -1):
        best, kept, absorbed = -np.inf, 0, 0
        for a in range(count):
            if size[a] == 0:
                continue
            leaving, own = weight[a].sum(), inner[a] / size[a]
            cut[left] += (leaving + 1) / size[a]
            if leaving > 0:
                border[left] += leaving * np.exp(-4 * (sparse[a].sum() / leaving - own))
            for b in range(a):
                if size[b] == 0:
                    continue
                score = -1e6 - size[a] - size[b]
                if weight[a, b] > 0:
                    other = inner[b] / size[b]
                    score = np.log(weight[a, b] / min(size[a], size[b]) / np.sqrt(max(size[a], size[b])))
                    score -= 2 * (sparse[a, b] / weight[a, b] - max(own, other)) + abs(own - other)
                if score > best:
                    best, kept, absorbed = score, b, a
        merges[count - left, 0], merges[count - left, 1] = kept, absorbed
        for table in (weight, sparse):
            for other_taxon in range(count):
                table[kept, other_taxon] += table[absorbed, other_taxon]
                table[other_taxon, kept] = table[kept, other_taxon]
                table[absorbed, other_taxon] = table[other_taxon, absorbed] = 0.0
            table[kept, kept] = table[kept, absorbed] = table[absorbed, kept] = 0.0
        size[kept], inner[kept], size[absorbed] = (
            size[kept] + size[absorbed],
            inner[kept] + inner[absorbed],
            0,
        )
    return merges, cut, border
