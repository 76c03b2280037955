"""A table's columns as a paper describes them, with the rows that belong to one object."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intan.arrays import Floats, Ints
from intan.messages import Refusal, phrase

NO_SUCH_COLUMN = phrase("explore_no_column", "There is no column {name:q} of numbers or categories.")


@dataclass(frozen=True)
class Cohort:
    names: Sequence[str]
    cells: Floats  # NaN marks a gap; a category holds positions in its ``levels``.
    levels: Mapping[int, Sequence[str]]
    described: Sequence[int]  # The features, and the columns that the audit doubts.
    doubted: frozenset[int]
    target: int | None
    positive: int | None  # Of two classes.
    units: Ints | None  # Each row's object, if some have several rows.
    stretches: Ints | None  # Each row's stretch of time, if neighbouring rows are alike.

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}

    def position(self, name: str, field: str) -> int:
        if name not in self.positions:
            raise Refusal(NO_SUCH_COLUMN(name=name), field)
        return self.positions[name]

    def merged(self, columns: Sequence[int], rows: Ints, units: Ints | None) -> Floats:
        """One row for each of these rows' ``units``, in their order: mean numbers, the first known level."""
        cells = self.cells[:, columns][rows]
        if units is None or not len(rows):
            return cells
        order = np.argsort(units, kind="stable")
        cells, starts = cells[order], np.unique(units[order], return_index=True)[1]
        known = ~np.isnan(cells)
        places = np.where(known, np.arange(len(cells))[:, None], len(cells) - 1)
        counts = np.add.reduceat(known, starts, dtype=np.intp)
        first = np.take_along_axis(cells, np.minimum.reduceat(places, starts), axis=0)
        # Counted from the first, so that equal cells keep their very value, and their ties.
        steps = np.nan_to_num(cells - np.repeat(first, np.diff(starts, append=len(cells)), axis=0))
        means = first + np.add.reduceat(steps, starts) / np.maximum(counts, 1)
        return np.where(counts > 0, np.where([at in self.levels for at in columns], first, means), np.nan)
