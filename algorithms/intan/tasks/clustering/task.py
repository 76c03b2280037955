"""Clustering as a task, and its measures."""

from intan.catalogue import Entry
from intan.data import MetaFeatures
from intan.evaluation.results import Measure, by_key
from intan.evaluation.task import Task
from intan.messages import N_

MEASURES = by_key(
    Measure(
        key="ari",
        title=N_("ARI"),
        help=N_("Adjusted Rand index: agreement with the known classes on pairs of rows. 0 is chance."),
        low=-0.5,
    ),
    Measure(
        key="ami",
        title=N_("AMI"),
        help=N_("Adjusted mutual information: how much the clusters tell about the classes. 0 is chance."),
        low=-1.0,
    ),
    Measure(
        key="matched_accuracy",
        title=N_("Matched accuracy"),
        in_sentence=N_("matched accuracy"),
        help=N_("The share of rows that are right when each class is paired with one cluster."),
    ),
    Measure(
        key="homogeneity",
        title=N_("Homogeneity"),
        in_sentence=N_("homogeneity"),
        help=N_("The share of rows in their cluster's commonest class. More clusters tend to raise it."),
    ),
    Measure(
        key="stability",
        title=N_("Stability"),
        in_sentence=N_("stability"),
        help=N_("The ARI between clusterings of random 80% subsamples. Stable does not mean real."),
        low=-0.5,
    ),
    Measure(
        key="silhouette",
        title=N_("Silhouette"),
        in_sentence=N_("silhouette"),
        help=N_("How much nearer rows are to their own cluster than to the next. It favours round clusters."),
        low=-1.0,
    ),
    Measure(
        key="coverage",
        title=N_("Coverage"),
        in_sentence=N_("coverage"),
        help=N_("The share of rows that were put into a cluster and not set aside as noise."),
    ),
    Measure(
        key="worst_stability",
        title=N_("Worst stability"),
        in_sentence=N_("worst stability"),
        help=N_("The lowest ARI between the clusterings of any two subsamples."),
        low=-0.5,
    ),
    Measure(
        key="calinski_harabasz",
        title=N_("Calinski–Harabasz"),
        help=N_("The spread between clusters over the spread within them. It favours round clusters."),
        high=None,
    ),
    Measure(
        key="davies_bouldin",
        title=N_("Davies–Bouldin"),
        help=N_("How much neighbouring clusters overlap; lower is better. It favours round clusters."),
        higher_is_better=False,
        high=None,
    ),
)


class Clustering(Task):
    name = "clustering"
    title = N_("Clustering")
    description = N_(
        "Each method looks for groups without seeing any classes. "
        "If the table has classes, the groups are scored against them afterwards."
    )
    views = "intan.tasks.clustering.views:VIEWS"
    measures = MEASURES
    estimator_type = "clusterer"
    shared_parameters = ("n_clusters",)
    optional_categories = True
    external_columns = ("id", "cluster")

    def suits(self, meta: MetaFeatures) -> bool:
        return not meta.class_sizes

    def has_model(self, entry: Entry) -> bool:
        return "new_objects" in entry.capabilities


CLUSTERING = Clustering()
