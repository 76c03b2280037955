"""Every feature of the server. Their routes are tried in this order."""

from functools import cache

from intan_app.core import downloads
from intan_app.core.feature import installed
from intan_app.team import accounts, projects
from intan_app.views import bundles, compare, demo, history, home, operations, reference, trash
from intan_app.work import (
    analyses,
    arabic,
    costs,
    datasets,
    experiments,
    external_results,
    media,
    methods,
    models,
    own_algorithms,
    results,
    streams,
)

FEATURES = (
    downloads.FEATURE,
    accounts.FEATURE,
    projects.FEATURE,
    bundles.FEATURE,
    compare.FEATURE,
    demo.FEATURE,
    history.FEATURE,
    home.FEATURE,
    operations.FEATURE,
    reference.FEATURE,
    trash.FEATURE,
    analyses.FEATURE,
    arabic.FEATURE,
    costs.FEATURE,
    datasets.FEATURE,
    experiments.FEATURE,
    media.FEATURE,
    methods.FEATURE,
    models.FEATURE,
    own_algorithms.FEATURE,
    external_results.FEATURE,
    results.FEATURE,
    streams.FEATURE,
)


@cache
def load() -> None:
    """Import the tables, job kinds and hooks, as every process that opens the store must do first."""
    for feature in FEATURES:
        installed.add(feature)
