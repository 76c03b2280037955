"""The table with a cluster and a confidence column for each method."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.evaluation.clustering.findings import NOISE
from app.blobs import service as blobs
from app.experiments.context import Context
from app.experiments.models import Run
from app.experiments.table_downloads import distinct_labels
from app.i18n import _
from app.tables.export import Rows, table_rows


def labelled_rows(context: Context, runs: Sequence[Run]) -> tuple[list[str], Rows]:
    """Clusters are numbered from 1, as on the pages. Both cells of a row taken for noise are empty."""
    extra: dict[str, Any] = {}
    for run, method in zip(runs, distinct_labels(context, runs), strict=True):
        assert run.arrays is not None
        arrays = blobs.arrays(context.db, run.arrays)
        extra[_("Cluster: {method}", method=method)] = np.where(
            arrays["labels"] == NOISE, np.nan, arrays["labels"] + 1
        )
        extra[_("Confidence: {method}", method=method)] = arrays["confidence"].astype(np.float64).round(3)
    return table_rows(context.table, extra)
