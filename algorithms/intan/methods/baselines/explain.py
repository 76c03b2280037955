"""Any estimator's explanations: from its ``explain``, or else from scikit-learn's usual attributes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from intan.arrays import Floats
from intan.methods.explanations import ChosenFeatures, Explanation, Tree, TreeNode
from intan.methods.selection.randomness import can_be_tested

MOST_FEATURES = 30


def explanations_of(estimator: Any) -> Sequence[Explanation]:
    """Whatever a fitted estimator can tell. Weighted features are its weightiest, not all that it uses."""
    if hasattr(estimator, "explain"):
        return [
            replace(each, testable=can_be_tested(estimator)) if isinstance(each, ChosenFeatures) else each
            for each in estimator.explain()
        ]
    found: list[Explanation] = []
    if hasattr(estimator, "tree_"):
        found.append(_tree(estimator.tree_))
    if hasattr(estimator, "feature_importances_"):
        found.append(weightiest(estimator.feature_importances_))
    elif hasattr(estimator, "coef_"):
        found.append(weightiest(np.abs(np.atleast_2d(estimator.coef_)).mean(axis=0)))
    return found


def weightiest(weights: Floats) -> ChosenFeatures:
    order = np.argsort(-weights, kind="stable")[:MOST_FEATURES]
    order = order[weights[order] > 0]
    return ChosenFeatures(order.tolist(), weights[order].tolist(), weighed_only=True)


def _tree(tree: Any) -> Tree:
    """Grown depth first, so a split's lower child always precedes its upper one."""
    splits = tree.children_left >= 0
    parents = np.full(tree.node_count, -1)
    parents[tree.children_left[splits]] = parents[tree.children_right[splits]] = np.flatnonzero(splits)
    columns = (parents, tree.n_node_samples, tree.feature, tree.threshold, tree.value[:, 0].argmax(axis=1))
    return Tree(
        [
            TreeNode(parent, size, features=(feature,), threshold=threshold)
            if feature >= 0
            else TreeNode(parent, size, label=label)
            for parent, size, feature, threshold, label in zip(*(c.tolist() for c in columns), strict=True)
        ]
    )
