"""What several methods compute: distances, rival similarity, and the leaves of trees."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from onnx import TensorProto

from intan.arrays import Floats, Ints
from intan.methods.distances import Distance
from intan.onnx_export.graph import NUMBER, Tensor, exp, is_missing, op, side_by_side, sqrt, where, zeros

FEW_CELLS = 2000  # Up to here differences are taken one by one, which keeps equal distances equal.


def squared_distances(X: Tensor, points: Floats) -> Tensor:
    X.graph.holds_rows = True
    if points.size <= FEW_CELLS:
        differences = X.widened() - points
        return (differences * differences).sum(2, keep=False)
    centre = points.mean(axis=0)
    X, points = X - centre, points - centre
    return (X * X).sum() + (points**2).sum(axis=1) - X @ (2 * points.T)


def gaussian_kernel(X: Tensor, points: Floats, gamma: float) -> Tensor:
    return exp(squared_distances(X, points) * -float(gamma))


def distances(distance: Distance, X: Tensor, embedded: Floats) -> Tensor:
    """To points that ``distance.embed`` gave."""
    X.graph.holds_rows = True
    if distance.whitening is not None:
        X = X @ distance.whitening
    if distance.metric == "cosine":
        length = sqrt((X * X).sum())
        return squared_distances(X / where(length > 0.0, length, 1.0), embedded) / 2.0
    if distance.metric in ("euclidean", "mahalanobis"):
        return sqrt(squared_distances(X, embedded))
    apart = abs(X.widened() - embedded)
    if distance.metric == "chebyshev":
        return op("ReduceMax", apart, [2], keepdims=0)
    if distance.metric == "hamming":
        return (apart > 0.0).to(NUMBER).sum(2, keep=False) / float(embedded.shape[1])
    power = float(distance.p) if distance.metric == "minkowski" else 1.0
    return op("Pow", op("Pow", apart, power).sum(2, keep=False), 1 / power)


def to_classes(apart: Tensor, codes: Ints, k: int) -> Tensor:
    """The mean of the ``k`` least distances to the members of each class."""
    members = [np.flatnonzero(codes == code) for code in range(codes.max() + 1)]
    counts = [min(k, len(each)) for each in members]
    sums = [apart.columns(each).smallest(count)[0].sum() for each, count in zip(members, counts, strict=True)]
    return side_by_side(sums) / np.array(counts, dtype=float)


def class_similarities(apart: Tensor) -> Tensor:
    nearest, _positions = apart.smallest(2)
    first, second = nearest.columns([0]), nearest.columns([1])
    rival = where(apart > first, first, second)
    total = apart + rival
    return (rival - apart) / where(total > 0.0, total, 1.0)


def mean_similarities(
    X: Tensor, subsets: Sequence[Ints], members: Sequence[Floats], codes: Ints, k: int
) -> Tensor:
    each = [
        class_similarities(to_classes(distances(Distance(), X.columns(features), known), codes, k))
        for features, known in zip(subsets, members, strict=True)
    ]
    return reduce(add, each) / float(len(each))


def leaves_reached(
    X: Tensor, roots: Ints, features: Ints, thresholds: Floats, children: Ints, missing_left: Any = None
) -> Tensor:
    """Rows × trees. A leaf has a negative feature. All trees go down one level at a time."""
    is_leaf, graph = features < 0, X.graph
    asked, features = np.unique(np.where(is_leaf, features.max(initial=0), features), return_inverse=True)
    children = np.where(is_leaf[:, None], np.arange(len(features))[:, None], children)
    X = X.columns(asked).to(TensorProto.FLOAT).to(NUMBER)  # Trees compare in single precision.
    tested, cuts, following = map(graph.constant, (features, thresholds, children.ravel()))
    missing_right = None if missing_left is None else graph.constant(missing_left == 0)
    nodes, level = zeros(X) + roots, roots
    while len(level := level[~is_leaf[level]]):
        values = op("GatherElements", X, op("Gather", tested, nodes), axis=1)
        right = values > op("Gather", cuts, nodes)
        if missing_right is not None:
            right |= is_missing(values) & op("Gather", missing_right, nodes)
        nodes = op("Gather", following, nodes * 2 + right.to(TensorProto.INT64))
        level = children[level].ravel()
    return nodes


def forest_mean(method: Any, X: Tensor) -> Tensor:
    """Of scikit-learn's tree or forest: each class's share of the leaves, or their value."""
    trees = [each.tree_ for each in getattr(method, "estimators_", [method])]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])

    def joined(name: str) -> Any:
        return np.concatenate([getattr(tree, name) for tree in trees])

    children = np.column_stack([joined("children_left"), joined("children_right")])
    children += np.repeat(roots, sizes)[:, None]
    nodes = leaves_reached(
        X, roots, joined("feature"), joined("threshold"), children, joined("missing_go_to_left")
    )
    return nodes.look_up(joined("value")[:, 0]).sum(keep=False) / float(len(trees))
