"""The original FRiS-Class: join two cells if their closest pair across the border is as close as any."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from intan.arrays import Floats, Ints
from intan.methods.taxonomy.cells import Cells, greedy_stolps, refined_cells
from intan.methods.taxonomy.nearest import nearest_and_rival, nearest_two, similarity

ZONE_SIMILARITY = 0.3
ALPHA = 1.5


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
            partner, gaps, _ = nearest_two(points[ours], points[theirs])
            closest = gaps.argmin()
            low, high = sorted((to_cell_mate(ours[closest]), to_cell_mate(theirs[partner[closest]])))
            joined[a, b] = high < ALPHA * low and gaps[closest] < ALPHA * (low + high) / 2
    return connected_components(joined, directed=False)[1].astype(np.intp)
