"""FRiS-Tax's search: partitions into each number of taxa, from cells of every size, and what each costs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics.cluster import contingency_matrix

from intan.arrays import Floats, Ints
from intan.methods.clustering.genie import genie_merges
from intan.methods.clustering.geometry import means, renumbered
from intan.methods.taxonomy.borders import Borders, judge_borders
from intan.methods.taxonomy.cells import greedy_stolps, refined_cells
from intan.methods.taxonomy.gaussians import MOST_ROWS, Gaussians
from intan.methods.taxonomy.links import Neighbourhood
from intan.methods.taxonomy.merging import Hierarchy, merge_cells
from intan.methods.taxonomy.nearest import nearest_two

LADDER_STEP = 0.8
SPARE_TAXA = 12  # How far above the largest number wanted the removal of weak borders starts.
GINI = 0.3
MOST_OF_GENIE = 12
NOISY = 0.1  # The share of the objects, the sparsest, that may be noise.
PATIENCE = 4  # Gaussians are tried for so many taxa, and a fifth, beyond their likeliest number so far.
MOST_FREE_SHAPES = 10
NESTED = 0.9
CLOUDY = 3
FAIR_VALLEY = 2.3  # In standard deviations of the counting noise.
MEAN_ROUNDS = 8
MANY_FEATURES = 11
MEANS_TRIED = 10  # So many of the smallest counts.


@dataclass
class Partition:
    borders: Borders
    stolps: Ints | None  # None unless its taxa are unions of cells.
    misfit: float = 0.0  # As Gaussian clouds, where that was measured.
    cost: float = 0.0

    def described(self, points: Floats) -> Ints:
        """Its stolps."""
        return guarding_stolps(points, self.borders.labels) if self.stolps is None else self.stolps


def stolp_limit(size: int, most_taxa: int) -> int:
    return max(2, min(size // 4, max(min(int(3 * size**0.5), 130), 3 * most_taxa)))


def best_partitions(
    around: Neighbourhood, clouds: Gaussians, counts: range
) -> tuple[list[Partition], Partition]:
    """The least doubtful partition into each of ``counts`` taxa, and the likeliest as Gaussian clouds."""
    rivals: dict[int, list[Partition]] = {count: [] for count in counts}

    def enter(borders: Borders, stolps: Ints | None = None) -> None:
        if not any(other.borders.cut == borders.cut for other in rivals[borders.count]):
            rivals[borders.count].append(Partition(borders, stolps))

    for borders, stolps in _from_cells(around, counts):
        enter(borders, stolps)
    for borders in _from_objects(around, counts):
        enter(borders)
    genie = Hierarchy(np.arange(len(around.points)), genie_merges(around.tree, GINI), np.empty(0))
    likeliest = rivals[counts[0]][0]
    anchors = _anchors(around)
    for count, entered in rivals.items():
        in_doubt = all(len(each.borders.pairs) for each in entered)  # Or no link joins any two taxa.
        if in_doubt and (count <= MOST_OF_GENIE or len(counts) == 1):
            labels = genie.labels(count)
            enter(chained := judge_borders(labels, around))
            if len(np.unique(labels[anchors])) == count:
                tidied = judge_borders(labels[anchors], around)
                entered.append(Partition(replace(tidied, cut=chained.cut), None))
        if count <= likeliest.borders.count * 1.1 + PATIENCE:
            for labels in _from_clouds(around, clouds, entered) if in_doubt else ():
                if len(np.unique(labels)) == count:
                    enter(judge_borders(labels, around))
            likeliest = _likeliest([likeliest, *entered], clouds)
    return [_cheapest(entered) for entered in rivals.values()], likeliest


def _anchors(around: Neighbourhood) -> Ints:
    """Each object itself or, if it may be noise, the nearest that is not.

    Links wander through noise, so a border drawn by them hugs one taxon and hides the valley between the two.
    """
    anchors = np.arange(len(around.points))
    sparse = around.sparseness > np.quantile(around.sparseness, 1 - NOISY)
    anchors[sparse] = anchors[~sparse][nearest_two(around.points[sparse], around.points[~sparse])[0]]
    return anchors


def _cheapest(rivals: list[Partition]) -> Partition:
    least_cut, likeliest = min(each.borders.cut for each in rivals), min(rivals, key=lambda each: each.misfit)
    # If the likeliest cuts through much or is far more doubtful, the taxa are no Gaussian clouds at all.
    cloudy = likeliest.borders.cut < CLOUDY * least_cut
    cloudy &= likeliest.borders.doubt() < 8 + min(each.borders.doubt() for each in rivals)
    for each in rivals:
        excess = np.log(each.borders.cut / least_cut)
        unlikely = min(np.log1p((each.misfit - likeliest.misfit) / 5), 2) if cloudy else 0
        # Single objects can always cut a few links fewer than cells do, by a less regular border.
        each.cost = (
            each.borders.doubt() + 2 * excess + 3 * excess**2 + 1.5 * (unlikely + (each.stolps is None))
        )
    return min(rivals, key=lambda partition: partition.cost)


def partitions_by_links(around: Neighbourhood, counts: range) -> list[Partition]:
    """The narrower search, which has neither Genie's partitions nor clouds of any shape but round."""
    rivals = {each[0].count: [Partition(*each)] for each in _from_cells(around, counts)}
    for borders in _from_objects(around, counts):
        rivals[borders.count].append(Partition(borders, None))
    for count in counts[:MEANS_TRIED] if around.points.shape[1] >= MANY_FEATURES else ():
        labels = _moved_to_means(around.points, rivals[count][0].borders.labels)
        rivals[count].append(Partition(judge_borders(labels, around), None))
    for entered in rivals.values():
        least_cut = min(each.borders.cut for each in entered)
        for each in entered:
            each.cost = (
                each.borders.doubt() + 2 * np.log(each.borders.cut / least_cut) + (each.stolps is None)
            )
    return [min(entered, key=lambda partition: partition.cost) for entered in rivals.values()]


