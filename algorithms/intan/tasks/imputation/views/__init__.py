"""How a comparison of imputers is shown."""

from collections.abc import Callable
from functools import partial

from intan.messages import N_
from intan.results import across_tables, drawing, sweep
from intan.results.context import Context
from intan.results.panels import Panel
from intan.results.run_context import RunContext
from intan.results.runs.tabs import EXPLANATIONS, RECORD
from intan.results.views import Tab, Views
from intan.tasks.imputation.views import cells, columns, exports
from intan.tasks.imputation.views.filling import Filling


def _of_chosen_run(show: Callable[[Filling], list[Panel]], context: Context) -> list[Panel]:
    choice = drawing.choose_run(context, [run.id for run in context.finished])
    return [choice, *show(Filling(context, context.run(int(choice.value))))]


def _run_cells(context: RunContext) -> list[Panel]:
    filling = Filling(context.comparison, context.run)
    return [*cells.filled_panels(filling), *cells.suspect_panels(filling)]


VIEWS = Views(
    tabs=(
        across_tables.TAB,
        sweep.tab(),
        Tab("column_errors", N_("Errors by column"), columns.column_panels),
        Tab("filled", N_("Filled cells"), partial(_of_chosen_run, cells.filled_panels)),
        Tab("suspect_cells", N_("Suspect cells"), partial(_of_chosen_run, cells.suspect_panels)),
    ),
    run_tabs=(Tab("cells", N_("Cells"), _run_cells), *EXPLANATIONS, RECORD),
    exports=(exports.FILLED, exports.SUSPECTS),
    paragraph=exports.paragraph,
)
