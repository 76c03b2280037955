"""Trees as plain arrays, and the extra trees among the members."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numba import njit
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from intan.arrays import Floats, Ints, Singles
from intan.methods.blend.stacking import Member, TrainingSet, Voter

LEAF = -1
TRIAL_TREES = 100  # Over all the inner splits.
LARGE = 5000  # Rows, from which fewer and quicker trees do.


class Tree(NamedTuple):
    """Nodes from the root. A row goes to the first child if its feature is at most the threshold."""

    features: Ints  # LEAF where a node has no children.
    thresholds: Floats
    children: Ints  # Nodes × 2.
    values: Floats  # Leaves × outputs, in the order of the nodes.


@dataclass(frozen=True)
class Trees:
    """Scores that add up the leaves that a row reaches. A leaf's first child is its place in ``values``."""

    roots: Ints
    features: Ints
    thresholds: Floats
    children: Ints
    values: Singles
    gains: Floats

    @classmethod
    def of(cls, trees: Sequence[Tree], gains: Floats) -> Self:
        sizes = [len(tree.features) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        features, thresholds, children, values = (np.concatenate(parts) for parts in zip(*trees, strict=True))
        children += np.repeat(roots, sizes)[:, None]
        children[features == LEAF] = np.arange(len(values))[:, None]
        return cls(roots, features, thresholds, children, values.astype(np.float32), gains)

    def scores(self, Z: Floats) -> Floats:
        rows = np.ascontiguousarray(Z, dtype=np.float32)
        return _summed(rows, self.roots, self.features, self.thresholds, self.children, self.values)[None]

    def importances(self, variant: int) -> Floats:
        return self.gains


@njit(cache=True)
def _summed(
    X: Singles, roots: Ints, features: Ints, thresholds: Floats, children: Ints, values: Singles
) -> Floats:
    sums = np.zeros((len(X), values.shape[1]))
    for root in roots:
        for row in range(len(X)):
            node = root
            while features[node] != LEAF:
                node = children[node, int(X[row, features[node]] > thresholds[node])]
            for k in range(values.shape[1]):
                sums[row, k] += values[children[node, 0], k]
    return sums


@dataclass
class ExtraTrees(Member):
    """Its scores are the mean targets of the leaves."""

    thinning: int = 3  # A split tries one in so many features.

    def fit(self, training: TrainingSet, rows: Ints) -> Voter:
        return self._grown(training, rows, min(TRIAL_TREES // len(training.splits), 25))

    def refit(self, training: TrainingSet, rows: Ints) -> Voter:
        return self._grown(training, rows, 150 if len(rows) < LARGE else 100)

    def _learner(self, training: TrainingSet) -> tuple[type, NDArray[Any]]:
        return ExtraTreeRegressor, training.targets

    def _grown(self, training: TrainingSet, rows: Ints, count: int) -> Voter:
        X = np.asfortranarray(training.seen(self.view)[rows], dtype=np.float32)
        offered = min(X.shape[1], 60 if len(rows) < LARGE else 18)
        width, random = X.shape[1], np.random.RandomState(training.seed)
        kind, targets = self._learner(training)
        tried = max(int(width**0.5), offered // self.thinning, min(width, 2))
        grower = kind(max_features=tried, random_state=random)
        trees, gains, targets = [], np.zeros(width), np.ascontiguousarray(targets[rows])
        with config_context(skip_parameter_validation=True):  # A forest's checks cost more than a small tree.
            for _ in range(count):
                tree = grower.fit(X, targets, check_input=False).tree_
                leaves = tree.feature < 0
                features = np.where(leaves, LEAF, tree.feature)
                children = np.column_stack([tree.children_left, tree.children_right])
                values = (tree.value[leaves].reshape(leaves.sum(), -1) / count).astype(np.float32)
                trees.append(Tree(features, tree.threshold.copy(), children, values))
                gains += tree.compute_feature_importances(normalize=False)
        return Trees.of(trees, gains.clip(0))
