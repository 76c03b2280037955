"""Gradient boosting on histograms, stopped where the inner splits' held-out loss stops falling.

scikit-learn's spends a millisecond of Python on each tree and grows one for each class, which is more than a
whole blend may take on a small table. Here one tree answers for all outputs, and grows in one compiled call.
"""

from dataclasses import dataclass
from itertools import count

import numpy as np
from numba import njit
from numpy.typing import NDArray

from intan.arrays import Floats, Ints
from intan.methods.blend.stacking import Member, TrainingSet, Voter
from intan.methods.blend.trees import LEAF, Tree, Trees

Bins = NDArray[np.uint8]  # Rows × columns.

CUT_ROWS = 20_000
LEAST_LEAF = 3
LEAF_PENALTY = 1.0
DRAWN_ROWS = 0.7
PATIENCE = 15
LEAST_GAIN = 3e-4  # In the mean loss.
NO_SPLIT = 255  # Every bin is at most this.


@dataclass(kw_only=True)
class BoostedTrees(Member):
    depth: int
    rate: float
    rounds: int  # The most. ``held_out_scores`` lowers it to the best.
    thorough: bool = False  # Finer bins and a later stop, for a target that can be predicted closely.

    def held_out_scores(self, training: TrainingSet) -> Floats:
        self._bins, self._cuts = binned(training.seen(self.view).astype(np.float32), fine=self.thorough)
        gain, patience = (LEAST_GAIN / 15, 2 * PATIENCE) if self.thorough else (LEAST_GAIN, PATIENCE)
        boosters = [
            self._booster(training, training.sample(train, self.most_rows), held)
            for train, held in training.splits
        ]
        held = np.concatenate([rows for _, rows in training.splits])
        targets, weights = training.targets[held], training.weights[held] / training.weights[held].sum()
        least, best, kept = np.inf, 0, np.empty(0)
        for done in count(1):
            for booster in boosters:
                booster.add_tree()
            scores = np.concatenate([booster.held_out_scores for booster in boosters])
            if (loss := training.loss.losses(scores, targets) @ weights) < least - gain:
                least, best, kept = loss, done, scores
            if done >= min(best + patience, self.rounds):
                break
        self.rounds = best
        return kept[None]

    def refit(self, training: TrainingSet, rows: Ints) -> Voter:
        booster = self._booster(training, rows, rows[:0])
        trees = [self._tree(*booster.add_tree()) for _ in range(self.rounds)]
        trees[0].values[:] += booster.start
        return Trees.of(trees, booster.gains)

    def _booster(self, training: TrainingSet, train: Ints, held: Ints) -> "_Booster":
        bins = self._bins[np.r_[train, held]]
        return _Booster(training, train, bins, np.isfinite(self._cuts).sum(axis=1) + 1, self.depth, self.rate)

    def _tree(self, features: Ints, bins: Ints, values: Floats) -> Tree:
        children = np.arange(1, 2 * (len(features) + len(values)) + 1).reshape(-1, 2)
        cuts = self._cuts[features, bins.clip(max=self._cuts.shape[1] - 1)]
        thresholds = np.r_[cuts, np.zeros(len(values))]
        return Tree(np.r_[features, np.full(len(values), LEAF)], thresholds, children, values)


