from algorithms.messages import N_
from app.analyses.display import analysis_panels
from app.clusters.common import is_clustering
from app.experiments.context import Tab

TABS = (
    Tab(
        "groups",
        N_("How many groups?"),
        40,
        is_clustering,
        lambda context: analysis_panels(context, "how_many_groups"),
    ),
)
