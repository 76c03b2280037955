"""How much the borders of a partition look real."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import csc_array

from intan.arrays import Floats, Ints
from intan.methods.taxonomy.gaussians import lower_peaks
from intan.methods.taxonomy.links import Links, Neighbourhood

# Two taxa are projected on the line through their means, which stand at 0 and 1, and counted in bins.
BINS, BIN_WIDTH = np.linspace(-0.5, 1.5, 81, retstep=True)
SMOOTHING = np.exp(-0.5 * ((BINS[:, None] - np.linspace(-0.1, 1.1, 25)) / 0.08) ** 2)


@dataclass(frozen=True)
class Borders:
    """One item for each pair of taxa that wide links join. Other pairs are apart beyond doubt."""

    labels: Ints
    pairs: Ints  # Shape (n_borders, 2).
    evidence: Floats  # Above about -3, a border is more likely real than not.
    significance: Floats  # How far the valley between the two lies beyond counting noise.
    cut: float  # The sum over taxa of (near links leaving + 1) / size.

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    def doubt(self) -> float:
        """Every taxon is as doubtful as its weakest border."""
        weakest = np.full(self.count, np.inf)
        np.minimum.at(weakest, self.pairs, self.evidence[:, None])
        return float(np.logaddexp(0, -weakest).sum())

    def without_weakest(self) -> Ints:
        """The labels once the weakest border is gone."""
        kept, absorbed = self.pairs[self.evidence.argmin()]
        return np.where(self.labels == absorbed, kept, self.labels - (self.labels > absorbed))


def judge_borders(labels: Ints, around: Neighbourhood) -> Borders:
    sizes = np.bincount(labels)

    def tables(links: Links) -> tuple[Floats, Floats]:
        return _crossing(labels, len(sizes), links.first, links.second, links.weight, around.sparseness)

    (near, near_sparse), (middle, _), (wide, wide_sparse) = map(
        tables, (around.near, around.middle, around.wide)
    )
    cut = float(((near.sum(axis=0) + near.sum(axis=1) + 1) / sizes).sum())
    pairs = np.ascontiguousarray(np.argwhere(wide > 0))  # One layout, so that the kernel is compiled once.
    at = tuple(pairs.T)
    inside = np.bincount(labels, around.sparseness) / sizes
    on_border = (near_sparse[at] + 0.01 * wide_sparse[at]) / (near[at] + 0.01 * wide[at])
    fall = np.clip(on_border - inside[pairs].max(axis=1), -2, 2)
    depth, significance = _valleys(labels, pairs, around)
    (smaller, larger), dimension = np.sort(sizes[pairs], axis=1).T, around.dimension
    sure = np.minimum(significance, 5)

    # Three kinds of separation; any one will do. See docs/methods/taxonomy.md on the weights.
    # A lane: few links between two sizeable taxa of any shape.
    lane = -7.2 - 2.1 * np.log(middle[at] + 0.03) + 2.8 * fall / dimension + 6 * depth - 2.6 * sure
    lane += (7.4 - 1.3 / dimension) * np.log(smaller) - 1.8 * np.log(larger) - 3.55 * np.log(len(labels))
    # A neck: even the wide links are few, however small the taxa are beside the table.
    neck = -5.6 - 4 * np.log(wide[at] + 0.1) + 1.9 * depth - 40 / smaller
    # A valley: the taxa overlap along a broad front, but the density there falls beyond doubt.
    valley = -12.2 + 2.1 * np.log(np.minimum(near[at] + 0.01, 10)) + 1.8 * sure + 3.8 * fall
    return Borders(labels, pairs, np.logaddexp.reduce([lane, neck, valley]), significance, cut)


def _valleys(labels: Ints, pairs: Ints, around: Neighbourhood) -> tuple[Floats, Floats]:
    """How far the smoothed count falls between each pair's two peaks: in logarithms, and in square roots."""
    sizes = np.bincount(labels, around.copies).astype(np.float64)
    by_taxon = csc_array((around.copies, labels, np.arange(len(labels) + 1)), (len(sizes), len(labels)))
    centres = by_taxon @ around.points / sizes[:, None]
    members = np.argsort(labels.astype(np.int16), kind="stable")
    starts = np.concatenate([[0], np.cumsum(np.bincount(labels))])
    products, between = centres @ around.points.T, centres @ centres.T
    copies, grain, squares = around.copies, around.grain, around.squares
    counts = _projected(pairs, members, starts, copies, grain, sizes, squares, products, between) @ SMOOTHING
    peaks = lower_peaks(counts)
    return np.log((peaks + 0.5) / (counts + 0.5)).max(axis=1), (np.sqrt(peaks) - np.sqrt(counts)).max(axis=1)


@njit(cache=True)
def _crossing(
    labels: Ints, count: int, first: Ints, second: Ints, weight: Floats, sparseness: Floats
) -> tuple[Floats, Floats]:
    """Above the diagonal: the links between two taxa, and the same weighted by their sparseness."""
    total, sparse = np.zeros((count, count)), np.zeros((count, count))
    for link in range(len(weight)):
        a, b = labels[first[link]], labels[second[link]]
        if a != b:
            total[min(a, b), max(a, b)] += weight[link]
            sparse[min(a, b), max(a, b)] += (
                weight[link] * (sparseness[first[link]] + sparseness[second[link]]) / 2
            )
    return total, sparse


@njit(cache=True)
def _projected(
    pairs: Ints,
    members: Ints,
    starts: Ints,
    copies: Floats,
    grain: Floats,
    sizes: Floats,
    squares: Floats,
    products: Floats,
    between: Floats,
) -> Floats:
    """Counts in ``BINS``, from the scalar products of means with objects and with each other."""
    counts, last = np.zeros((len(pairs), len(BINS))), len(BINS) - 1
    for pair in range(len(pairs)):
        for side in range(2):
            own, other = pairs[pair, side], pairs[pair, 1 - side]
            length = between[own, own] - 2 * between[own, other] + between[other, other]
            if length <= 0:
                continue
            for i in members[starts[own] : starts[own + 1]]:
                along = products[other, i] - products[own, i] - between[own, other] + between[own, own]
                if sizes[own] >= 2:
                    # An object pulls its own mean closer; in many dimensions that alone digs a valley.
                    to_mean = squares[i] - 2 * products[own, i] + between[own, own]
                    along += to_mean / (sizes[own] - 1)
                middle = (along / length - BINS[0]) / BIN_WIDTH + 0.5
                half = max(grain[i] / np.sqrt(length) / BIN_WIDTH / 2, 1e-6)
                low, high = middle - half, middle + half
                if high > 0 and low < last + 1:
                    for place in range(int(max(low, 0)), int(min(high, last)) + 1):
                        share = (min(high, place + 1) - max(low, place)) / (2 * half)
                        counts[pair, last - place if side else place] += share * copies[i]
    return counts