def binned(X: Floats, *, fine: bool = False) -> tuple[Bins, Floats]:
    """Each value's bin, and for each column the cuts that end its bins, padded with infinity."""
    most = 64 if len(X) < CUT_ROWS and not fine else NO_SPLIT
    ordered = np.sort(X[:: -(-len(X) // CUT_ROWS)].T, axis=1).astype(np.float64)
    bins, cuts = np.empty(X.shape, dtype=np.uint8), np.full((X.shape[1], most), np.inf)
    even = np.linspace(0, ordered.shape[1], most + 1)[1:-1]
    for column, values in enumerate(ordered):
        steps = np.flatnonzero(values[1:] > values[:-1])
        if len(steps) >= most:
            steps = np.unique(steps[steps.searchsorted(even).clip(max=len(steps) - 1)])
        # Not halfway, where a new value often lies and rounding would decide its side.
        cuts[column, : len(steps)] = 0.499 * values[steps] + 0.501 * values[steps + 1]
        bins[:, column] = cuts[column, : len(steps)].searchsorted(X[:, column])
    return bins, cuts


class _Booster:
    """``bins`` has the training rows first. The rest are only scored."""

    def __init__(
        self, training: TrainingSet, train: Ints, bins: Bins, sizes: Ints, depth: int, rate: float
    ) -> None:
        self.targets, self.weights = training.targets[train], training.weights[train]
        self.loss = training.loss
        self.bins, self.sizes, self.depth, self.rate = bins, sizes, depth, rate
        self.start = self.loss.constant(self.targets, self.weights)
        self.scores, self.gains = np.tile(self.start, (len(bins), 1)), np.zeros(len(sizes))
        self.random = np.random.default_rng(training.seed)

    @property
    def held_out_scores(self) -> Floats:
        return self.scores[len(self.targets) :]

    def add_tree(self) -> tuple[Ints, Ints, Floats]:
        """A full tree, level by level: its inner nodes' features and last lower bins, and its leaves."""
        width = len(self.sizes)
        rows = np.flatnonzero(self.random.random(len(self.targets)) < DRAWN_ROWS)
        columns = self.random.permutation(width)[: max(3, min(width // 2, 30 + width // 20))]
        expected, weights = self.loss.expected(self.scores[rows]), self.weights[rows, None]
        pulls = (self.targets[rows] - expected) * weights
        curvatures = self.loss.curvatures(expected) * weights
        mean_curvatures = curvatures @ np.full(pulls.shape[1], 1 / pulls.shape[1])
        sums = np.column_stack([pulls, mean_curvatures, np.ones(len(rows))])
        bounds = np.append(0, self.sizes[columns].cumsum())
        features, bins = _splits(self.bins, rows, columns, bounds, sums, self.depth, self.gains)
        leaves = _add_leaves(self.bins, rows, pulls, curvatures, features, bins, self.rate, self.scores)
        return features, bins, leaves


@njit(cache=True)
def _splits(
    table: Bins, rows: Ints, columns: Ints, bounds: Ints, sums: Floats, depth: int, gains: Floats
) -> tuple[Ints, Ints]:
    """``sums`` has, for each of ``rows``, its pull on each output, its mean curvature, and a 1.

    A histogram has the bins of ``columns`` end to end, between ``bounds``. Only the smaller child's is
    counted, and the larger's is what that leaves of the parent's.
    """
    inner = 2**depth - 1
    features, bins, order = np.zeros(inner, np.intp), np.full(inner, NO_SPLIT, np.intp), np.arange(len(rows))
    histograms, above = np.empty((depth, bounds[-1], sums.shape[1])), np.empty_like(order)
    _cumulate(table, rows, columns, bounds, sums, order, histograms[0])
    waiting = [(0, 0, len(rows))]  # Each node's histogram stands at the node's own place in this stack.
    while waiting:
        node, start, end = waiting.pop()
        top, best = len(waiting), 1e-9
        for at in range(len(columns) if end - start >= 2 * LEAST_LEAF else 0):
            gain, place = _best_cut(histograms[top, bounds[at] : bounds[at + 1]])
            if gain > best * (1 + 1e-9):
                best, features[node], bins[node] = gain, columns[at], place
        gains[features[node]] += best - 1e-9
        if bins[node] == NO_SPLIT or 2 * node + 1 >= inner:
            continue
        middle = start
        for at in range(start, end):  # Without a branch, which the processor could not predict.
            order[middle] = above[at - middle] = order[at]
            middle += table[rows[order[at]], features[node]] <= bins[node]
        for at in range(middle, end):
            order[at] = above[at - middle]
        larger, smaller = (2 * node + 1, start, middle), (2 * node + 2, middle, end)
        if middle - start < end - middle:
            larger, smaller = smaller, larger
        _cumulate(table, rows, columns, bounds, sums, order[smaller[1] : smaller[2]], histograms[top + 1])
        for place in range(bounds[-1]):
            for k in range(sums.shape[1]):
                histograms[top, place, k] -= histograms[top + 1, place, k]
        waiting.append(larger)
        waiting.append(smaller)
    return features, bins


@njit(cache=True)
def _cumulate(
    table: Bins, rows: Ints, columns: Ints, bounds: Ints, sums: Floats, members: Ints, histogram: Floats
) -> None:
    """For each bin, the sums of the members that lie in it or below."""
    histogram.fill(0.0)
    for member in members:
        cells, pull, curvature = table[rows[member]], sums[member, 0], sums[member, 1]
        for at in range(len(columns)):
            place = np.uintp(bounds[at] + cells[np.uintp(columns[at])])  # Unsigned, it needs no check.
            if sums.shape[1] == 3:  # With one output, a loop would cost more than its work.
                histogram[place, 0] += pull
                histogram[place, 1] += curvature
                histogram[place, 2] += 1
            else:
                for k in range(sums.shape[1]):
                    histogram[place, k] += sums[member, k]
    for at in range(len(columns)):
        for below in range(bounds[at], bounds[at + 1] - 1):
            for k in range(sums.shape[1]):
                histogram[below + 1, k] += histogram[below, k]


@njit(cache=True)
def _best_cut(histogram: Floats) -> tuple[float, int]:
    """The largest fall in the loss, and the last bin below that cut."""
    curvature, rows, last = histogram.shape[1] - 2, histogram.shape[1] - 1, len(histogram) - 1
    whole = 0.0
    for k in range(curvature):
        whole += histogram[last, k] ** 2 / (histogram[last, curvature] + LEAF_PENALTY)
    best, cut, before = whole, 0, 0.0
    for place in range(last):
        below = histogram[place, rows]
        if below > before and LEAST_LEAF <= below <= histogram[last, rows] - LEAST_LEAF:
            lower = upper = 0.0
            for k in range(curvature):
                lower += histogram[place, k] ** 2
                upper += (histogram[last, k] - histogram[place, k]) ** 2
            weight = histogram[place, curvature]
            parted = lower / (weight + LEAF_PENALTY) + upper / (
                histogram[last, curvature] - weight + LEAF_PENALTY
            )
            if parted > best:
                best, cut = parted, place
        before = below
    return best - whole, cut


@njit(cache=True)
def _add_leaves(
    table: Bins,
    rows: Ints,
    pulls: Floats,
    curvatures: Floats,
    features: Ints,
    bins: Ints,
    rate: float,
    scores: Floats,
) -> Floats:
    """Each leaf's Newton step, which is also added to the scores of all the table's rows."""
    inner, outputs = len(features), scores.shape[1]
    leaves = np.empty(len(scores), np.intp)
    for row in range(len(scores)):
        node = 0
        while node < inner:
            node = 2 * node + 1 + (table[row, features[node]] > bins[node])
        leaves[row] = node - inner
    values, weights = np.zeros((inner + 1, outputs)), np.full((inner + 1, outputs), LEAF_PENALTY)
    for at in range(len(rows)):
        for k in range(outputs):
            values[leaves[rows[at]], k] += rate * pulls[at, k]
            weights[leaves[rows[at]], k] += curvatures[at, k]
    for leaf in range(inner + 1):
        for k in range(outputs):
            values[leaf, k] /= weights[leaf, k]
    for row in range(len(scores)):
        for k in range(outputs):
            scores[row, k] += values[leaves[row], k]
    return values
