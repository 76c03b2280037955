"""What a gap filler put into the table, and which known cells it doubts."""

from algorithms.messages import N_
from app.gaps.display import filled_panels, suspect_panels
from app.gaps.filling import Filling, fills_gaps
from app.runs.context import RunContext, RunTab
from app.web.panels import Panel


def build(context: RunContext) -> list[Panel]:
    filling = Filling(context.comparison, context.run)
    return [*filled_panels(filling), *suspect_panels(filling)]


TAB = RunTab("cells", N_("Cells"), 10, lambda context: fills_gaps(context.comparison), build)
