"""A candidate fitted on a whole table, ready for new objects. This is what a downloaded model holds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from sklearn.pipeline import Pipeline

from intan.arrays import TIE, Floats, Ints
from intan.data import Data
from intan.evaluation.domain import Domain
from intan.evaluation.pipeline import transformed
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.prediction_table import PredictionTable, objects, shares_by_id
from intan.messages import MOST_ITEMS_LISTED, Message, counted
from intan.methods.preparation.batches import UNCORRECTED
from intan.notices import notify
from intan.tables.categories import coded
from intan.tables.new_rows import NewRows
from intan.tables.roles import determines
from intan.tables.table import Table, group_codes

ROWS_WARNED = counted(
    "rows_warned",
    "{count} row is unlike the training rows, so its answer is only a guess, with no figure of certainty.",
    "{count} rows are unlike the training rows, so their answers are only guesses, with no figures of "
    "certainty.",
)


@dataclass(frozen=True)
class Decisions:
    labels: NDArray[Any]  # Positions in ``classes``, clusters from 0, or predicted numbers.
    reliability: Floats  # A class's chance of being right, or a cluster's confidence; NaN if there is none.
    stolps: Ints | None = None  # Rows × 2: the table's row of the nearest own stolp and of its rival.
    probabilities: Floats | None = None  # Rows × classes.
    interval: Floats | None = None  # Rows × 2, around a number.
    behind: tuple[Ints, Floats] | None = None  # The table's rows that weigh most in each, and their shares.


def by_group(decisions: Decisions, groups: Ints) -> tuple[Ints, Floats]:
    """For each row, the class that its group's rows vote for by reliability, and the share that gave it."""
    votes = coo_array((np.nan_to_num(decisions.reliability, nan=TIE), (groups, decisions.labels))).tocsr()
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
    domain: Domain
    classes: list[str] = field(default_factory=list)  # Those that it answers with, if any.
    site_column: str = ""  # Set if it corrects for batches.
    site_names: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, candidate: Candidate, pipeline: Pipeline, data: Data, rows: Ints, **more: Any) -> Self:
        levels = {data.feature_names[feature]: list(names) for feature, names in data.levels.items()}
        if data.sites is not None and "batches" in pipeline.named_steps:
            more |= {"site_column": data.site_column, "site_names": list(data.site_names)}
        return cls(candidate, pipeline, list(data.feature_names), levels, rows, Domain.of(data, rows), **more)

    def decide(self, X: Any) -> Decisions:
        """For rows laid out and coded as the training table's were."""
        method, X = self.pipeline[-1], transformed(self.pipeline.steps[:-1], X)
        decisions = self._decided(X)
        if not hasattr(method, "nearest_stolps"):
            return decisions
        stolps = method.nearest_stolps(X, decisions.labels)
        return replace(decisions, stolps=self.rows[np.column_stack(stolps)])

    def respond(self, X: Floats) -> Floats:
        """Rows × outputs: each class's probability, or else the one value."""
        decisions = self._decided(transformed(self.pipeline.steps[:-1], X))
        return np.c_[decisions.labels if decisions.probabilities is None else decisions.probabilities]

    def guarded(
        self, X: Floats, recordings: Any = None, sites: Sequence[str] = ()
    ) -> tuple[Decisions, list[tuple[Message, ...]]]:
        """``decide``, and each row's warnings. A row that has one gets no figure of certainty."""
        warnings = self.domain.warnings(X)
        if self.site_names:
            codes = np.array(coded(list(sites) or [""] * len(X), self.site_names)[0])
            known = np.isin(codes, self.pipeline["batches"].batches_)
            X = np.column_stack([X, codes])
            warnings = [own if ok else (*own, UNCORRECTED()) for own, ok in zip(warnings, known, strict=True)]
        decisions = self.decide(recordings or X)
        trusted = np.where(list(map(bool, warnings)), np.nan, 1.0)
        probabilities, interval = (
            None if each is None else each * trusted[:, None]
            for each in (decisions.probabilities, decisions.interval)
        )
        reliability = decisions.reliability * trusted
        return replace(
            decisions, reliability=reliability, probabilities=probabilities, interval=interval
        ), warnings

    def rule(self, plan: Plan) -> list[Message]:
        """How it chooses its answer, where a plan has a say in that."""
        return []

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        """Each row's class, value or cluster from 1. Columns match by name; an unseen category is a gap."""
        return pd.DataFrame(self.named(self._for_frame(table)), index=table.index)

    def _for_frame(self, table: pd.DataFrame) -> Decisions:
        columns = [self._coded(table[name], name) for name in self.feature_names]
        sites = _texts(table[self.site_column]) if self.site_column in table else []
        decisions, warnings = self.guarded(np.column_stack(columns), sites=sites)
        for notice in _notices(warnings):
            notify(notice)
        return decisions

    @abstractmethod
    def _decided(self, X: Any) -> Decisions:
        """The method's answers for prepared rows, and how sure each is."""

    @abstractmethod
    def named(self, decisions: Decisions) -> dict[str, NDArray[Any]]:
        """The columns of a prediction, under their public names."""

    def given(self, cells: list[str]) -> dict[str, NDArray[Any]]:
        """The new rows' own target, under its public name."""
        return {"given_class": objects(cells)}

    def _coded(self, column: pd.Series, name: str) -> Floats:
        if name not in self.levels:
            return column.to_numpy(dtype=np.float64, na_value=np.nan)
        return np.array(coded(_texts(column), self.levels[name])[0])


