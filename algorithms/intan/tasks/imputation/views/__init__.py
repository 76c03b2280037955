"""How a comparison of imputers is shown."""

from collections.abc import Callable, Iterator
from functools import partial

from intan.i18n import _
from intan.messages import N_
from intan.results import across_tables, drawing, sweep
from intan.results.context import Context
from intan.results.exports import split_arrays
from intan.results.panels import Panel
from intan.results.run_context import RunContext
from intan.results.runs.tabs import EXPLANATIONS, RECORD
from intan.results.views import Tab, Views
from intan.tasks.imputation.task import ROUNDS, Hiding
from intan.tasks.imputation.views import cells, columns
from intan.tasks.imputation.views.cells import Filling


def _of_chosen_run(show: Callable[[Filling], list[Panel]], context: Context) -> list[Panel]:
    choice = drawing.choose_run(context, [run.id for run in context.finished])
    return [choice, *show(Filling(context, context.run(int(choice.value))))]


def _run_cells(context: RunContext) -> list[Panel]:
    filling = Filling(context.comparison, context.run)
    return [*cells.filled_panels(filling), *cells.suspect_panels(filling)]


def _paragraph(contexts: list[Context]) -> Iterator[str]:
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


VIEWS = Views(
    tabs=(
        across_tables.TAB,
        sweep.tab(),
        Tab("column_errors", N_("Errors by column"), columns.column_panels),
        Tab("filled", N_("Filled cells"), partial(_of_chosen_run, cells.filled_panels)),
        Tab("suspect_cells", N_("Suspect cells"), partial(_of_chosen_run, cells.suspect_panels)),
    ),
    run_tabs=(Tab("cells", N_("Cells"), _run_cells), *EXPLANATIONS, RECORD),
    exports=(cells.FILLED, cells.SUSPECTS),
    paragraph=_paragraph,
)
