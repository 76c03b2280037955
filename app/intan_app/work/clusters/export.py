"""The table with a cluster and a confidence column for each method."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from intan.arrays import NOISE, Floats
from intan.i18n import _
from intan.tables.export import Rows, table_rows
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Run
from intan_app.work.experiments.stored import arrays_of
from intan_app.work.experiments.table_downloads import distinct_labels


def memberships(context: Context, run: Run) -> tuple[Floats, Floats]:
    """Each row's cluster, numbered from 1 as on the pages, and its confidence. Noise has NaN."""
    arrays = arrays_of(context.db, run)
    clusters = np.where(arrays["labels"] == NOISE, np.nan, arrays["labels"] + 1)
    return clusters, arrays.get("confidence", np.full(len(clusters), np.nan)).astype(np.float64)


def labelled_rows(context: Context, runs: Sequence[Run]) -> tuple[list[str], Rows]:
    extra: dict[str, Any] = {}
    for run, method in zip(runs, distinct_labels(context, runs), strict=True):
        clusters, confidence = memberships(context, run)
        extra[_("Cluster: {method}", method=method)] = clusters
        extra[_("Confidence: {method}", method=method)] = confidence.round(3)
    return table_rows(context.table, extra)
