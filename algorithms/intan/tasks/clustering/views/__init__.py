"""How a clustering is shown."""

from functools import partial

from intan.messages import N_
from intan.results import across_tables, sweep
from intan.results.analyses import analysis_panels
from intan.results.runs.tabs import EXPLANATIONS, RECORD
from intan.results.views import Tab, Views
from intan.tasks.clustering.views import exports, group_count, measures, partitions, profiles, run

VIEWS = Views(
    tabs=(
        across_tables.TAB,
        sweep.tab(),
        Tab("partitions", N_("Partitions"), partitions.build),
        Tab("profiles", N_("Profiles"), profiles.build),
        Tab("agreement", N_("Agreement"), measures.agreement, lambda context: len(context.finished) > 1),
        Tab("groups", N_("How many groups?"), partial(analysis_panels, key="how_many_groups")),
        Tab("cluster_measures", N_("Measures"), measures.build),
    ),
    run_tabs=(*EXPLANATIONS, Tab("objects", N_("Objects"), run.objects), RECORD),
    run_context=run.ClusterRunContext,
    analyses=(group_count.KIND, partitions.MDS, partitions.TSNE),
    sheets={"predictions": exports.prediction_sheet},
    exports=(exports.EXPORT,),
    paragraph=exports.paragraph,
    model_size=(N_("Clusters"), N_("How many clusters the method made.")),
)
