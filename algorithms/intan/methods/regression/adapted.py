"""scikit-learn's neighbours, kernels and trees, with settings that follow the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from intan.arrays import Floats, Seed
from intan.methods.baselines.adapted import feasible_neighbours, gamma_of
from intan.methods.explanations import Explanation, Tree
from intan.methods.regression.base import Regressor
from intan.methods.training import InnerSplits


class NeighboursRegressor(Regressor):
    """The mean target of the nearest training objects, taken equally or by inverse distance."""

    def __init__(self, *, n_neighbors: int = 5, weights: str = "uniform", log_target: bool = False) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.log_target = log_target

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Any:
        used = feasible_neighbours(self.n_neighbors, points)
        return KNeighborsRegressor(used, weights=self.weights).fit(points, scores)


class SupportVectorRegressor(Regressor):
    """With the kernel exp(−d² / (width² × the sum of the features' variances))."""

    def __init__(self, *, C: float = 3.0, width: float = 1.0, log_target: bool = False) -> None:
        self.C = C
        self.width = width
        self.log_target = log_target

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Any:
        return SVR(C=self.C, gamma=gamma_of(self.width, points)).fit(points, scores)


class TreeRegressor(Regressor):
    """A tree of questions whose leaves hold their training rows' mean."""

    def __init__(
        self,
        *,
        max_depth: int | None = 8,
        min_samples_leaf: int = 5,
        log_target: bool = False,
        random_state: Seed = 0,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.log_target = log_target
        self.random_state = random_state

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Any:
        return DecisionTreeRegressor(
            max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf, random_state=self.random_state
        ).fit(points, scores)

    def explain(self) -> Sequence[Explanation]:
        tree, *rest = super().explain()
        assert isinstance(tree, Tree)
        values = self.scale_.values(self.model_.tree_.value[:, 0, 0]) * self.smearing_
        nodes = [
            node if node.label is None else replace(node, label=None, value=value)
            for node, value in zip(tree.nodes, values.tolist(), strict=True)
        ]
        return [Tree(nodes), *rest]


class ForestRegressor(Regressor):
    """A random forest or, with ``extra``, extra trees. Of over 60 features a split tries a sample."""

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        min_samples_leaf: int = 1,
        extra: bool = False,
        log_target: bool = False,
        random_state: Seed = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.extra = extra
        self.log_target = log_target
        self.random_state = random_state

    def _fitted(self, points: Floats, scores: Floats, splits: InnerSplits) -> Any:
        width = points.shape[1]
        return (ExtraTreesRegressor if self.extra else RandomForestRegressor)(
            self.n_estimators,
            min_samples_leaf=self.min_samples_leaf,
            max_features=width if width <= 60 else max(40, int(2 * width**0.5)),
            random_state=self.random_state,
        ).fit(points, scores)
