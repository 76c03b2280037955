from algorithms.messages import N_
from app.analyses.display import analysis_panels
from app.analyses.kinds.budget import KIND
from app.experiments.context import Tab

TABS = (
    Tab(
        key="budget",
        title=N_("Budget"),
        order=80,
        applies=lambda context: KIND.applies(context, None),
        build=lambda context: analysis_panels(context, KIND.key),
    ),
)
