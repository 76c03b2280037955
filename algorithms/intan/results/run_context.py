"""What a tab of the Run page is given to build its panels from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from intan.arrays import Floats, Ints, mean_and_spread
from intan.evaluation.results import Arrays
from intan.i18n import _
from intan.messages import N_
from intan.methods.maps import Map
from intan.methods.preparation import terms
from intan.results.context import Context
from intan.results.panels import Cell, colour
from intan.results.snapshot import Run
from intan.tables.table import Table

Kind = TypeVar("Kind")


@dataclass
class RunContext:
    """A finished run. A *label* is a class, unless the task's subclass gives it another meaning."""

    comparison: Context
    run: Run
    label_heading = N_("Class")

    @property
    def table(self) -> Table:
        return self.comparison.table

    def explained(self, kind: type[Kind]) -> list[Kind]:
        return [each for each in self.run.load_explanations() if isinstance(each, kind)]

    @cached_property
    def arrays(self) -> Arrays:
        return self.run.load_arrays()

    @cached_property
    def labels(self) -> Ints:
        return self.comparison.classes

    def label_name(self, label: int) -> str:
        return _("No class") if label < 0 else list(self.table.profile.classes)[label]

    @property
    def palette(self) -> dict[int, int]:
        """The labels whose place in the palette is not their own number."""
        return {}

    @property
    def map(self) -> Map | None:
        """The experiment's own map of the rows, if it has one."""
        return None

    def label_colour(self, label: int) -> str:
        return colour(self.palette.get(label, label))

    def label_cell(self, label: int) -> Cell:
        return Cell(value=self.label_name(label), colour=self.label_colour(label))

    def ids(self, rows: Sequence[int] | Ints) -> list[str]:
        return self.table.row_ids(np.asarray(rows, dtype=np.intp))

    @cached_property
    def term_names(self) -> list[str]:
        """The features, then the indicators of their levels."""
        names = [self.table.columns[at].name for at in self._columns]
        return terms.term_names(names, self._levels, _("(missing)"))

    def is_indicator(self, term: int) -> bool:
        return term >= len(self._columns)

    def term_values(self, term: int, rows: Ints) -> Floats:
        """Only the one column is read, since the table may be very wide."""
        if not self.is_indicator(term):
            return self.table.values[rows, self._columns[term]]
        feature, level = self._indicators[term - len(self._columns)]
        return terms.indicated(self.term_values(feature, rows), level)

    def digits(self, *terms: int) -> int:
        """Enough for a threshold on these terms: timestamps differ only in their last ones."""
        rows = np.arange(0, len(self.table.values), len(self.table.values) // 1000 + 1)
        values = np.column_stack([self.term_values(term, rows) for term in terms])
        mean, spread = mean_and_spread(values, constant=np.inf)
        return int(np.clip(4 + np.log10(max((np.abs(mean) / spread).max(), 1)), 6, 17))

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
