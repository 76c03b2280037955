"""The hierarchical forms of NatClass and FRiS-SDX: every split has features of its own."""

from dataclasses import dataclass

import numpy as np

from intan.arrays import Floats, Ints
from intan.methods.explanations import Explanation, Tree, TreeNode
from intan.methods.taxonomy.natural import (
    Split,
    SubspaceClusterer,
    mean_similarity,
    split_by_means,
    split_by_stolps,
)
from intan.methods.taxonomy.nearest import nearest_two

LEAST_LEAF = 10
MOST_LEAVES = 40
CHILDREN = (2, 3)


@dataclass
class Node:
    parent: int
    rows: Ints
    prototype: Floats
    stolps: Ints  # The prototype's row, if it is an object.
    features: tuple[int, ...] = ()  # Empty in a leaf.

    def children(self, position: int, split: Split) -> list["Node"]:
        return [
            Node(position, self.rows[split.labels == at], prototype, self.rows[split.stolps[at : at + 1]])
            for at, prototype in enumerate(split.prototypes)
        ]


class SubspaceTree(SubspaceClusterer):
    """Splits whichever leaf most raises the objects' mean similarity to their leaves, in all features.

    An object descends to the nearest prototype in each node's features; its confidence is that of its least
    certain step. A leaf holds at least ten objects.
    """

    def explain(self) -> list[Explanation]:
        labels = {int(node): label for label, node in enumerate(self._leaves())}
        sizes = np.bincount(self._leaves()[self.labels_], minlength=len(self.parents_))
        for node in range(len(sizes) - 1, 0, -1):
            sizes[self.parents_[node]] += sizes[node]
        nodes = [
            TreeNode(
                parent, int(sizes[node]), features=tuple(self.node_features_[node]), label=labels.get(node)
            )
            for node, parent in enumerate(self.parents_.tolist())
        ]
        return [Tree(nodes), *super().explain()]

    def _describe(self, sample: Floats) -> tuple[Floats, Ints]:
        nodes = self._grow(sample)
        self.parents_ = np.array([node.parent for node in nodes])
        self.node_features_ = [list(node.features) for node in nodes]
        self.node_prototypes_ = np.array([node.prototype for node in nodes])
        self.features_ = np.array(
            list(dict.fromkeys(f for node in nodes for f in node.features)), dtype=np.intp
        )
        leaves = self._leaves()
        return self.node_prototypes_[leaves], np.concatenate([nodes[leaf].stolps for leaf in leaves])

    def _grow(self, sample: Floats) -> list[Node]:
        whole = type(self)._splitter(sample, self.candidates_, 1, self.seed_)
        nodes = [Node(-1, np.arange(len(sample)), whole.prototypes[0], whole.stolps)]
        options: dict[int, list[Split]] = {}
        quality = -np.inf
        while True:
            leaves = {position: node for position, node in enumerate(nodes) if not node.features}
            room = (self.n_clusters or MOST_LEAVES) - len(leaves)
            if not room:
                return nodes
            trials = []
            for position, leaf in leaves.items():
                if position not in options:
                    options[position] = self._splits_of(sample[leaf.rows])
                others = [other for other in leaves.values() if other is not leaf]
                trials += [
                    (_quality(sample, others + leaf.children(position, split)), position, split)
                    for split in options[position]
                    if len(split.prototypes) - 1 <= room
                ]
            if not trials:
                return nodes
            reached, position, split = max(trials, key=lambda trial: trial[0])
            if self.n_clusters is None and reached <= quality:
                return nodes
            quality, nodes[position].features = reached, tuple(split.features)
            nodes += nodes[position].children(position, split)

    def _splits_of(self, points: Floats) -> list[Split]:
        counts = [count for count in CHILDREN if count * LEAST_LEAF <= len(points)]
        splits = (self._best_split(points, count, least_size=LEAST_LEAF) for count in counts)
        return [split for split in splits if split]

    def _leaves(self) -> Ints:
        return np.flatnonzero([not features for features in self.node_features_])

    def _compete(self, points: Floats) -> tuple[Ints, Floats, Floats]:
        at, ratio = np.zeros(len(points), dtype=np.intp), np.zeros(len(points))
        for node, features in enumerate(self.node_features_):  # Parents come before their children.
            if features:
                rows, children = np.flatnonzero(at == node), np.flatnonzero(self.parents_ == node)
                prototypes = self.node_prototypes_[children][:, features]
                child, own, rival = nearest_two(points[:, features][rows], prototypes)
                at[rows], ratio[rows] = children[child], np.maximum(ratio[rows], own / rival)
        # F depends only on the ratio of the two distances.
        return np.searchsorted(self._leaves(), at), ratio, np.ones(len(points))


class NatClassTree(SubspaceTree):
    """A tree of NatClass splits."""

    _splitter = split_by_means


class FRiSSDXTree(SubspaceTree):
    """A tree of FRiS-SDX splits."""

    _splitter = split_by_stolps


def _quality(sample: Floats, leaves: list[Node]) -> float:
    labels = np.empty(len(sample), dtype=np.intp)
    for label, leaf in enumerate(leaves):
        labels[leaf.rows] = label
    return mean_similarity(sample, np.array([leaf.prototype for leaf in leaves]), labels)
