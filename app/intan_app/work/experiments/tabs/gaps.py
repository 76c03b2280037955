"""The tabs of a comparison of gap fillers."""

from collections.abc import Callable

from intan.messages import N_
from intan.results.panels import Panel
from intan_app.work.experiments import shown
from intan_app.work.experiments.context import Context, Tab
from intan_app.work.imputation.columns import column_panels
from intan_app.work.imputation.display import filled_panels, suspect_panels
from intan_app.work.imputation.filling import Filling, fills_gaps


def _of_chosen_run(show: Callable[[Filling], list[Panel]]) -> Callable[[Context], list[Panel]]:
    def build(context: Context) -> list[Panel]:
        choice = shown.choose_run(context, [run.id for run in context.finished])
        return [choice, *show(Filling(context, context.run(int(choice.value))))]

    return build


TABS = (
    Tab("column_errors", N_("Errors by column"), 10, fills_gaps, column_panels),
    Tab("filled", N_("Filled cells"), 20, fills_gaps, _of_chosen_run(filled_panels)),
    Tab("suspect_cells", N_("Suspect cells"), 30, fills_gaps, _of_chosen_run(suspect_panels)),
)
