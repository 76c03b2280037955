"""A candidate fitted on a whole table, ready for new objects. This is what a downloaded model holds."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from sklearn.pipeline import Pipeline

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.pipeline import transformed
from intan.evaluation.plan import Candidate
from intan.tasks.classification.design import Design
from intan.tasks.classification.reliability import Reliability
from intan.tasks.classification.training import answer, train
from intan.tasks.clustering.fitting import prepare


@dataclass(frozen=True)
class Decisions:
    labels: Ints  # Positions in ``classes``, or clusters from 0.
    reliability: Floats  # A class's chance of being right, or a cluster's confidence; NaN if there is none.
    stolps: Ints | None = None  # Rows × 2: the table's row of the nearest own stolp and of its rival.


def by_group(decisions: Decisions, groups: Ints) -> tuple[Ints, Floats]:
    """For each row, the class that its group's rows vote for by reliability, and the share that gave it."""
    votes = coo_array((decisions.reliability, (groups, decisions.labels))).tocsr()
    voted = votes.argmax(axis=1)[groups]
    return voted, (np.bincount(groups, voted == decisions.labels) / np.bincount(groups))[groups]


@dataclass(frozen=True)
class FittedModel:
    candidate: Candidate
    pipeline: Pipeline
    feature_names: list[str]
    levels: dict[str, list[str]]
    classes: list[str]  # Empty for a clustering.
    rows: Ints  # Those of the table that it was fitted on.
    reliability: Reliability | None = None

    @classmethod
    def classifier(cls, candidate: Candidate, design: Design, reliability: Reliability) -> Self:
        trained = train(candidate, design.data, design.plan, design.final_rows, expect_gaps=True)
        model = cls._of(candidate, trained.pipeline, design.data, trained.rows)
        return replace(model, classes=list(design.data.classes), reliability=reliability)

    @classmethod
    def clusterer(cls, candidate: Candidate, data: Data, seed: int) -> Self:
        pipeline = prepare(candidate, data, seed, expect_gaps=True).pipeline()
        return cls._of(candidate, pipeline, data, np.arange(len(data.X)))

    @classmethod
    def _of(cls, candidate: Candidate, pipeline: Pipeline, data: Data, rows: Ints) -> Self:
        levels = {data.feature_names[feature]: list(names) for feature, names in data.levels.items()}
        return cls(candidate, pipeline, list(data.feature_names), levels, [], rows)

    def decide(self, X: Any) -> Decisions:
        """For rows laid out and coded as the training table's were."""
        method, X = self.pipeline[-1], transformed(self.pipeline.steps[:-1], X)
        if self.reliability:
            labels, scores = answer(self.pipeline[-1:], self.candidate, X, len(self.classes))
            reliability = self.reliability.of(labels, scores)
        else:
            labels = method.predict(X)
            reliability = method.confidence(X) if hasattr(method, "confidence") else np.full(len(X), np.nan)
        stolps = (
            self.rows[np.column_stack(method.nearest_stolps(X))]
            if hasattr(method, "nearest_stolps")
            else None
        )
        return Decisions(np.asarray(labels, dtype=np.intp), reliability, stolps)

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        """Each row's class, or cluster from 1. Columns match by name; an unseen category is a gap."""
        columns = [self._coded(table[name], name) for name in self.feature_names]
        return pd.DataFrame(self.named(self.decide(np.column_stack(columns))), index=table.index)

    def named(self, decisions: Decisions) -> dict[str, NDArray[Any]]:
        if self.classes:
            return {"class": np.array(self.classes)[decisions.labels], "reliability": decisions.reliability}
        return {"cluster": decisions.labels + 1, "confidence": decisions.reliability}

    def _coded(self, column: pd.Series, name: str) -> Floats:
        if name not in self.levels:
            return column.to_numpy(dtype=np.float64, na_value=np.nan)
        # pandas reads the codes 1, 2 as 1.0, 2.0 when the column has a gap.
        texts = column.map(lambda value: f"{value:.15g}" if isinstance(value, float) else str(value).strip())
        codes = {level: code for code, level in enumerate(self.levels[name])}
        return texts.map(codes).to_numpy(dtype=np.float64, na_value=np.nan)
