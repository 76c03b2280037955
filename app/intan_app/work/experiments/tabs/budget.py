from intan.messages import N_
from intan_app.work.analyses.display import analysis_panels
from intan_app.work.analyses.kinds.budget import KIND
from intan_app.work.experiments.context import Tab

TABS = (
    Tab(
        key="budget",
        title=N_("Budget"),
        order=80,
        applies=lambda context: KIND.applies(context, None),
        build=lambda context: analysis_panels(context, KIND.key),
    ),
)
