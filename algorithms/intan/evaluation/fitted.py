"""A candidate fitted on a whole table, ready for new objects. This is what a downloaded model holds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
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
from intan.evaluation.results import Arrays
from intan.tables.new_rows import NewRows
from intan.tables.roles import determines
from intan.tables.table import Table, group_codes


@dataclass(frozen=True)
class Decisions:
    labels: Ints  # Positions in ``classes``, or clusters from 0.
    reliability: Floats  # A class's chance of being right, or a cluster's confidence; NaN if there is none.
    stolps: Ints | None = None  # Rows × 2: the table's row of the nearest own stolp and of its rival.
    probabilities: Floats | None = None  # Rows × classes.


def by_group(decisions: Decisions, groups: Ints) -> tuple[Ints, Floats]:
    """For each row, the class that its group's rows vote for by reliability, and the share that gave it."""
    votes = coo_array((decisions.reliability, (groups, decisions.labels))).tocsr()
    voted = votes.argmax(axis=1)[groups]
    return voted, (np.bincount(groups, voted == decisions.labels) / np.bincount(groups))[groups]


@dataclass(frozen=True)
class FittedModel(ABC):
    """A task adds its kind of prediction."""

    candidate: Candidate
    pipeline: Pipeline
    feature_names: list[str]
    levels: dict[str, list[str]]
    rows: Ints  # Those of the table that it was fitted on.
    classes: list[str] = field(default_factory=list)  # Those that it answers with, if any.

    @classmethod
    def of(cls, candidate: Candidate, pipeline: Pipeline, data: Data, rows: Ints, **more: Any) -> Self:
        levels = {data.feature_names[feature]: list(names) for feature, names in data.levels.items()}
        return cls(candidate, pipeline, list(data.feature_names), levels, rows, **more)

    def decide(self, X: Any) -> Decisions:
        """For rows laid out and coded as the training table's were."""
        method, X = self.pipeline[-1], transformed(self.pipeline.steps[:-1], X)
        decisions = self._decided(X)
        if not hasattr(method, "nearest_stolps"):
            return decisions
        return replace(decisions, stolps=self.rows[np.column_stack(method.nearest_stolps(X))])

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        """Each row's class, or cluster from 1. Columns match by name; an unseen category is a gap."""
        columns = [self._coded(table[name], name) for name in self.feature_names]
        return pd.DataFrame(self.named(self.decide(np.column_stack(columns))), index=table.index)

    @abstractmethod
    def _decided(self, X: Any) -> Decisions:
        """The method's answers for prepared rows, and how sure each is."""

    @abstractmethod
    def named(self, decisions: Decisions) -> dict[str, NDArray[Any]]:
        """The columns of a prediction, under their public names."""

    def _coded(self, column: pd.Series, name: str) -> Floats:
        if name not in self.levels:
            return column.to_numpy(dtype=np.float64, na_value=np.nan)
        # pandas reads the codes 1, 2 as 1.0, 2.0 when the column has a gap.
        texts = column.map(lambda value: f"{value:.15g}" if isinstance(value, float) else str(value).strip())
        codes = {level: code for code, level in enumerate(self.levels[name])}
        return texts.map(codes).to_numpy(dtype=np.float64, na_value=np.nan)


def prediction_columns(fitted: FittedModel, new: NewRows, training: Table) -> Arrays:
    """A prediction's columns, under their public names."""
    recordings = new.table.sequences() if "sequences" in fitted.candidate.entry.capabilities else None
    decisions = fitted.decide(recordings or new.X)
    columns = {"id": np.array(new.ids), **fitted.named(decisions)}
    if decisions.stolps is not None:
        columns["own_stolp"], columns["rival_stolp"] = (
            np.array(training.row_ids(rows)) for rows in decisions.stolps.T
        )
    for at in new.table.having("group"):
        columns["group"] = np.array(new.table.cells(at))
        if fitted.classes and _one_class_to_a_group(training):
            voted, agreement = by_group(decisions, group_codes(new.table.values[:, at]))
            columns |= {"group_class": np.array(fitted.classes)[voted], "group_agreement": agreement}
    if new.classes is not None:
        columns["given_class"] = np.array(new.classes)
    return columns


def _one_class_to_a_group(table: Table) -> bool:
    """As a patient has one diagnosis, but a speaker says many words."""
    return determines(table.values[:, table.having("group")[0]], table.values[:, table.having("target")[0]])
