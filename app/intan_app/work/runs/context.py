"""What a tab of the Run page is given to build its panels from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

import numpy as np

from intan.arrays import Floats, Ints
from intan.data import UNLABELLED
from intan.discovery import modules_in
from intan.evaluation.results import Arrays
from intan.i18n import _
from intan.methods.preparation import terms
from intan.results.panels import Cell, Panel, colour
from intan.tables import held_out
from intan.tables.table import Table
from intan.tasks.clustering.findings import Partitions
from intan_app.work.clusters.common import cluster_name
from intan_app.work.datasets.service import open_table
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Run
from intan_app.work.experiments.stored import arrays_of
from intan_app.work.media.cells import object_cells

Shape = TypeVar("Shape")


@dataclass
class RunContext:
    """A finished run. A *label* is a class or, in a clustering, one of the run's own clusters."""

    comparison: Context
    run: Run

    @property
    def table(self) -> Table:
        return self.comparison.table

    @property
    def clusters(self) -> bool:
        return self.run.experiment.task == "clustering"

    def explained(self, shape: type[Shape]) -> list[Shape]:
        return [each for each in self.run.explanations or () if isinstance(each, shape)]

    @cached_property
    def arrays(self) -> Arrays:
        return arrays_of(self.comparison.db, self.run)

    @cached_property
    def labels(self) -> Ints:
        if self.clusters:
            return self.arrays["labels"]
        classes = self.table.values[:, self.table.having("target")[0]]
        return np.nan_to_num(classes, nan=UNLABELLED).astype(np.intp)

    def label_name(self, label: int) -> str:
        if self.clusters:
            return cluster_name(label)
        return _("No class") if label < 0 else list(self.table.profile.classes)[label]

    @cached_property
    def partitions(self) -> Partitions | None:
        return self.comparison.finding("partitions", Partitions)

    @cached_property
    def palette(self) -> dict[int, int]:
        """Each cluster's place in the palette, as on the experiment's maps. A class's is its label."""
        own = [
            each for each in (self.partitions.runs if self.partitions else ()) if each.run_id == self.run.id
        ]
        return dict(zip(own[0].clusters, own[0].colours, strict=True)) if own else {}

    def label_colour(self, label: int) -> str:
        return colour(self.palette.get(label, label))

    def label_cell(self, label: int) -> Cell:
        return Cell(value=self.label_name(label), colour=self.label_colour(label))

    def ids(self, rows: Sequence[int] | Ints) -> list[str]:
        return self.table.row_ids(np.asarray(rows, dtype=np.intp))

    def object_cells(self, rows: Sequence[int], *, tested: bool = False) -> list[Cell]:
        return object_cells(self.comparison, rows, tested=tested)

    @cached_property
    def truth(self) -> Ints:
        """The classes, with those of a test table's rows after them."""
        if (test := self.run.comparison.test_dataset) is None:
            return self.labels
        return np.r_[self.labels, held_out.labels_of(self.table, open_table(self.comparison.db, test))]

    @cached_property
    def term_names(self) -> list[str]:
        """The features, then the indicators of their levels."""
        return terms.term_names([self.table.columns[at].name for at in self._columns], self._levels)

    def is_indicator(self, term: int) -> bool:
        return term >= len(self._columns)

    def term_values(self, term: int, rows: Ints) -> Floats:
        """Only the one column is read, since the table may be very wide."""
        if not self.is_indicator(term):
            return self.table.values[rows, self._columns[term]]
        feature, level = self._indicators[term - len(self._columns)]
        codes = self.term_values(feature, rows)
        return np.where(np.isnan(codes), np.nan, codes == level)

    @cached_property
    def _columns(self) -> list[int]:
        return self.table.having("feature")

    @cached_property
    def _levels(self) -> terms.Levels:
        columns = (self.table.columns[at] for at in self._columns)
        return {feature: each.levels for feature, each in enumerate(columns) if each.type == "categorical"}

    @cached_property
    def _indicators(self) -> list[tuple[int, int]]:
        return terms.indicators(self._levels)


@dataclass(frozen=True)
class RunTab:
    key: str
    title: str  # Marked with N_.
    order: int
    applies: Callable[[RunContext], bool]
    build: Callable[[RunContext], Sequence[Panel]]


@cache
def _all_tabs() -> list[RunTab]:
    return sorted(
        (module.TAB for module in modules_in("intan_app.work.runs.tabs")), key=lambda tab: tab.order
    )


def tabs_of(context: RunContext) -> list[RunTab]:
    return [tab for tab in _all_tabs() if context.run.status == "done" and tab.applies(context)]
