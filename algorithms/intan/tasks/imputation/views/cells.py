"""One run's filled and suspect cells: in the terms of the table, as panels, and as files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from intan.evaluation.results import Arrays
from intan.i18n import _, ngettext
from intan.messages import N_, phrase
from intan.results.context import Context
from intan.results.exports import download_links
from intan.results.panels import Cell, Grid, Heading, Note, Panel, header, numeric
from intan.results.snapshot import Run
from intan.results.views import Export, Sheet
from intan.tables.export import Marked, fits_excel, table_rows
from intan.tables.schema import Column
from intan.tasks.imputation.task import SUSPECT_FROM, Cells

MOST_SHOWN = 100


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


def filled_panels(filling: Filling) -> list[Panel]:
    context, count = filling.context, len(filling.filled)
    if not count:
        return [Note(text=_("The table's features have no gaps that could be filled."))]
    cells, excel = filling.filled[:MOST_SHOWN], fits_excel(context.profile.rows, filled_width(filling))
    trust = _(
        "Of the hidden cells, {share:%} lay within twice their expected error.",
        share=float(filling.arrays["covered"][0]),
    )
    grid = Grid(
        title=ngettext("{count} filled cell", "{count} filled cells", count),
        caption=f"{trust} {_only_the_first(count)}".strip(),
        headings=header(
            _("Object"),
            _("Column"),
            numeric(_("Filled with")),
            numeric(_("Expected error"), help=_("A typical miss, in the column's units.")),
        ),
        rows=[
            [name, guess.column.name, guess.value, _error_cell(guess)]
            for name, guess in zip(context.table.row_ids(cells.rows), filling.guesses(cells), strict=True)
        ],
    )
    return [*download_links(context, "filled", _("Filled table"), excel=excel, run_id=filling.run.id), grid]


def suspect_panels(filling: Filling) -> list[Panel]:
    if not (count := len(filling.suspects)):
        none = _(
            "No cell that was checked lies {limit} or more expected errors from its prediction.",
            limit=SUSPECT_FROM,
        )
        return [Note(text=none)]
    advice = _(
        "Each was hidden, predicted from the rest, and lies {limit} or more expected errors away. "
        "Check the whole row against its source: it may hold a slip, or be a rare but true case. "
        "Nothing is changed in the table.",
        limit=SUSPECT_FROM,
    )
    *names, apart = suspect_headings()
    grid = Grid(
        title=ngettext("{count} known cell looks wrong", "{count} known cells look wrong", count),
        caption=f"{advice} {_only_the_first(count)}".strip(),
        headings=[
            *(Heading(text=text, numeric=at > 1) for at, text in enumerate(names)),
            numeric(apart, 1),
        ],
        rows=[
            [name, guess.column.name, known, guess.value, _error_cell(guess), ratio]
            for name, guess, known, ratio in filling.suspect_rows(MOST_SHOWN)
        ],
    )
    what, run_id = _("Suspect cells"), filling.run.id
    return [*download_links(filling.context, "suspect-cells", what, excel=True, run_id=run_id), grid]


def _only_the_first(count: int) -> str:
    if count <= MOST_SHOWN:
        return ""
    return _("The first {limit} are shown; the download has all.", limit=MOST_SHOWN)


def _error_cell(guess: Guess) -> Cell:
    if guess.column.type == "categorical":
        return Cell(value=_("{share:%} wrong", share=guess.error))
    return Cell(value=guess.error)


NOTHING_FILLED = phrase(
    "gaps_nothing_to_export",
    "There is nothing to export: this experiment has not finished comparing gap fillers.",
)


def filled_width(filling: Filling) -> int:
    return filling.context.profile.width + 1 + len(filling.filled_positions)


def filled_rows(context: Context, runs: Sequence[Run]) -> Sheet:
    """After the table's own columns: the names of the row's filled cells, then each one's expected error."""
    filling, table = Filling(context, runs[0]), context.table
    added = [_("Filled"), *(_error_heading(table.columns[at]) for at in filling.filled_positions)]
    header, rows = table_rows(table, dict.fromkeys(added, [None] * table.profile.rows))
    width = len(table.columns)
    error_places = {position: at for at, position in enumerate(filling.filled_positions, width + 1)}

    def with_guesses() -> Iterator[list[Any]]:
        by_row = groupby(filling.guesses(filling.filled), lambda guess: guess.row)
        upcoming = next(by_row, None)
        for row, cells in enumerate(map(list, rows)):
            if upcoming and upcoming[0] == row:
                guesses, upcoming = list(upcoming[1]), next(by_row, None)
                cells[width] = "; ".join(guess.column.name for guess in guesses)
                for guess in guesses:
                    cells[guess.position] = Marked(guess.value)
                    cells[error_places[guess.position]] = guess.error
            yield cells

    return header, with_guesses(), table.profile.rows


def _error_heading(column: Column) -> str:
    if column.type == "categorical":
        return _("Chance of error: {name}", name=column.name)
    return _("Expected error: {name}", name=column.name)


def suspect_headings() -> list[str]:
    return [
        _("Object"),
        _("Column"),
        _("In the table"),
        _("Expected value"),
        _("Expected error"),
        _("Errors apart"),
    ]


def suspect_rows(context: Context, runs: Sequence[Run]) -> Sheet:
    filling = Filling(context, runs[0])
    rows = (
        [name, guess.column.name, known, guess.value, guess.error, apart]
        for name, guess, known, apart in filling.suspect_rows()
    )
    return suspect_headings(), rows, len(filling.suspects)


FILLED = Export(
    route="filled",
    description="The table with its missing values filled and marked, by the best method or by `run_id`.",
    name=N_("{name} filled"),
    of_best=True,
    nothing=NOTHING_FILLED,
    sheet=filled_rows,
)
SUSPECTS = Export(
    route="suspect-cells",
    description="The known cells that look wrong to the best method, or to `run_id`; the worst come first.",
    name=N_("{name} suspect cells"),
    of_best=True,
    nothing=NOTHING_FILLED,
    sheet=suspect_rows,
)
