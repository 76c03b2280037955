"""One run's cells, in the terms of the table."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from intan.evaluation.results import Arrays
from intan.results.context import Context
from intan.results.snapshot import Run
from intan.tables.schema import Column
from intan.tasks.imputation.task import Cells


@dataclass(frozen=True)
class Guess:
    """A cell as a method would have it."""

    row: int
    position: int  # Among all the table's columns.
    column: Column
    value: float | str
    error: float


@dataclass
class Filling:
    context: Context
    run: Run

    @cached_property
    def arrays(self) -> Arrays:
        return self.run.load_arrays()

    @cached_property
    def filled(self) -> Cells:
        return self._unwritten(Cells.of(self.arrays, "filled"))

    @cached_property
    def suspects(self) -> Cells:
        return self._unwritten(Cells.of(self.arrays, "suspect"))

    def _unwritten(self, cells: Cells) -> Cells:
        """A cell that says ">100" or "refused" is neither empty nor a number to be doubted."""
        table, kept = self.context.table, np.ones(len(cells), dtype=bool)
        for feature, position in enumerate(self.positions):
            if rows := table.written.get(table.columns[position].name):
                kept &= (cells.features != feature) | ~np.isin(cells.rows, list(rows))
        return cells[kept]

    @cached_property
    def positions(self) -> list[int]:
        """Of the features among the table's columns."""
        return self.context.table.having("feature")

    @cached_property
    def filled_positions(self) -> list[int]:
        return [self.positions[feature] for feature in np.unique(self.filled.features)]

    def guesses(self, cells: Cells) -> Iterator[Guess]:
        for row, feature, value, error in zip(
            cells.rows, cells.features, cells.values, cells.errors, strict=True
        ):
            position = self.positions[feature]
            column = self.context.table.columns[position]
            yield Guess(int(row), position, column, typed_value(column, value), float(error))

    def suspect_rows(self, limit: int | None = None) -> Iterator[tuple[str, Guess, float | str, float]]:
        """Each suspect's object, the guess, the value in the table, and their distance in expected errors."""
        table, cells = self.context.table, self.suspects[:limit]
        for name, guess, value, error in zip(
            table.row_ids(cells.rows), self.guesses(cells), cells.values, cells.errors, strict=True
        ):
            known = table.values[guess.row, guess.position]
            yield name, guess, typed_value(guess.column, known), round(float(abs(known - value) / error), 1)


def typed_value(column: Column, stored: float) -> float | str:
    return column.levels[int(stored)] if column.type == "categorical" else float(stored)
