"""The few shapes through which a method explains itself. Pages draw these and know no method by name.

A fitted estimator may have ``explain() -> Sequence[Explanation]``. It numbers rows, features and classes as
its own ``fit`` received them; the pipeline translates those numbers back to the table's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from intan.arrays import Floats
from intan.messages import Message
from intan.methods.maps import Map

MOST_FEATURES = 30


@dataclass(frozen=True)
class Prototypes:
    """Training objects that stand for others."""

    rows: list[int]
    labels: list[int]
    protector: list[int]  # For each training row, its prototype's position in ``rows``, or -1.
    map: Map | None = None  # Added by a classification's run; a clustering has one map for all its runs.
    kind: Literal["prototypes"] = "prototypes"


@dataclass(frozen=True)
class ChosenFeatures:
    """Features in order of importance."""

    features: list[int]
    weights: list[float] | None = None
    weighed_only: bool = False  # The weightiest of a method that uses other features too.
    testable: bool = False  # Whether the non-randomness test applies to the choice.
    kind: Literal["features"] = "features"


@dataclass(frozen=True)
class Measured:
    title: Message
    help: Message
    value: bool | int | float | None  # ``None`` is infinity, which JSON lacks.


@dataclass(frozen=True)
class LinearRule:
    """Answer ``above`` when the weighted sum of the terms exceeds the threshold, otherwise ``below``."""

    terms: list[list[int]]  # Each term is the product of the features listed.
    weights: list[float]
    threshold: float
    above: int
    below: int
    runner_up: bool = False  # Shown for comparison; the method does not use it.
    measures: list[Measured] = field(default_factory=list)
    kind: Literal["rule"] = "rule"


@dataclass(frozen=True)
class TreeNode:
    parent: int  # -1 at the root.
    size: int
    height: float | None = None  # The distance at which a dendrogram joins the node's children.
    features: tuple[int, ...] = ()  # What the node's split looks at.
    threshold: float | None = None  # The first child takes values up to it.
    label: int | None = None  # A leaf's class or cluster.
    value: float | None = None  # Or its number.


@dataclass(frozen=True)
class Tree:
    nodes: list[TreeNode]
    kind: Literal["tree"] = "tree"


@dataclass(frozen=True)
class Curve:
    title: Message
    x_title: Message
    y_title: Message
    x: list[float]
    y: list[float | None]
    chosen: float | None = None  # The x that the method settled on.
    kind: Literal["curve"] = "curve"


@dataclass(frozen=True)
class ObjectValues:
    """One number per training row, and the rows that deserve a second look."""

    title: Message
    values: Sequence[float | None]
    flagged: list[int]
    kind: Literal["objects"] = "objects"


@dataclass(frozen=True)
class MemberShare:
    title: Message
    share: float
    loss: float  # Its own, on held-out rows.
    rows: int  # That it may learn from.


@dataclass(frozen=True)
class Members:
    """What a blend tried, the largest share first."""

    members: list[MemberShare]
    kind: Literal["members"] = "members"


Explanation = Prototypes | ChosenFeatures | LinearRule | Tree | Curve | ObjectValues | Members


def selection(explained: Iterable[Explanation]) -> ChosenFeatures | None:
    """The features that decide, unless no step chose among them."""
    choices = (each for each in explained if isinstance(each, ChosenFeatures) and not each.weighed_only)
    return next(choices, None)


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


def can_be_tested(fitted: Any) -> bool:
    """Whether a fitted selector or classifier chose its features by one criterion."""
    return hasattr(fitted, "criterion_")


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
