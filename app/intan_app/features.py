"""Every feature of the server. Their routes are tried in this order."""

from functools import cache

from intan_app.core.feature import installed
from intan_app.team import accounts, projects
from intan_app.views import bundles, compare, demo, history, home, operations, reference, reports, trash
from intan_app.work import (
    analyses,
    arabic,
    clusters,
    costs,
    datasets,
    experiments,
    external_results,
    imputation,
    media,
    methods,
    models,
    own_algorithms,
    partial_labels,
    runs,
    streams,
)

FEATURES = (
    accounts.FEATURE,
    projects.FEATURE,
    bundles.FEATURE,
    compare.FEATURE,
    demo.FEATURE,
    history.FEATURE,
    home.FEATURE,
    operations.FEATURE,
    reference.FEATURE,
    reports.FEATURE,
    trash.FEATURE,
    analyses.FEATURE,
    arabic.FEATURE,
    clusters.FEATURE,
    costs.FEATURE,
    datasets.FEATURE,
    experiments.FEATURE,
    imputation.FEATURE,
    media.FEATURE,
    methods.FEATURE,
    models.FEATURE,
    own_algorithms.FEATURE,
    external_results.FEATURE,
    partial_labels.FEATURE,
    runs.FEATURE,
    streams.FEATURE,
)


@cache
def load() -> None:
    """Import the tables, job kinds and hooks, as every process that opens the store must do first."""
    for feature in FEATURES:
        installed.add(feature)
