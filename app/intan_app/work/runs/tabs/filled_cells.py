"""What a gap filler put into the table, and which known cells it doubts."""

from intan.messages import N_
from intan.results.panels import Panel
from intan_app.work.imputation.display import filled_panels, suspect_panels
from intan_app.work.imputation.filling import Filling, fills_gaps
from intan_app.work.runs.context import RunContext, RunTab


def build(context: RunContext) -> list[Panel]:
    filling = Filling(context.comparison, context.run)
    return [*filled_panels(filling), *suspect_panels(filling)]


TAB = RunTab("cells", N_("Cells"), 10, lambda context: fills_gaps(context.comparison), build)
