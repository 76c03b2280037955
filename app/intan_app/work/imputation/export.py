"""The filled table and the suspect cells as rows of a file."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from intan.i18n import _
from intan.tables.export import Marked, Rows, table_rows
from intan.tables.schema import Column
from intan_app.work.imputation.filling import Filling


def filled_width(filling: Filling) -> int:
    return filling.context.table.profile.width + 1 + len(filling.filled_positions)


def filled_rows(filling: Filling) -> tuple[list[str], Rows]:
    """After the table's own columns: the names of the row's filled cells, then each one's expected error."""
    table = filling.context.table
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

    return header, with_guesses()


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


def suspect_rows(filling: Filling) -> Rows:
    for name, guess, known, apart in filling.suspect_rows():
        yield [name, guess.column.name, known, guess.value, guess.error, apart]
