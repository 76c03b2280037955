"""The filled table and the suspect cells as rows of a file, and the protocol in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from intan.i18n import _
from intan.messages import N_, phrase
from intan.results.context import Context
from intan.results.exports import split_arrays
from intan.results.snapshot import Run
from intan.results.views import Export, Sheet
from intan.tables.export import Marked, table_rows
from intan.tables.schema import Column
from intan.tasks.imputation.task import ROUNDS, Hiding
from intan.tasks.imputation.views.filling import Filling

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


def paragraph(contexts: list[Context]) -> Iterator[str]:
    hidings = [hiding for context in contexts if (hiding := context.finding("hiding", Hiding))]
    yield _(
        "Known numeric cells (in all: {cells}) were split at random into {rounds} parts. Each part in turn "
        "was hidden from every method and restored from the remaining features; no class labels were used.",
        cells=sum(hiding.cells for hiding in hidings),
        rounds=ROUNDS,
    )
    yield _(
        "The primary measure was the {measure}, in standard deviations of each column.",
        measure=contexts[0].task.measures[contexts[0].experiment.plan.measure or "rmse"].name,
    )
    if any("units" in split_arrays(context) for context in contexts):
        yield _("The rows of one object counted as one, and a value that they repeat was hidden in them all.")
    yield _(
        "95% intervals and paired t-tests take rows as the independent units, with Holm's adjustment at the "
        "5% level. Methods were tested against each other and against one typical value for each column."
    )
    yield _("Gaps in categorical features were filled with the commonest category and were not scored.")
