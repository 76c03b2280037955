from intan.messages import N_
from intan_app.work.analyses.display import analysis_panels
from intan_app.work.clusters.common import is_clustering
from intan_app.work.experiments.context import Tab

TABS = (
    Tab(
        "groups",
        N_("How many groups?"),
        40,
        is_clustering,
        lambda context: analysis_panels(context, "how_many_groups"),
    ),
)
