"""A fitted pipeline's explanations in the table's own rows, features, classes and units.

Chosen features are numbered as in the table; rules and trees name terms, see ``preparation.terms``.
Lists with an item per row cover the whole table, with -1 or ``None`` where a row was not trained on.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from operator import truediv
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from intan.arrays import Ints
from intan.data import UNLABELLED, Data
from intan.methods.explanations import (
    ChosenFeatures,
    Explanation,
    LinearRule,
    ObjectValues,
    Prototypes,
    Tree,
    TreeNode,
    explanations_of,
)
from intan.methods.preparation.steps import LinearScaler, Without
from intan.methods.preparation.terms import encoded_columns

ROW_BY_ROW = {"rows", "ratios", "batches"}  # Steps after which a value has no one original.


def explanations(pipeline: Pipeline, data: Data, rows: Ints, *, weights: bool = True) -> list[Explanation]:
    """What the method and then the selector say, given the rows that the pipeline was fitted on.

    Without ``weights``, scikit-learn's own methods are not asked, which saves time on every fold.
    """
    features, terms = encoded_columns(data.X.shape[1], data.levels, data.incomplete)
    columns = np.arange(len(features))
    method, selector = pipeline[-1], pipeline.named_steps.get("select")
    kept = columns if selector is None else columns[selector.get_support()]
    found = []
    if weights or hasattr(method, "explain"):
        found = _Translator(pipeline, len(data.X), rows, kept, features, terms).explained(method)
    if selector is not None and not isinstance(selector, Without):
        labelled = rows[data.labels[rows] != UNLABELLED]
        own = _Translator(pipeline, len(data.X), labelled, columns, features, terms).explained(selector)
        if not any(isinstance(each, ChosenFeatures) for each in own):
            own.insert(0, ChosenFeatures(list(dict.fromkeys(features[kept].tolist()))))
        found += own
    return found


@dataclass(frozen=True)
class _Translator:
    pipeline: Pipeline
    table_rows: int
    rows: Ints  # The table's row for each that the step was fitted on.
    columns: Ints  # The encoded column for each of the step's inputs.
    features: Ints  # The table's feature for each encoded column.
    terms: Ints

    def explained(self, step: Any) -> list[Explanation]:
        translated = [
            self._translated(each, getattr(step, "classes_", None)) for each in explanations_of(step)
        ]
        return [each for each in translated if each is not None]

    def _translated(self, found: Explanation, classes: Ints | None) -> Explanation | None:
        def label(position: int) -> int:
            return position if classes is None or position < 0 else int(classes[position])

        match found:
            case Prototypes():
                rows, labels = self.rows[found.rows].tolist(), list(map(label, found.labels))
                return replace(found, rows=rows, labels=labels, protector=self._per_row(found.protector, -1))
            case ObjectValues():
                flagged = self.rows[found.flagged].tolist()
                return replace(found, values=self._per_row(found.values, None), flagged=flagged)
            case ChosenFeatures():
                return self._chosen(found)
            case LinearRule():
                return self._rule(replace(found, above=label(found.above), below=label(found.below)))
            case Tree():
                nodes = [
                    each if each.label is None else replace(each, label=label(each.label))
                    for each in found.nodes
                ]
                return replace(found, nodes=list(map(self._node, nodes)))
        return found

    def _per_row(self, values: Sequence[Any], missing: Any) -> list[Any]:
        spread = np.full(self.table_rows, missing, dtype=object)
        spread[self.rows[: len(values)]] = values
        return spread.tolist()

    def _chosen(self, found: ChosenFeatures) -> ChosenFeatures:
        """A category stands where its most important indicator stood."""
        first: dict[int, int] = {}
        for position, feature in enumerate(self.features[self.columns[found.features]].tolist()):
            first.setdefault(feature, position)
        weights = found.weights and [found.weights[position] for position in first.values()]
        return replace(found, features=list(first), weights=weights)

    def _rule(self, rule: LinearRule) -> LinearRule | None:
        """Multiply out each product of (x − offset) / scale. After logs or ranks no such formula exists."""
        steps = self.pipeline.named_steps
        scaler = steps.get("scale")
        if steps.keys() & {"log", *ROW_BY_ROW} or not (scaler is None or isinstance(scaler, LinearScaler)):
            return None
        weights: dict[tuple[int, ...], float] = defaultdict(float)
        for factors, weight in zip(rule.terms, rule.weights, strict=True):
            columns = self.columns[factors]
            offsets = np.zeros(len(columns)) if scaler is None else scaler.offset_[columns]
            unscaled = reduce(truediv, [] if scaler is None else scaler.scale_[columns].tolist(), weight)
            if weight and not 0 < abs(unscaled) < np.inf:  # A product of two columns in extreme units.
                return None
            for taken in map(np.array, product((True, False), repeat=len(columns))):
                if not (offsets[~taken] == 0).any():
                    key = tuple(sorted(self.terms[columns[taken]].tolist()))
                    weights[key] += float(unscaled * (-offsets[~taken]).prod())
        threshold = rule.threshold - weights.pop((), 0.0)
        return replace(
            rule, terms=list(map(list, weights)), weights=list(weights.values()), threshold=threshold
        )

    def _node(self, node: TreeNode) -> TreeNode:
        steps, columns, cut = self.pipeline.named_steps, self.columns[list(node.features)], node.threshold
        if cut is not None and len(columns) == 1:
            for name in ("scale", "log"):
                if name in steps:
                    cut = steps[name].original(columns[0], cut)
        features = tuple(self.terms[columns].tolist())
        return replace(node, features=features, threshold=None if steps.keys() & ROW_BY_ROW else cut)