def _moved_to_means(points: Floats, labels: Ints) -> Ints:
    for _ in range(MEAN_ROUNDS):
        moved = nearest_two(points, means(points, labels))[0]
        if np.array_equal(moved, labels) or len(np.unique(moved)) <= labels.max():
            break
        labels = moved
    return labels


def divides_further(likeliest: Borders, chosen: Borders, clouds: Gaussians) -> bool:
    """Whether the Gaussian clouds only split chosen taxa, and mostly along valleys."""
    shared = contingency_matrix(likeliest.labels, chosen.labels)
    parent = shared.argmax(axis=1)
    new = likeliest.pairs[parent[likeliest.pairs[:, 0]] == parent[likeliest.pairs[:, 1]]]
    if likeliest.count <= chosen.count or not len(new) or shared.max(axis=1).sum() < NESTED * shared.sum():
        return False
    weakest = np.full(likeliest.count, np.inf)
    np.minimum.at(
        weakest,
        new,
        [[clouds.valley(likeliest.labels == a, likeliest.labels == b).significance] for a, b in new],
    )
    return bool(np.median(weakest[np.unique(new)]) > FAIR_VALLEY)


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


def _from_clouds(around: Neighbourhood, clouds: Gaussians, entered: list[Partition]) -> Iterator[Ints]:
    """Round clouds, then those of one shape and of any, each refitted from the likeliest partition so far."""
    sample = around.points[:MOST_ROWS]
    centres = means(sample, _moved_to_means(sample, renumbered(entered[0].borders.labels[:MOST_ROWS])))
    yield nearest_two(around.points, centres)[0]
    yield clouds.refitted(_likeliest(entered, clouds).borders.labels, shared=True)
    if entered[0].borders.count <= MOST_FREE_SHAPES:
        yield clouds.refitted(_likeliest(entered, clouds).borders.labels, shared=False)


def _likeliest(partitions: list[Partition], clouds: Gaussians) -> Partition:
    for each in partitions:
        each.misfit = each.misfit or clouds.misfit(each.borders.labels)
    return min(partitions, key=lambda partition: partition.misfit)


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
