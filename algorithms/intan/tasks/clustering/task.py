"""Clustering as a task."""

from intan.catalogue import Entry
from intan.data import MetaFeatures
from intan.evaluation.task import Task
from intan.messages import N_
from intan.tasks.clustering.measures import MEASURES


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
