"""Whether the density really falls between two sets of rows: in a valley, or along a lane.

Either test gives a *margin*: by how many standard deviations of the counting noise the fall exceeds what a
search for the best cut reaches in tables without groups. docs/clustering.md says how those were measured.
"""

from collections.abc import Iterator

import numpy as np

from intan.arrays import Floats, Mask
from intan.methods.clustering.genie import genie_merges
from intan.methods.taxonomy.gaussians import Gaussians, Valley, valley_along
from intan.methods.taxonomy.links import WIDE, Neighbourhood
from intan.methods.taxonomy.merging import Hierarchy, merge_cells
from intan.methods.taxonomy.partitions import GINI
from intan.methods.threads import nearest_neighbours

CHANCE_VALLEY = 3.0
CHANCE_VALLEY_OF_UNLIKE = 2.4
UNLIKE = 0.25  # The gain in log-likelihood per row.
CHANCE_LANES = {(3, 12): 4.0, (5, 20): 4.1, (8, 32): 4.9, (10, 40): 5.4}  # By near and wide neighbours.
EVEN = 0.55  # Rows whose spacing varies less than this share of chance's were laid out, not drawn.
FLAT = 2.5  # The intrinsic dimension below which rows may follow a curve or a sheet.
ROWS_PER_AXIS = 25


class SeparationTests:
    """The rows must be distinct and shuffled."""

    def __init__(self, around: Neighbourhood, least_size: int) -> None:
        self.around, self.least_size, self.clouds = around, least_size, Gaussians(around.points)
        self.distances, self.neighbours = nearest_neighbours(around.points, WIDE)
        self.noise = _counting_noise(self.distances)

    def valley(self, one: Mask, other: Mask) -> float:
        """The count of rows falls along the discriminant."""
        valley = self.clouds.valley(one, other)
        fall = 0.0 if self._bent(valley, one, other) else valley.significance / self.noise
        return fall - (CHANCE_VALLEY_OF_UNLIKE if self._unlike(one, other) else CHANCE_VALLEY)

    def lane(self, one: Mask, other: Mask) -> float:
        """Far fewer near neighbours lie across the border than the number of wide ones would suggest."""
        across = (one[:, None] & other[self.neighbours]) | (other[:, None] & one[self.neighbours])
        crossing, power = across.sum(axis=0).cumsum(), 1 + 1 / min(self.around.dimension, 2)
        margins = [
            (np.sqrt(crossing[wide - 1] * (near / wide) ** power) - np.sqrt(crossing[near - 1])) / self.noise
            - chance
            for (near, wide), chance in CHANCE_LANES.items()
            if wide <= 0.6 * min(one.sum(), other.sum())  # Or they would have to cross.
        ]
        return float(max(margins, default=-np.inf)) - 0.55 * max(np.log(len(one) / 100), 0)

    def best_cut(self) -> tuple[float, Mask]:
        """The widest margin among many cuts of the table in two, and that cut."""
        found = [(self.lane(side, ~side), side) for side in self._sizeable(self._curved_cuts())]
        found += [(self.valley(side, ~side), side) for side in self._sizeable(self._straight_cuts())]
        return max(found, key=lambda pair: pair[0], default=(-np.inf, np.ones(len(self.distances), bool)))

    def _sizeable(self, cuts: Iterator[Mask]) -> list[Mask]:
        distinct = {(side ^ side[0]).tobytes(): side for side in cuts}.values()
        return [side for side in distinct if self.least_size <= side.sum() <= len(side) - self.least_size]

    def _curved_cuts(self) -> Iterator[Mask]:
        rows = np.arange(len(self.distances))
        genie = Hierarchy(rows, genie_merges(self.around.tree, GINI), np.empty(0))
        for hierarchy in (merge_cells(rows, self.around), genie):
            for count in (2, 3, 4):
                labels = hierarchy.labels(count)
                yield from (labels == label for label in range(count))

    def _straight_cuts(self) -> Iterator[Mask]:
        """Two Gaussian clouds in a few principal axes, started from the halves along the leading ones."""
        rows, columns = self.around.points.shape
        for axes in sorted({min(axes, columns, max(2, rows // ROWS_PER_AXIS)) for axes in (2, 5, 10)}):
            clouds = Gaussians(self.around.points, axes)
            for axis in clouds.points.T[-3:]:
                labels = (axis > np.median(axis)).astype(np.intp)
                yield clouds.refitted(labels, shared=True) == 1

    def _unlike(self, one: Mask, other: Mask) -> bool:
        """Whether two clouds in many dimensions fit far better than one, as halves of a box never do."""
        if self.around.dimension < 4 or min(one.sum(), other.sum()) < 30:
            return False
        rest = (~(one | other)).astype(np.intp)
        gain = self.clouds.misfit(rest) - self.clouds.misfit(2 * rest + other)
        return bool(gain > UNLIKE * (one | other).sum())

    def _bent(self, valley: Valley, one: Mask, other: Mask) -> bool:
        """From the side a ring has a valley too; but there all its rows lie off the line of sight."""
        if self.around.dimension >= FLAT or self.around.points.shape[1] == 1:
            return False
        points = self.around.points[one | other] - self.around.points[one].mean(axis=0)
        axis = points[other[one | other]].mean(axis=0)
        aside = np.linalg.norm(points - np.outer(points @ axis, axis) / (axis @ axis + 1e-300), axis=1)
        bottom = np.argsort(np.abs(valley.places))[: max(8, np.count_nonzero(np.abs(valley.places) < 0.1))]
        return bool(np.quantile(aside[bottom], 0.2) > aside.mean())


def column_cut(points: Floats, least_size: int) -> tuple[float, int, Mask]:
    """The widest margin of a valley in one column, which idle ones would hide; that column; and the cut."""
    rows, columns = points.shape
    ordered, sizes = np.sort(points, axis=0), np.arange(1, rows)[:, None]
    explained = (ordered - ordered.mean(axis=0)).cumsum(axis=0)[:-1] ** 2 / (sizes * (rows - sizes))
    last = explained[least_size - 1 : rows - least_size].argmax(axis=0) + least_size - 1
    sides = points > ordered[last, np.arange(columns)]
    falls = [valley_along(column, side).significance for column, side in zip(points.T, sides.T, strict=True)]
    best = int(np.argmax(falls))
    return falls[best] - CHANCE_VALLEY - 0.2 * np.log(columns), best, sides[:, best]


def _counting_noise(distances: Floats) -> float:
    """1 for rows drawn at random. Counts of evenly spaced rows vary less, so a shallower fall is real."""
    near = np.maximum(distances[:, :8], 1e-15)
    spans, steps = np.log(near[:, -1] / near[:, 0]), 1 / np.arange(1, near.shape[1])
    variation = spans.var() / spans.mean() ** 2 / ((steps**2).sum() / steps.sum() ** 2)
    return float(np.sqrt(max(variation, 0.2))) if variation < EVEN and len(near) >= 100 else 1.0