def _texts(column: pd.Series) -> list[str]:
    """pandas reads the codes 1, 2 as 1.0, 2.0 when the column has a gap."""
    return [f"{value:.15g}" if isinstance(value, float) else str(value).strip() for value in column]


def decided(fitted: FittedModel, new: NewRows) -> tuple[Decisions, list[tuple[Message, ...]], list[Message]]:
    """With each row's warnings, and what is to be said of the rows as a whole."""
    recordings = new.table.sequences() if "sequences" in fitted.candidate.entry.capabilities else None
    sites = [name for at in new.table.having("site") for name in new.table.cells(at)]
    decisions, warnings = fitted.guarded(new.X, recordings, sites)
    return decisions, warnings, [*_notices(warnings), *new.notices]


def answer(fitted: FittedModel, new: NewRows, training: Table) -> tuple[PredictionTable, list[Message]]:
    """A prediction's columns, under their public names, and its notices."""
    decisions, warnings, notices = decided(fitted, new)
    columns: dict[str, NDArray[Any]] = {"id": objects(new.ids)}
    if new.names is not None:
        columns["name"] = objects(new.names)
    columns |= fitted.named(decisions)
    if decisions.stolps is not None:
        columns["own_stolp"], columns["rival_stolp"] = (
            objects(training.row_ids(rows)) for rows in decisions.stolps.T
        )
    if decisions.behind is not None:
        ids = training.row_ids()
        columns["based_on"] = objects(
            shares_by_id(ids, *each) for each in zip(*decisions.behind, strict=True)
        )
    for at in new.table.having("group"):
        columns["group"] = objects(new.table.cells(at))
        if fitted.classes and _one_class_to_a_group(training):
            voted, agreement = by_group(decisions, group_codes(new.table.values[:, at]))
            columns |= {"group_class": objects(fitted.classes)[voted], "group_agreement": agreement}
    if new.classes is not None:
        columns |= fitted.given(new.classes)
    if decisions.probabilities is not None:
        columns["probabilities"] = decisions.probabilities
    columns["warnings"] = objects(warnings)
    return PredictionTable(columns, fitted.classes), notices


def _notices(warnings: list[tuple[Message, ...]]) -> list[Message]:
    warned = [each for each in warnings if each]
    columns = {each.params["name"]: each for row in warned for each in row if "name" in each.params}
    return [ROWS_WARNED(count=len(warned)), *[*columns.values()][:MOST_ITEMS_LISTED]] if warned else []


def _one_class_to_a_group(table: Table) -> bool:
    """As a patient has one diagnosis, but a speaker says many words."""
    return determines(table.values[:, table.having("group")[0]], table.values[:, table.having("target")[0]])
