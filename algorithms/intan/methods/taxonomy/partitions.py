"""FRiS-Tax's search: partitions into each number of taxa, from cells of every size, and what each costs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats, Ints
from intan.methods.clustering.geometry import means
from intan.methods.taxonomy.borders import Borders, judge_borders
from intan.methods.taxonomy.cells import greedy_stolps, refined_cells
from intan.methods.taxonomy.links import Neighbourhood
from intan.methods.taxonomy.merging import merge_cells
from intan.methods.taxonomy.nearest import nearest_two

LADDER_STEP = 0.8
SPARE_TAXA = 12  # How far above the largest number wanted the removal of weak borders starts.
MANY_FEATURES = 11
MEANS_TRIED = 10  # So many of the smallest counts.
MEAN_ROUNDS = 8
CUT_WEIGHT = 2.0
RAGGED_COST = 1.0  # Single objects can always cut a few links fewer than cells do, by a less regular border.


@dataclass(frozen=True)
class Partition:
    borders: Borders
    stolps: Ints | None  # None unless its taxa are unions of cells.
    cost: float


def stolp_limit(size: int, most_taxa: int) -> int:
    return max(2, min(size // 4, max(min(int(3 * size**0.5), 130), 3 * most_taxa)))


def best_partitions(around: Neighbourhood, counts: range) -> list[Partition]:
    """The least doubtful partition into each of ``counts`` taxa."""
    of_cells = dict(zip(counts, _from_cells(around, counts), strict=True))
    rivals: dict[int, list[tuple[Borders, Ints | None]]] = {count: [of_cells[count]] for count in counts}
    for borders in _from_objects(around, counts):
        rivals[borders.count].append((borders, None))
    for borders in _from_means(around, [borders for borders, _ in of_cells.values()]):
        rivals[borders.count].append((borders, None))
    return [_cheapest(rivals[count]) for count in counts]


def _cheapest(rivals: list[tuple[Borders, Ints | None]]) -> Partition:
    least_cut = min(borders.cut for borders, _ in rivals)
    partitions = []
    for borders, stolps in rivals:
        cost = borders.doubt() + CUT_WEIGHT * np.log(borders.cut / least_cut) + RAGGED_COST * (stolps is None)
        partitions.append(Partition(borders, stolps, cost))
    return min(partitions, key=lambda partition: partition.cost)


def _from_cells(around: Neighbourhood, counts: range) -> Iterator[tuple[Borders, Ints]]:
    """For each count, the merging that cuts least, over a ladder of numbers of stolps."""
    limit = max(stolp_limit(len(around.points), counts[-1]), counts[-1])
    order = greedy_stolps(around.points, limit)
    rungs = sorted({max(counts[0], round(limit * LADDER_STEP**step)) for step in range(40)})
    ladder = [refined_cells(around.points, order[:rung]) for rung in rungs]
    merged = [(merge_cells(cells.cell, around), cells.stolps) for cells in ladder]
    for count in counts:
        enough = (pair for pair in merged if pair[0].cells >= count)
        hierarchy, stolps = min(enough, key=lambda pair: pair[0].cuts[count])
        yield judge_borders(hierarchy.labels(count), around), stolps


def _from_objects(around: Neighbourhood, counts: range) -> Iterator[Borders]:
    """With every object a cell, which follows curves too long for the stolps to trace."""
    size = len(around.points)
    hierarchy = merge_cells(np.arange(size), around)
    mended: list[Borders] = []
    for count in range(min(counts[-1] + SPARE_TAXA, max(size // 4, counts[-1])), counts[0] - 1, -1):
        level = [judge_borders(hierarchy.labels(count), around), *mended]
        if count in counts:
            yield from level
        # The merging sees only near links, so it may jump a lane before it mends a chance break in a curve.
        best = min(level, key=Borders.doubt)
        mended = [judge_borders(best.without_weakest(), around)] if len(best.pairs) else []


def _from_means(around: Neighbourhood, starts: list[Borders]) -> Iterator[Borders]:
    """Among many features any one object is a poor centre, so also try moving objects to the nearest mean."""
    if around.points.shape[1] < MANY_FEATURES:
        return
    for start in starts[:MEANS_TRIED]:
        labels = start.labels
        for _ in range(MEAN_ROUNDS):
            moved = nearest_two(around.points, means(around.points, labels))[0]
            if np.array_equal(moved, labels) or len(np.unique(moved)) < start.count:
                break
            labels = moved
        yield judge_borders(labels, around)


def guarding_stolps(points: Floats, labels: Ints) -> Ints:
    """A few objects such that every object is nearest to one of its own taxon."""
    stolps = greedy_stolps(points, stolp_limit(len(points), 0))
    while True:
        cell, distances, _ = nearest_two(points, points[stolps])
        strays = np.setdiff1d(np.flatnonzero(labels[stolps][cell] != labels), stolps)
        if not strays.size:
            return stolps
        strays = strays[np.argsort(-distances[strays], kind="stable")]
        _, farthest = np.unique(cell[strays], return_index=True)
        stolps = np.concatenate([stolps, strays[farthest]])
